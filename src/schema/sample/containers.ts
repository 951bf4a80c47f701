import { canonical } from "../../common/json.ts";
import { LIMITS } from "../../common/limits.ts";
import { alternativesOf, both, itemSchema, namesIn, propertySchema } from "../read/alternatives.ts";
import { propertyOf } from "./fields.ts";
import type { Safety } from "./safety.ts";
import { arrayOf, objectOf, type Parts, type Sample } from "./sample.ts";
import { ANYTHING, isNothing, type Schema, schemaOf } from "../read/schema.ts";

/** Where the members of an object or array come from. Each sample is valid for its schema. */
export interface Supply {
  safety: Safety;
  first(schema: Schema, name: string): Sample | undefined;
  all(schema: Schema, name: string): Iterable<Sample>;
}

const TEXT = schemaOf({ type: ["string"] });
const VARIATIONS_IN_TURN = 3;

/** The members, and whatever else a flat object schema then demands. Undefined if that cannot be. */
export function completed(flat: Schema, members: Parts, supply: Supply): Parts | undefined {
  const parts = new Map(members);
  const add = (name: string): boolean => {
    const part = parts.get(name) ?? supply.first(propertySchema(flat, name), name);
    if (part) parts.set(name, part);
    return part !== undefined;
  };
  if (flat.required?.every(add) === false) return undefined;
  if (!supply.safety.overridden(flat).every(add)) return undefined;
  if (parts.size < (flat.minProperties ?? 0)) {
    for (const name of spareNames(flat, supply)) {
      if (supply.safety.withholds(propertyOf(flat, name))) continue;
      if (add(name) && parts.size >= flat.minProperties!) break;
    }
  }
  // The map grows while it is walked, so what a dependent member needs in turn is added too.
  for (const name of flat.dependentSchemas ? parts.keys() : []) {
    const dependent = flat.dependentSchemas?.get(name);
    if (!dependent) continue;
    const [merged] = alternativesOf(both(flat, dependent));
    if (!merged) return undefined;
    flat = merged;
    if (flat.required?.every(add) === false) return undefined;
  }
  return parts;
}

/** The names that an object may have: those declared, then made-up ones. */
export function* spareNames(flat: Schema, supply: Supply): Generator<string> {
  yield* namesIn(flat);
  const rules = [...flat.patternProperties?.keys() ?? []].map((pattern) => schemaOf({ pattern }));
  if (!isNothing(flat.additionalProperties)) rules.push(ANYTHING);
  for (const rule of rules) {
    const schema = both(both(TEXT, rule), flat.propertyNames ?? ANYTHING);
    for (const { value } of supply.all(schema, "key")) yield value as string;
  }
}

/** Objects for a flat schema: the simplest, then others that differ from it in one member. */
export function* objectsFor(flat: Schema, simplest: Parts, supply: Supply): Generator<Sample> {
  yield objectOf(simplest);
  const names = new Set([...simplest.keys(), ...namesIn(flat)]);
  // A few of each come first: one member with endless values must not keep the others waiting.
  for (const [from, to] of [[0, VARIATIONS_IN_TURN], [VARIATIONS_IN_TURN, Infinity]] as const) {
    for (const name of names) {
      if (!simplest.has(name) && supply.safety.withholds(propertyOf(flat, name))) continue;
      let count = 0;
      for (const part of supply.all(propertySchema(flat, name), name)) {
        if (count++ >= to) break;
        if (count <= from || part.value === simplest.get(name)?.value) continue;
        const parts = completed(flat, new Map(simplest).set(name, part), supply);
        if (parts) yield objectOf(parts);
      }
    }
  }
}

/** Objects for a property. One that requires nothing gets its first member, to be worth sending. */
export function* nestedObjectsFor(flat: Schema, supply: Supply): Generator<Sample> {
  const required = completed(flat, new Map(), supply);
  if (!required) return;
  const name = required.size > 0
    ? undefined
    : namesIn(flat).find((it) => !supply.safety.withholds(propertyOf(flat, it)));
  const part = name === undefined ? undefined : supply.first(propertySchema(flat, name), name);
  const filled = part && completed(flat, new Map([[name!, part]]), supply);
  if (filled) yield objectOf(filled);
  // Nothing promises that a server can do anything with an empty object or with made-up names.
  const isDeclared = (key: string): boolean => flat.properties?.has(key) === true;
  for (const sample of objectsFor(flat, required, supply)) {
    const keys = [...sample.parts!.keys()];
    yield keys.length > 0 && keys.every(isDeclared) ? sample : { ...sample, invented: true };
  }
}

/** Arrays for a flat schema: short but not empty, if that can be. */
export function* arraysFor(flat: Schema, name: string, supply: Supply): Generator<Sample> {
  const { minItems = 0, maxItems = Infinity, prefixItems = [] } = flat;
  const needed = Math.max(minItems, flat.contains ? flat.minContains ?? 1 : 0);
  const usual = Math.min(Math.max(needed, prefixItems.length, 1), maxItems);
  for (const length of new Set([usual, needed, Math.min(usual + needed, maxItems)])) {
    const items = itemsFor(flat, name, length, supply);
    if (!items) continue;
    yield length === 0 ? { ...arrayOf(items), invented: true } : arrayOf(items);
  }
  const rest = usual > 0 ? itemsFor(flat, name, usual, supply)?.slice(1) : undefined;
  if (!rest) return;
  for (const item of supply.all(itemSchema(flat, 0), name)) yield arrayOf([item, ...rest]);
}

/** Exactly `length` items for a flat array schema, beginning with `start`. */
export function itemsFor(
  flat: Schema,
  name: string,
  length: number,
  supply: Supply,
  start: Sample[] = [],
): Sample[] | undefined {
  if (length > LIMITS.sampleBytes) return undefined;
  const items = start.slice(0, length);
  const taken = new Set(flat.uniqueItems ? items.map((item) => canonical(item.value)) : []);
  const sources = new Map<Schema, Iterator<Sample>>();

  function nextDistinct(schema: Schema): Sample | undefined {
    if (!sources.has(schema)) sources.set(schema, supply.all(schema, name)[Symbol.iterator]());
    for (let next; !(next = sources.get(schema)!.next()).done;) {
      if (taken.size < taken.add(canonical(next.value.value)).size) return next.value;
    }
    return undefined;
  }

  const firstContained = length - (flat.minContains ?? 1);
  const contained = flat.contains && both(itemSchema(flat, length), flat.contains);
  let size = 0;
  for (let index = items.length; index < length; index++) {
    let schema = itemSchema(flat, index);
    if (flat.contains && index >= firstContained) {
      schema = flat.prefixItems?.[index] ? both(schema, flat.contains) : contained!;
    }
    // Repeating the item before keeps a value from the user in place of a made-up one.
    const before = index > (flat.prefixItems?.length ?? 0) && !contained ? items.at(-1) : undefined;
    const item = flat.uniqueItems ? nextDistinct(schema) : before ?? supply.first(schema, name);
    if (!item || (size += item.size + 1) > LIMITS.sampleBytes) return undefined;
    items.push(item);
  }
  return items;
}
