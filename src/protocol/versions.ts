/** The newest revision without `initialize`. */
export const MODERN_VERSION = "2026-07-28";

/** The newest revision with `initialize`. */
export const LATEST_LEGACY_VERSION = "2025-11-25";

/** Every revision that this tool speaks, newest first. */
export const VERSIONS: readonly string[] = [
  MODERN_VERSION,
  LATEST_LEGACY_VERSION,
  "2025-06-18",
  "2025-03-26",
  "2024-11-05",
];

/** Whether a revision has what `first` introduced. Revisions are dates, so they sort as text. */
export function since(version: string, first: string): boolean {
  return version >= first;
}

/** Whether a version can be the outcome of `initialize`. */
export function isLegacyVersion(version: unknown): version is string {
  return typeof version === "string" && VERSIONS.includes(version) &&
    !since(version, MODERN_VERSION);
}
