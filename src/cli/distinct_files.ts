import { Failure } from "../common/failure.ts";
import { type OptionName, OPTIONS, type Options } from "./options.ts";

/** The files that the options name, each under its flag. */
export function filesGiven(options: Options): Record<string, string | undefined> {
  const names = (Object.keys(OPTIONS) as OptionName[]).filter((it) => OPTIONS[it].value === "FILE");
  return Object.fromEntries(
    names.map((name) => [`--${name}`, options[name] as string | undefined]),
  );
}

/** Refuses to let one file play two parts, as writing it would destroy the other. */
export function requireDistinctFiles(paths: Record<string, string | undefined>): void {
  const roles = new Map<string, string>();
  for (const [role, path] of Object.entries(paths)) {
    if (path === undefined || path === "-") continue;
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
