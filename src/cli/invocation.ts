import { Failure } from "../common/failure.ts";
import type { Context } from "../project/context.ts";
import { chooseOne, projectContexts, projectFileFor } from "../project/file/apply.ts";
import { type Layer, namesTarget } from "../project/settings/settings.ts";
import type { Terminal } from "./output/terminal.ts";
import { type Command, optionsOf } from "./usage/commands.ts";

/** One run of a command. Each command's file exports `run(invocation): Promise<ExitCode>`. */
export interface Invocation extends Context {
  command: Command;
  /** What the command line itself sets. */
  given: Layer;
  /** The command's own arguments. */
  positionals: string[];
  /** The context's log, which can also print results. */
  terminal: Terminal;
}

/** The project file that applies to a command line, if one does. */
export function projectFileOf({ command, given, positionals }: Invocation): string | undefined {
  // For `test` a snapshot is a contract to hold a server to. Elsewhere it stands in for the server.
  const hasSnapshot = command.name === "diff"
    ? positionals.length > 1
    : command.name !== "test" && given["from-snapshot"] !== undefined;
  return projectFileFor(given, namesTarget(given) || hasSnapshot);
}

/** The invocation once for each server of the project file, or as it is when none applies. */
export async function serversOf(invocation: Invocation): Promise<Invocation[]> {
  const { command, given, terminal } = invocation;
  const path = command.offline || command.name === "init" ? undefined : projectFileOf(invocation);
  if (path === undefined) return [invocation];
  if (given.project === undefined) terminal.note(`Using ${path}.`);
  const use = { taken: optionsOf(command), holdsToSnapshot: command.inTurn === true };
  const contexts = await projectContexts(invocation, path, given, use);
  return contexts.map((context) => ({ ...invocation, ...context }));
}

/** Like {@link serversOf}, where there can be only one. `what` says who needs that. */
export async function oneServerOf(invocation: Invocation, what: string): Promise<Invocation> {
  const servers = await serversOf(invocation);
  if (servers.length === 1) return servers[0]!;
  const message = `${what} takes one server, and ${servers[0]!.project!.path} has several.`;
  throw new Failure("usage", message, chooseOne(servers.map(({ project }) => project!.server)));
}
