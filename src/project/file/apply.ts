import { Failure } from "../../common/failure.ts";
import { didYouMean } from "../../common/suggest.ts";
import { show } from "../../common/text.ts";
import { pathExists } from "../../system/files.ts";
import type { Context } from "../context.ts";
import { pathsIn, requireDistinctFiles } from "../settings/distinct_files.ts";
import { OPTION_NAMES, type OptionName } from "../settings/options.ts";
import { type Layer, namesTarget, settingsOf } from "../settings/settings.ts";
import { FILE_KEYS, isOfOneServer, isOwnFile, separatorOf } from "./keys.ts";
import type { ProjectFile, Section } from "./read.ts";

/** The names under which a project file is found in the working folder. */
export const PROJECT_FILES = ["mcp2postman.yaml", "mcp2postman.yml"] as const;

/** Flags that were meant for one server, and must not reach the others. */
const CREDENTIAL_FLAGS = /^(?:header|env|command-env|input|client-id|case)$/;

/**
 * The project file that applies to a command line. One that is only found never meets a target of
 * the command line, since its headers and its leave to write are for its own servers.
 */
export function projectFileFor(given: Layer, hasOwnTarget: boolean): string | undefined {
  if (!hasOwnTarget) return given.project ?? PROJECT_FILES.find((path) => pathExists(path));
  if (given.project === undefined) return undefined;
  const message = "--project names the server, and the command line names another target.";
  throw new Failure("usage", message, "Keep one of them.");
}

/**
 * A context for each server of a project file that the command line selects. Only the options in
 * `taken` are set from the file, and the command line's own lie over them. Its snapshot gives
 * way to its server, unless the command `holdsToSnapshot`.
 */
export async function projectContexts(
  context: Context,
  path: string,
  given: Layer,
  { taken, holdsToSnapshot }: { taken: readonly OptionName[]; holdsToSnapshot: boolean },
): Promise<Context[]> {
  const { readProjectFile } = await import("./read.ts");
  const file = readProjectFile(path, context.log);
  // With "servers", the name chooses one of those. Without, it is for a config file.
  const [top, flags] = [file.layer, given]
    .map((layer) =>
      file.servers.size > 0 ? without(layer, (name) => name === "server") : layer
    ) as [Layer, Layer];
  const chosen = choose(file, given.server ?? file.layer.server, path);
  const several = chosen.length > 1;
  const misplaced = several &&
    Object.keys(flags).find((it) => isOfOneServer(it) || CREDENTIAL_FLAGS.test(it));
  if (misplaced) {
    throw new Failure(
      "usage",
      `--${misplaced} is for one server, and ${path} has several.`,
      chooseOne(file.servers.keys()),
    );
  }
  return chosen.map(([server, { layer, steps }]) => {
    const all = overlay(top, layer);
    const isTrusted = all["allow-writes"] || all["allow-tool"]?.length || all.header?.length;
    // For a stdio server it only says where the bridge is.
    if (flags["base-url"] !== undefined && isTrusted && (all.stdio ?? all.command) === undefined) {
      const message =
        `--base-url would take the headers or the leave to write of ${path} to another server.`;
      throw new Failure("usage", message, 'Add that server to "servers", or name it with --url.');
    }
    const asksServer = !holdsToSnapshot && namesTarget(all);
    const inFile = without(
      all,
      (name) => !taken.includes(name) || (asksServer && name === "from-snapshot"),
    );
    const settings = settingsOf(overlay(inFile, flags), { project: path });
    for (const named of pathsIn(settings)) context.secrets.allow(named);
    const project = {
      path,
      server,
      several,
      flags: settingsOf(flags),
      steps: { ...file.steps, ...steps },
    };
    return { ...context, settings, project };
  });
}

/** What to do where only one of these servers can be used. */
export function chooseOne(names: Iterable<string | undefined>): string {
  return `Choose one with --server NAME: ${[...names].join(", ")}.`;
}

function choose(
  file: ProjectFile,
  name: string | undefined,
  path: string,
): [string | undefined, Section][] {
  if (file.servers.size === 0) return [[undefined, { layer: {}, steps: {} }]];
  if (name === undefined) return [...file.servers];
  const section = file.servers.get(name);
  if (section) return [[name, section]];
  const hint = didYouMean(name, file.servers.keys()) ?? chooseOne(file.servers.keys());
  throw new Failure("usage", `${path} has no server ${show(name)}.`, hint);
}

/** One layer over another. Headers and variables are replaced by their name, all else whole. */
function overlay(under: Layer, over: Layer): Layer {
  const timeouts = ["timeout", "timeout-request"];
  const setsTimeout = timeouts.some((name) => name in over);
  const merged: Record<string, unknown> = {
    ...without(under, (name) => setsTimeout && timeouts.includes(name)),
    ...over,
  };
  for (const name of FILE_KEYS) {
    const separator = separatorOf(name);
    const pairs = [under[name] ?? [], over[name] ?? []].flat() as string[];
    if (!separator || pairs.length === 0) continue;
    merged[name] = [...new Map(pairs.map((pair) => [pair.split(separator)[0], pair])).values()];
  }
  return merged;
}

function without(layer: Layer, drops: (name: OptionName) => boolean): Layer {
  return Object.fromEntries(Object.entries(layer).filter(([name]) => !drops(name as OptionName)));
}

/** Refuses servers that would write one file, each over the other's. */
export function checkOwnFiles(servers: Context[]): void {
  for (const name of OPTION_NAMES.filter((it) => isOwnFile(it) && it !== "from-snapshot")) {
    requireDistinctFiles(Object.fromEntries(
      servers.map((
        { settings, project },
      ) => [`"${name}" of ${project?.server}`, settings[name] as string | undefined]),
    ));
  }
}
