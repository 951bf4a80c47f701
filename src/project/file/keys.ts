import {
  GROUPS,
  OPTION_NAMES,
  type OptionName,
  OPTIONS,
  TARGET_OPTIONS,
} from "../settings/options.ts";

/** These speak of one run, not of a project. */
const FLAGS_ONLY = /^(?:project|case|markdown|args?|unchecked|save-to|update-.+)$/;

/** The options that a project file may set. */
export const FILE_KEYS: readonly OptionName[] = OPTION_NAMES.filter((name) =>
  !FLAGS_ONLY.test(name) && !(GROUPS.general as string[]).includes(name)
);

/** The keys that hold a scenario's steps. */
export const STEP_LISTS = {
  setup: "Steps that run before the generated cases. A values file can use what they save",
  teardown: "Steps that run after them, whatever became of the run",
} as const;

/** Whether an option is about the whole run, however many servers it has. */
export function isOfRun(name: string): boolean {
  return name.startsWith("report-");
}

/** Whether an option names a file that is about one server. */
export function isOwnFile(name: string): boolean {
  return /^(?:from-snapshot|baseline|output|.+-out)$/.test(name);
}

/** Whether an option cannot be shared by several servers. */
export function isOfOneServer(name: string): boolean {
  return isOwnFile(name) || (TARGET_OPTIONS as readonly string[]).includes(name);
}

/** What stands between the name and the value, in an option that is given as such pairs. */
export function separatorOf(name: OptionName): string | undefined {
  const { repeatable, value = "" } = OPTIONS[name];
  return repeatable && /([:=])VALUE/.exec(value)?.[1];
}
