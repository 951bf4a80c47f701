import { commonMembers } from "./document.ts";
import {
  ANYTHING,
  conjunctsOf,
  isNothing,
  LOWER_BOUNDS,
  Schema,
  schemaOf,
  typeOf,
  UPPER_BOUNDS,
} from "./schema.ts";

const MOST_ALTERNATIVES = 64;
const MOST_PATTERNS = 8;
const INNER_KEYWORDS = [
  "items",
  "additionalProperties",
  "unevaluatedProperties",
  "propertyNames",
] as const;

const known = new WeakMap<Schema, Schema[]>();

/**
 * The ways to satisfy a schema: one flat schema for each choice of union branches, with `$ref` and
 * `allOf` merged in. They guide the making of values, and are no proof: `not`, `if` and the
 * exclusiveness of `oneOf` are left to the validator.
 */
export function alternativesOf(schema: Schema): Schema[] {
  if (schema.broken) return [];
  if (!(schema.ref ?? schema.allOf ?? schema.anyOf ?? schema.oneOf ?? schema.if)) return [schema];
  let alternatives = known.get(schema);
  if (!alternatives) known.set(schema, alternatives = flatten(schema));
  return alternatives;
}

function flatten(schema: Schema): Schema[] {
  const { ref: _ref, allOf: _allOf, anyOf, oneOf, if: condition, ...own } = schema;
  const choices = conjunctsOf(schema).map(alternativesOf);
  for (const union of [anyOf, oneOf]) if (union) choices.push(union.flatMap(alternativesOf));
  if (condition) {
    const met = schemaOf({ allOf: [condition, schema.then ?? ANYTHING] });
    choices.push([schema.else ?? ANYTHING, met].flatMap(alternativesOf));
  }
  return combineAll([[schemaOf(own)], ...choices]);
}

/** By halves, so that a long `allOf` does not copy its properties once for each member. */
function combineAll(choices: Schema[][]): Schema[] {
  if (choices.length === 1) return choices[0]!;
  const half = choices.length >> 1;
  return combine(combineAll(choices.slice(0, half)), combineAll(choices.slice(half)));
}

function combine(lefts: Schema[], rights: Schema[]): Schema[] {
  const combined: Schema[] = [];
  for (const left of lefts) {
    for (const right of rights) {
      const merged = merge(left, right);
      if (isNothing(merged) || merged.enum?.length === 0) continue;
      if (combined.push(merged) === MOST_ALTERNATIVES) return combined;
    }
  }
  return combined;
}

/** Two flat schemas as one. Where they cannot be joined, as with annotations, the outer one wins. */
function merge(outer: Schema, inner: Schema): Schema {
  const merged = Object.assign(new Schema(), inner, outer);
  if (outer.type && inner.type) merged.type = commonTypes(outer.type, inner.type);
  if (inner.enum) merged.enum = commonMembers(outer.enum, inner.enum);
  for (const bound of LOWER_BOUNDS) {
    if (inner[bound] !== undefined) merged[bound] = Math.max(inner[bound], merged[bound]!);
  }
  for (const bound of UPPER_BOUNDS) {
    if (inner[bound] !== undefined) merged[bound] = Math.min(inner[bound], merged[bound]!);
  }
  if (outer.multipleOf && inner.multipleOf && outer.multipleOf % inner.multipleOf !== 0) {
    merged.multipleOf = inner.multipleOf % outer.multipleOf === 0
      ? inner.multipleOf
      : inner.multipleOf * outer.multipleOf;
  }
  if (outer.pattern && inner.pattern) {
    merged.patterns = [outer, inner].flatMap((it) => it.patterns ?? it.pattern!).slice(
      0,
      MOST_PATTERNS,
    );
  }
  if (outer.required && inner.required) {
    merged.required = [...new Set([...outer.required, ...inner.required])];
  }
  for (const keyword of INNER_KEYWORDS) {
    if (outer[keyword] && inner[keyword]) merged[keyword] = both(outer[keyword], inner[keyword]);
  }
  for (const keyword of ["properties", "dependentSchemas"] as const) {
    if (!outer[keyword] || !inner[keyword]) continue;
    const joined = merged[keyword] = new Map(outer[keyword]);
    for (const [name, schema] of inner[keyword]) {
      joined.set(name, both(joined.get(name) ?? ANYTHING, schema));
    }
  }
  return merged;
}

function commonTypes(left: string[], right: string[]): string[] {
  const within = (types: string[]) => (type: string): boolean =>
    types.includes(type) || type === "integer" && types.includes("number");
  return [...new Set([...left.filter(within(right)), ...right.filter(within(left))])];
}

/** A schema for the values that satisfy two others. */
export function both(left: Schema, right: Schema): Schema {
  if (left === ANYTHING || left === right) return right;
  return right === ANYTHING ? left : schemaOf({ allOf: [left, right] });
}

/** The types that a flat schema allows. Undefined when it allows any. */
export function typesOf(flat: Schema): string[] | undefined {
  if (flat.type || !flat.enum) return flat.type;
  return [...new Set(flat.enum.map(typeOf))];
}

/** The types that any alternative of a schema allows. Undefined when one allows any. */
export function allowedTypes(schema: Schema): string[] | undefined {
  const types = alternativesOf(schema).map(typesOf);
  if (types.length === 1) return types[0];
  return types.every((some) => some !== undefined) ? [...new Set(types.flat())] : undefined;
}

/** The names that a flat object schema declares or requires, in its own order. */
export function namesIn(flat: Schema): string[] {
  return [...new Set([...flat.properties?.keys() ?? [], ...flat.required ?? []])];
}

/** Whether a flat object schema declares or requires a name. */
export function hasName(flat: Schema, name: string): boolean {
  return flat.properties?.has(name) === true || flat.required?.includes(name) === true;
}

/** The schema of one property of a flat object schema. */
export function propertySchema(flat: Schema, name: string): Schema {
  let schema = flat.properties?.get(name);
  for (const [pattern, matching] of flat.patternProperties ?? []) {
    if (pattern.test(name)) schema = both(schema ?? ANYTHING, matching);
  }
  return schema ?? otherProperties(flat) ?? ANYTHING;
}

/** What a flat object schema says of the properties that it does not name. */
export function otherProperties(flat: Schema): Schema | undefined {
  return flat.additionalProperties ?? flat.unevaluatedProperties;
}

/** The schema of one item of a flat array schema. */
export function itemSchema(flat: Schema, index: number): Schema {
  return flat.prefixItems?.[index] ?? flat.items ?? flat.unevaluatedItems ?? ANYTHING;
}
