import { counted, show } from "../common/text.ts";
import type { Pager } from "../protocol/listings.ts";

/** Whether a value has the form of a protocol revision, which is a date. */
export function isRevision(value: unknown): value is string {
  return typeof value === "string" && /^\d{4}-\d\d-\d\d$/.test(value);
}

/** What was left out of a listing, or ended it early, without making it partial. */
export function warningsAbout({ listing, nameless, duplicates, repeatedCursor }: Pager): string[] {
  const { method, identity } = listing;
  const warnings: string[] = [];
  if (repeatedCursor !== undefined) {
    warnings.push(`${method} gave the same cursor twice, so the listing ends there.`);
  }
  if (nameless.length > 0) {
    const entries = counted(nameless.length, "entry", "entries");
    warnings.push(`${method} has ${entries} without a "${identity}", left out.`);
  }
  if (duplicates.length > 0) {
    const names = [...new Set(duplicates.map((entry) => show(entry[identity])))].join(", ");
    warnings.push(`${method} repeats a ${identity}; the first of each is kept: ${names}.`);
  }
  return warnings;
}
