import { Failure } from "../../common/failure.ts";
import { isPath, OPTION_NAMES, OPTIONS } from "./options.ts";
import type { Settings } from "./settings.ts";

/** Paths, each under the part that it plays. */
export type Files = Record<string, string | string[] | undefined>;

/** The files that the options name, each under its flag. */
export function filesGiven(settings: Settings): Files {
  const names = OPTION_NAMES.filter((it) => isPath(it) && OPTIONS[it].value !== "DIR");
  return Object.fromEntries(
    names.map((name) => [`--${name}`, settings[name] as Files[string]]),
  );
}

/** Every path that the settings name. */
export function pathsIn(settings: Settings): string[] {
  return OPTION_NAMES.filter(isPath).flatMap((name) => settings[name] ?? []) as string[];
}

/** Refuses to let one file play two parts, as writing it would destroy the other. */
export function requireDistinctFiles(files: Files): void {
  const roles = new Map<string, string>();
  const parts = Object.entries(files).flatMap(([role, paths = []]) =>
    [...new Set([paths].flat())].map((path) => [role, path] as const)
  );
  for (const [role, path] of parts) {
    if (path === "-") continue;
    const identity = identityOf(path);
    const other = roles.get(identity);
    if (other !== undefined && !identity.startsWith("/dev/")) {
      throw new Failure(
        "usage",
        `${other} and ${role} are both ${path}.`,
        `Give ${role} a file of its own.`,
      );
    }
    roles.set(identity, role);
  }
}

function identityOf(path: string): string {
  try {
    // Asking first keeps Deno from prompting for a folder above those that it has granted.
    if (Deno.permissions.querySync({ name: "read", path }).state !== "granted") return path;
    return Deno.realPathSync(path).replaceAll("\\", "/");
  } catch {
    // A file that does not exist yet is known by its folder and its name.
    const [, folder, name] = /^(?:(.*)[/\\])?([^/\\]*)$/s.exec(path)!;
    return path === "." || path === "" ? path : `${identityOf(folder ?? ".")}/${name}`;
  }
}
