import type { Json } from "../../common/json.ts";
import type { Pattern } from "../pattern/pattern.ts";

/**
 * A schema of any draft, in the terms of 2020-12, with every keyword well formed. References are
 * resolved, so schemas form a graph that may have cycles. `true` has no keywords; `false` has no type.
 */
export class Schema {
  /** Why nothing can be judged against this schema, as a clause. Its keywords mean nothing then. */
  declare broken?: string;

  declare type?: string[];
  /** Null is allowed only by OpenAPI's `nullable`, which not every server honours. */
  declare nullable?: boolean;
  declare enum?: Json[];
  /** `enum` comes from `const`. */
  declare isConst?: boolean;

  declare minimum?: number;
  declare maximum?: number;
  declare exclusiveMinimum?: number;
  declare exclusiveMaximum?: number;
  declare multipleOf?: number;

  declare minLength?: number;
  declare maxLength?: number;
  declare pattern?: Pattern;
  /** Only in a flat schema that was merged from several with a pattern: those patterns. */
  declare patterns?: Pattern[];
  /** It has a pattern whose meaning is unknown, and which is therefore not enforced. */
  declare hasForeignPattern?: boolean;

  declare prefixItems?: Schema[];
  declare items?: Schema;
  declare unevaluatedItems?: Schema;
  declare contains?: Schema;
  declare minContains?: number;
  declare maxContains?: number;
  declare minItems?: number;
  declare maxItems?: number;
  declare uniqueItems?: boolean;

  declare properties?: Map<string, Schema>;
  declare patternProperties?: Map<Pattern, Schema>;
  declare additionalProperties?: Schema;
  declare unevaluatedProperties?: Schema;
  declare propertyNames?: Schema;
  declare required?: string[];
  /** Holds `dependentRequired` too, as schemas with nothing but `required`. */
  declare dependentSchemas?: Map<string, Schema>;
  declare minProperties?: number;
  declare maxProperties?: number;

  declare ref?: Schema;
  declare allOf?: Schema[];
  declare anyOf?: Schema[];
  declare oneOf?: Schema[];
  declare not?: Schema;
  declare if?: Schema;
  declare then?: Schema;
  declare else?: Schema;

  declare description?: string;
  declare format?: string;
  declare default?: Json;
  declare examples?: Json[];
}

/** A schema with the given keywords. */
export function schemaOf(keywords: Schema): Schema {
  return Object.assign(new Schema(), keywords);
}

/** The schema `true`. */
export const ANYTHING: Schema = new Schema();

/** The schema `false`. */
export const NOTHING: Schema = schemaOf({ type: [] });

/** The keywords that set a least value, length or count. */
export const LOWER_BOUNDS = [
  "minimum",
  "exclusiveMinimum",
  "minLength",
  "minItems",
  "minProperties",
] as const;

/** The keywords that set a greatest value, length or count. */
export const UPPER_BOUNDS = [
  "maximum",
  "exclusiveMaximum",
  "maxLength",
  "maxItems",
  "maxProperties",
] as const;

/** Whether no value satisfies a schema because it is `false`. */
export function isNothing(schema: Schema | undefined): boolean {
  return schema?.type?.length === 0;
}

/** The schemas that always apply to the same value as this one. */
export function conjunctsOf(schema: Schema): Schema[] {
  return [...schema.ref ? [schema.ref] : [], ...schema.allOf ?? []];
}

/** The schemas that apply to the same value as this one, but only to some values. */
export function branchesOf(schema: Schema): Schema[] {
  return [
    ...schema.anyOf ?? [],
    ...schema.oneOf ?? [],
    schema.if,
    schema.then,
    schema.else,
    ...schema.dependentSchemas?.values() ?? [],
  ].filter((branch) => branch !== undefined);
}

/** Every schema that applies to the same value as this one. */
export function appliedBy(schema: Schema): Schema[] {
  if (schema.broken) return [];
  return [...conjunctsOf(schema), ...branchesOf(schema), ...schema.not ? [schema.not] : []];
}

/** Every schema directly inside this one. */
export function childrenOf(schema: Schema): Schema[] {
  if (schema.broken) return [];
  return [
    ...appliedBy(schema),
    ...schema.prefixItems ?? [],
    schema.items,
    schema.unevaluatedItems,
    schema.contains,
    ...schema.properties?.values() ?? [],
    ...schema.patternProperties?.values() ?? [],
    schema.additionalProperties,
    schema.unevaluatedProperties,
    schema.propertyNames,
  ].filter((child) => child !== undefined);
}

/** A schema and all that can be reached from it by the given steps, each once. */
export function reachable(start: Schema[], next: (schema: Schema) => Schema[]): Set<Schema> {
  const found = new Set(start);
  for (const schema of found) for (const other of next(schema)) found.add(other);
  return found;
}

/** The JSON Schema type of a value. Whole numbers are integers. */
export function typeOf(value: Json): string {
  if (value === null) return "null";
  if (Array.isArray(value)) return "array";
  return Number.isInteger(value) ? "integer" : typeof value;
}
