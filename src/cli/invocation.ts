import type { Context } from "../project/context.ts";
import type { Terminal } from "./output/terminal.ts";
import type { Command } from "./usage/commands.ts";

/** One run of a command. Each command's file exports `run(invocation): Promise<ExitCode>`. */
export interface Invocation extends Context {
  command: Command;
  /** The command's own arguments. */
  positionals: string[];
  /** The context's log, which can also print results. */
  terminal: Terminal;
}
