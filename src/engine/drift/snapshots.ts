import { LISTINGS } from "../../protocol/listings.ts";
import type { Snapshot } from "../../protocol/snapshot.ts";
import { MODERN_VERSION, since } from "../../protocol/versions.ts";
import { type Change, compareCapabilities, compareListing } from "./listings.ts";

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

/** Fields of a contract that a revision does not have. They tell of it, not of the server. */
export interface AbsentFields {
  capabilities: string[];
  entries: string[];
}

/** Every change between two snapshots, but for the fields that only one's revision has. */
export function compareSnapshots(older: Snapshot, newer: Snapshot): Change[] {
  const lost = fieldsLost(older.protocol_version, newer.protocol_version);
  const gained = fieldsLost(newer.protocol_version, older.protocol_version);
  const absentFields = (kind: keyof AbsentFields): string[] => [...lost[kind], ...gained[kind]];
  return [
    ...compareCapabilities(older.capabilities, newer.capabilities, absentFields("capabilities")),
    ...Object.values(LISTINGS).flatMap(({ name }) =>
      compareListing(name, older[name], newer[name], absentFields("entries"))
    ),
  ];
}

/** The fields that one revision has and another lacks. */
export function fieldsLost(from: string, to: string): AbsentFields {
  const lost = (lifetimes: Lifetimes): string[] =>
    Object.entries(lifetimes).flatMap(([field, [first, until]]) => {
      const has = (it: string): boolean => since(it, first) && !(until && since(it, until));
      return has(from) && !has(to) ? field : [];
    });
  return { capabilities: lost(CAPABILITIES), entries: lost(ENTRY_FIELDS) };
}
