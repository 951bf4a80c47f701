import { dirname } from "node:path";
import { Failure } from "../../common/failure.ts";
import type { ScriptRunner } from "../../scripts/runner.ts";
import { buildTarget, resolveHeaders } from "../../target/build.ts";
import { splitCommand } from "../../target/command.ts";
import { textOf } from "../../target/expansion.ts";
import type { Description, Target } from "../../target/target.ts";
import type { Context } from "../context.ts";
import { TARGET_OPTIONS } from "../settings/options.ts";
import { namesTarget } from "../settings/settings.ts";
import { headersOf, inputsOf, overridesOf, type Resolve } from "./overrides.ts";
import { hasVariables, variablesOf } from "./variables.ts";

/** A target that is read and allowed, but whose variables a script may still set. */
export interface PendingTarget {
  /** A saved request's scripts, if it has any. Run `beforeConnect` before `resolve`. */
  scripts?: ScriptRunner;
  /** Expands and checks the target, and remembers its secrets. */
  resolve(): Target;
  /** Resolves the variables in an argument, when the user gave any variables. */
  substitute(text: string): string;
}

/** Whether the command line names a server. */
export function hasTarget(context: Context): boolean {
  return namesTarget(context.settings);
}

/** Reads the one target of the command line. Nothing is started or sent. */
export async function readTarget(context: Context): Promise<PendingTarget> {
  const { settings, secrets, log, signal } = context;
  checkOneTarget(context);
  const variables = await variablesOf(context);
  const always: Resolve = (text, place) => variables.resolve(text, place);
  // Programs have their own uses for braces, so these are left alone unless variables are in play.
  const ifInPlay: Resolve = hasVariables(settings) ? always : (text) => [{ text }];
  const overrides = overridesOf(settings, always, ifInPlay);
  const substitute = (text: string): string => textOf(ifInPlay(text, "an argument"));

  if (settings.request === undefined) {
    const server = settings.config === undefined
      ? describedByFlags(context, always, ifInPlay)
      : await describedByConfig(context, settings.config, always, ifInPlay);
    checkTransport(context, server.kind);
    if (server.kind === "stdio" && settings.project !== undefined) {
      server.cwd ??= dirname(settings.project);
    }
    return { substitute, resolve: () => buildTarget(server, overrides, secrets) };
  }
  const { loadRequest } = await import("../../target/saved_request.ts");
  const warn = (message: string): void => log.warn(message);
  const saved = loadRequest(settings.request, { variables, secrets, warn });
  checkTransport(context, saved.kind);
  const relay = (line: string): void => log.relay(line);
  const runner = saved.scripts.length > 0 ? await import("../../scripts/runner.ts") : undefined;
  const scripts = runner &&
    new runner.ScriptRunner(saved.scripts, saved.fields, {
      variables,
      secrets,
      signal,
      log: relay,
    });
  return {
    scripts,
    substitute,
    resolve: () =>
      buildTarget(saved.describe(scripts?.request ?? saved.fields), overrides, secrets),
  };
}

/**
 * The target of the command line, for a command that has no place for a saved request's tests.
 * Only `beforeConnect` runs, since the connection depends on it.
 */
export async function resolveTarget(context: Context): Promise<Target> {
  const { scripts, resolve } = await readTarget(context);
  if (scripts) {
    await scripts.run("beforeConnect");
    const failed = scripts.tests.find((test) => test.status === "failed");
    if (failed) throw new Failure("failed", `${failed.name}: ${failed.error}`, "Nothing was sent.");
    if (scripts.skipped) {
      const hint = "Nothing was sent. This command cannot do its job without the server.";
      throw new Failure("failed", "A beforeConnect script skipped the request.", hint);
    }
    if (scripts.has("afterConnect", "afterResponse", "afterDisconnect")) {
      context.log.note("Of the request's scripts, this command runs only beforeConnect.");
    }
  }
  return resolve();
}

/** The headers of `-H`, checked and remembered as secrets, for a command with no HTTP target. */
export async function givenHeaders(context: Context): Promise<Record<string, string>> {
  const variables = await variablesOf(context);
  const entries = headersOf(context.settings, (text, place) => variables.resolve(text, place));
  return resolveHeaders(entries, context.secrets);
}

function targetsNamed({ settings }: Context): string[] {
  const flags = TARGET_OPTIONS.filter((flag) => settings[flag] !== undefined);
  return [
    ...flags.map((flag) => `--${flag}`),
    ...(settings.trailing ? ["a command after --"] : []),
  ];
}

function checkOneTarget(context: Context): void {
  const named = targetsNamed(context);
  if (named.length === 0) {
    const hint = 'Name one with --url URL, --stdio "COMMAND", --config FILE or --request FILE, ' +
      'or keep it in a project file, which "init" writes.';
    throw new Failure("usage", "No server was named.", hint);
  }
  if (named.length > 1) {
    const message = `Only one target can be given, but there are ${named.join(" and ")}.`;
    throw new Failure("usage", message, "Keep one of them.");
  }
  if (context.settings.server !== undefined && context.settings.config === undefined) {
    throw new Failure("usage", "--server chooses from a config file.", "Add --config FILE.");
  }
}

function checkTransport({ settings }: Context, kind: Target["kind"]): void {
  if (settings.transport !== undefined && settings.transport !== kind) {
    const message = `--transport is ${settings.transport}, but the target uses ${kind}.`;
    throw new Failure("usage", message, "Leave --transport out, or name another target.");
  }
  // Whoever writes --stdio or --config has already chosen to start a program.
  const allowed = settings["allow-stdio"] || (settings.stdio ?? settings.config) !== undefined;
  if (kind === "stdio" && !allowed) {
    throw new Failure(
      "refused",
      "This target starts a local program, which would run with your permissions.",
      "Nothing was started. Add --allow-stdio to allow it.",
    );
  }
}

function describedByFlags(
  { settings: { url, stdio, command, trailing = [] } }: Context,
  always: Resolve,
  ifInPlay: Resolve,
): Description {
  if (url !== undefined) return { kind: "http", url: () => always(url, "the URL"), headers: [] };
  const line = stdio ?? command;
  const words = line === undefined ? trailing : splitCommand(line);
  const resolve = line === undefined ? ifInPlay : always;
  return { kind: "stdio", words: () => words.map((word) => resolve(word, "the command")), env: [] };
}

async function describedByConfig(
  { settings, secrets, log }: Context,
  path: string,
  always: Resolve,
  ifInPlay: Resolve,
): Promise<Description> {
  const { readConfig } = await import("../../target/config.ts");
  return readConfig(path, settings.server, {
    secrets,
    inputs: inputsOf(settings, always),
    ask: (question) => log.ask(question),
    resolveLiteral: (text) => ifInPlay(text, path),
    warn: (message) => log.warn(message),
  });
}
