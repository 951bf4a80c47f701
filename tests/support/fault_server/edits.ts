import { asObject, type Json, type JsonObject } from "../../../src/common/json.ts";

/**
 * Changes to a JSON value, by dotted path. Undefined removes. In an array, a step is an index, the
 * `name` or `type` of an entry, or `+` for a new last entry.
 */
export type Edits = Record<string, Json | undefined>;

/** A copy of the value with the edits made. A path that leads nowhere is a mistake, and throws. */
export function edited<T extends JsonObject>(value: T, edits: Edits = {}): T {
  const copy = JSON.parse(JSON.stringify(value));
  for (const [path, replacement] of Object.entries(edits)) {
    const steps = path.split(".");
    const last = steps.pop()!;
    const parent = steps.reduce((at, step) => at[keyOf(at, step)], copy);
    const key = keyOf(parent, last);
    if (replacement !== undefined) parent[key] = structuredClone(replacement);
    else if (!(key in parent)) throw new Error(`there is nothing to remove at ${path}`);
    else if (Array.isArray(parent)) parent.splice(Number(key), 1);
    else delete parent[key];
  }
  return copy;
}

function keyOf(parent: Json, step: string): string | number {
  if (!Array.isArray(parent) || /^\d+$/.test(step)) return step;
  if (step === "+") return parent.length;
  const index = parent.map(asObject).findIndex((entry) => (entry.type ?? entry.name) === step);
  if (index < 0) throw new Error(`there is no entry ${step}`);
  return index;
}
