import type { Secrets } from "../common/secrets.ts";
import type { Question } from "../target/config/inputs.ts";
import type { Field } from "../target/field.ts";
import type { Settings } from "./settings/settings.ts";

/** How work that is under way reaches the user. */
export interface Log {
  /** Progress in our own words. It must quote no secret. */
  note(text: string): void;
  /** The words of a server or a script. */
  relay(text: string): void;
  /** Something that the user should know even with `--quiet`. */
  warn(text: string): void;
  /** A line for `--debug`. */
  debug(text: string): void;
  /** The user's answer, or undefined when there is nobody to ask. */
  ask(question: Question): string | undefined;
}

/** The steps that a project file runs around the generated cases. */
export type Steps = { setup?: Field; teardown?: Field };

/** A server's place in a project file. */
export interface Project {
  path: string;
  /** Its name, when the file names its servers. */
  server?: string;
  /** Whether other servers have their turn in the same run. */
  several: boolean;
  /** The settings of the command line alone. */
  flags: Settings;
  steps: Steps;
}

/** All that planning, testing and generating need. It knows nothing of a command line. */
export interface Context {
  settings: Settings;
  log: Log;
  /** Grows as the target is read; the log redacts with it. */
  secrets: Secrets;
  /** Aborted on Ctrl+C. */
  signal: AbortSignal;
  /** Set when the settings come from a project file, under the flags. */
  project?: Project;
  /** A permission that the work needs whatever the target is. */
  keeps?: "net" | "run";
}
