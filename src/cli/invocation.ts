import type { Secrets } from "../common/secrets.ts";
import type { Command } from "./commands.ts";
import type { Options } from "./options.ts";
import type { Terminal } from "./terminal.ts";

/** The exit codes of every command. */
export const EXIT = {
  ok: 0,
  failed: 1,
  usage: 2,
  credentials: 3,
  partial: 4,
  cancelled: 5,
  refused: 8,
} as const;

/** One of {@link EXIT}. */
export type ExitCode = typeof EXIT[keyof typeof EXIT];

/** One run of a command. Each command's file exports `run(invocation): Promise<ExitCode>`. */
export interface Invocation {
  command: Command;
  options: Options;
  /** The command's own arguments. */
  positionals: string[];
  /** The words after `--`, when it was given. */
  trailing?: string[];
  terminal: Terminal;
  /** Grows as the target is read; the terminal redacts with it. */
  secrets: Secrets;
  /** Aborted on Ctrl+C. */
  signal: AbortSignal;
}
