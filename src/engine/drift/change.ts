import { getOwn, isObject, type Json, type JsonObject } from "../../common/json.ts";
import { REDACTED } from "../../common/secrets.ts";

/** What a change does to a client that was written for the old contract. */
export type ChangeClass = "breaking" | "compatible" | "wording";

/** One difference in meaning between two contracts. */
export type Change = {
  /** Unique and stable: `tool greet: inputSchema.properties.name.minLength`. */
  place: string;
  /** Completes the place to a sentence: "was removed", "is now required". */
  summary: string;
  before?: Json;
  after?: Json;
  class: ChangeClass;
  /** A new tool, prompt, resource, template or capability. */
  addition?: boolean;
};

/** A change, with the plainest summary that fits unless one is given. */
export function change(
  place: string,
  kind: ChangeClass,
  before: Json | undefined,
  after: Json | undefined,
  summary = before === undefined ? "was added" : after === undefined ? "was removed" : "changed",
): Change {
  return { place, summary, before, after, class: kind };
}

/** The place of a member. A name that could be mistaken for a path is quoted. */
export function placeOf(parent: string, name: string): string {
  return /^[\w$-]+$/.test(name) ? `${parent}.${name}` : `${parent}[${JSON.stringify(name)}]`;
}

/** The members of two objects side by side, in the order of their names. */
export function membersOf(
  before: JsonObject,
  after: JsonObject,
): [name: string, before: Json | undefined, after: Json | undefined][] {
  const unmatched = new Set(
    Object.keys(after).filter((name) => getOwn(before, name) === undefined),
  );
  const redacted = [...unmatched].filter((name) => name.includes(REDACTED));
  const members: ReturnType<typeof membersOf> = [];
  for (const [name, old] of Object.entries(before)) {
    if (old === undefined) continue;
    let partner = name;
    if (getOwn(after, name) === undefined) {
      for (const other of name.includes(REDACTED) ? unmatched : redacted) {
        if (!sameValue(name, other) || !unmatched.delete(other)) continue;
        partner = other;
        break;
      }
    }
    members.push([name, old, getOwn(after, partner)]);
  }
  for (const name of unmatched) members.push([name, undefined, after[name]]);
  return members.sort((a, b) => a[0] < b[0] ? -1 : 1);
}

/** Equality, where a redacted secret on one side stands for any text on the other. */
export function sameValue(before: Json | undefined, after: Json | undefined): boolean {
  if (before === after) return true;
  if (typeof before === "string" && typeof after === "string") {
    return hides(before, after) || hides(after, before);
  }
  if (Array.isArray(before) && Array.isArray(after)) {
    return before.length === after.length && before.every((it, at) => sameValue(it, after[at]));
  }
  return isObject(before) && isObject(after) &&
    membersOf(before, after).every(([, old, now]) => sameValue(old, now));
}

function hides(redacted: string, text: string): boolean {
  if (!redacted.includes(REDACTED)) return false;
  const [first = "", ...middle] = redacted.split(REDACTED);
  const last = middle.pop()!;
  if (!text.startsWith(first) || !text.endsWith(last)) return false;
  let end = first.length;
  for (const part of middle) {
    const start = text.indexOf(part, end + 1);
    if (start < 0) return false;
    end = start + part.length;
  }
  return end < text.length - last.length;
}

/** Values by a key, as an object that {@link membersOf} can take. */
export function keyed<T extends Json>(values: T[], keyOf: (value: T) => string): JsonObject {
  return Object.fromEntries(values.map((value) => [keyOf(value), value]));
}
