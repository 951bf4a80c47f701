import { permittedVariable } from "../system/environment.ts";

const MINIMAL_POSIX = ["HOME", "LOGNAME", "PATH", "SHELL", "TERM", "USER"];
const MINIMAL_WINDOWS = [
  "APPDATA",
  "COMSPEC",
  "HOMEDRIVE",
  "HOMEPATH",
  "LOCALAPPDATA",
  "PATH",
  "PATHEXT",
  "PROCESSOR_ARCHITECTURE",
  "PROGRAMFILES",
  "SYSTEMDRIVE",
  "SYSTEMROOT",
  "TEMP",
  "USERNAME",
  "USERPROFILE",
];

/** The variables that a stdio server gets unasked. */
export const MINIMAL_VARIABLES: readonly string[] = Deno.build.os === "windows"
  ? MINIMAL_WINDOWS
  : MINIMAL_POSIX;

/** Those of the named variables that are set and that we have the permission to read. */
export function variablesAllowed(names: readonly string[]): Record<string, string> {
  const found: Record<string, string> = {};
  for (const variable of names) {
    const value = permittedVariable(variable);
    if (value !== undefined) found[variable] = value;
  }
  return found;
}
