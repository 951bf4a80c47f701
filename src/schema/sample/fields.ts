import type { Json, JsonObject } from "../../common/json.ts";
import { alternativesOf, itemSchema, propertySchema } from "../read/alternatives.ts";
import { ANYTHING, type Schema } from "../read/schema.ts";

/** A schema, with the name and description that say what its values mean. */
export interface Field {
  schema: Schema;
  name: string;
  /** That of the list around it, for an item that has none. */
  description?: string;
}

/** One property of a flat object schema. */
export function propertyOf(flat: Schema, name: string): Field {
  return { schema: propertySchema(flat, name), name };
}

/** The field of one member or item of a value. */
export function partOf(field: Field, value: Json[] | JsonObject, key: string): Field {
  const flat = branchFor(value, field.schema);
  if (!Array.isArray(value)) return propertyOf(flat, key);
  const description = flat.description ?? field.description;
  return { schema: itemSchema(flat, Number(key)), name: field.name, description };
}

/** The alternative that a list or an object most likely follows. */
export function branchFor(value: Json[] | JsonObject, schema: Schema): Schema {
  const type = Array.isArray(value) ? "array" : "object";
  const flats = alternativesOf(schema).filter((flat) => flat.type?.includes(type) !== false);
  const declaresAll = (flat: Schema): boolean =>
    Object.keys(value).every((key) => flat.properties?.has(key));
  return flats.length > 1 && flats.find(declaresAll) || flats[0] || ANYTHING;
}
