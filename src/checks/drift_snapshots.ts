import type { JsonObject } from "../common/json.ts";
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

/**
 * Every change between two snapshots. When they are of different revisions, a field that either
 * revision lacks is left out: it tells of the revision, not of the server.
 */
export function compareSnapshots(older: Snapshot, newer: Snapshot): Change[] {
  const before = inRevision(older, newer.protocol_version);
  const after = inRevision(newer, older.protocol_version);
  return [
    ...compareCapabilities(before.capabilities, after.capabilities),
    ...Object.values(LISTINGS).flatMap(({ name }) =>
      compareListing(name, before[name], after[name])
    ),
  ];
}

/** A contract as one of another revision, without the fields that only one of the two has. */
export function inRevision(snapshot: Snapshot, version: string): Snapshot {
  const versions = [snapshot.protocol_version, version];
  const blanks = blanksFor(ENTRY_FIELDS, versions);
  const entries = Object.values(LISTINGS)
    .map(({ name }) => [name, snapshot[name].map((entry) => ({ ...entry, ...blanks }))]);
  return {
    ...snapshot,
    ...Object.fromEntries(entries),
    protocol_version: version,
    capabilities: { ...snapshot.capabilities, ...blanksFor(CAPABILITIES, versions) },
  };
}

/** What to spread over an object to take out the fields that two revisions do not share. */
function blanksFor(lifetimes: Lifetimes, versions: string[]): JsonObject {
  const unshared = Object.entries(lifetimes).filter(([, [from, until]]) => {
    const [first, second] = versions.map((it) => since(it, from) && !(until && since(it, until)));
    return first !== second;
  });
  return Object.fromEntries(unshared.map(([field]) => [field, undefined]));
}
