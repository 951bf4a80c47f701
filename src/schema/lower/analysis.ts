import { isUsableForNames } from "./text.ts";
import type { Pattern } from "../pattern/pattern.ts";
import { branchesOf, childrenOf, conjunctsOf, reachable, type Schema } from "../read/schema.ts";

/** The most that `unevaluatedProperties` and `unevaluatedItems` can find already evaluated. */
export interface Evaluated {
  names: Set<string>;
  patterns: Set<Pattern>;
  allProperties: boolean;
  /** The length of the longest tuple. */
  items: number;
  allItems: boolean;
  /** The same is evaluated for every value. */
  isExact: boolean;
}

const applied = (schema: Schema): Schema[] =>
  schema.broken ? [] : [...conjunctsOf(schema), ...branchesOf(schema)];

/** Each use repeats the names that it covers, so their number must not grow with the schema. */
const MOST_UNEVALUATED = 200;

/** For the schemas with an `unevaluated` keyword: what they evaluate if every branch applies. */
export function evaluations(all: Set<Schema>): Map<Schema, Evaluated> {
  const users = [...all].filter(hasUnevaluated).slice(0, MOST_UNEVALUATED);
  return new Map(users.map((schema) => [schema, evaluatedBy(schema)]));
}

function hasUnevaluated(schema: Schema): boolean {
  return (schema.unevaluatedProperties ?? schema.unevaluatedItems) !== undefined;
}

function evaluatedBy(schema: Schema): Evaluated {
  const all = [...reachable([schema], applied)];
  const inner = all.slice(1);
  return {
    names: new Set(all.flatMap((one) => [...one.properties?.keys() ?? []])),
    patterns: new Set(all.flatMap((one) => [...one.patternProperties?.keys() ?? []])),
    allProperties: all.some((one) => one.broken || one.additionalProperties) ||
      inner.some((one) => one.unevaluatedProperties),
    items: all.reduce((most, one) => Math.max(most, one.prefixItems?.length ?? 0), 0),
    allItems: all.some((one) => one.broken || one.items || one.contains) ||
      inner.some((one) => one.unevaluatedItems),
    isExact: all.every((one) => !one.contains && branchesOf(one).length === 0),
  };
}

/** Those of the schemas that may accept more once lowered, for a reason of their own or within. */
export function looseSchemas(all: Set<Schema>, evaluated: Map<Schema, Evaluated>): Set<Schema> {
  const parents = new Map<Schema, Schema[]>([...all].map((schema) => [schema, []]));
  for (const schema of all) {
    for (const child of childrenOf(schema)) parents.get(child)!.push(schema);
  }
  const loosened = [...all].filter((schema) => isLoosened(schema, evaluated.get(schema)));
  return reachable(loosened, (schema) => parents.get(schema)!);
}

function isLoosened(schema: Schema, evaluated: Evaluated | undefined): boolean {
  if (schema.broken || schema.hasForeignPattern || schema.uniqueItems) return true;
  if (schema.pattern && schema.pattern.safeLength !== Infinity) return true;
  if (schema.contains && ((schema.minContains ?? 1) > 1 || schema.maxContains !== undefined)) {
    return true;
  }
  if (![...schema.patternProperties?.keys() ?? []].every(isUsableForNames)) return true;
  return hasUnevaluated(schema) && !evaluated?.isExact;
}
