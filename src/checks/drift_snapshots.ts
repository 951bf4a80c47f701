import { LISTINGS } from "../protocol/listings.ts";
import type { Snapshot } from "../protocol/snapshot.ts";
import { MODERN_VERSION, since } from "../protocol/versions.ts";
import { type Change, compareCapabilities, compareListing } from "./drift.ts";

/** The fields that only some revisions have: the first with it, and the first without it again. */
type Lifetimes = Record<string, [from: string, until?: string]>;

const CAPABILITIES: Lifetimes = {
  completions: ["2025-03-26"],
  // Deprecated in the modern era, where a server need not go on declaring it.
  logging: ["2024-11-05", MODERN_VERSION],
  tasks: ["2025-11-25", MODERN_VERSION],
  extensions: [MODERN_VERSION],
};
const ENTRY_FIELDS: Lifetimes = {
  annotations: ["2025-03-26"],
  title: ["2025-06-18"],
  outputSchema: ["2025-06-18"],
  icons: ["2025-11-25"],
  execution: ["2025-11-25", MODERN_VERSION],
};

/** The fields that tell of a revision, not of the server, when two revisions are compared. */
export interface Unshared {
  capabilities: string[];
  entries: string[];
}

/** Every change between two snapshots, but for the fields that either's revision lacks. */
export function compareSnapshots(older: Snapshot, newer: Snapshot): Change[] {
  const { capabilities, entries } = unsharedFields(older.protocol_version, newer.protocol_version);
  return [
    ...compareCapabilities(older.capabilities, newer.capabilities, capabilities),
    ...Object.values(LISTINGS).flatMap(({ name }) =>
      compareListing(name, older[name], newer[name], entries)
    ),
  ];
}

/** The fields that only one of two revisions has. */
export function unsharedFields(first: string, second: string): Unshared {
  const unshared = (lifetimes: Lifetimes): string[] =>
    Object.entries(lifetimes).flatMap(([field, [from, until]]) => {
      const has = (it: string): boolean => since(it, from) && !(until && since(it, until));
      return has(first) === has(second) ? [] : field;
    });
  return { capabilities: unshared(CAPABILITIES), entries: unshared(ENTRY_FIELDS) };
}
