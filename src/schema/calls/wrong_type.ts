import type { Json } from "../../common/json.ts";
import { allowedTypes, alternativesOf, itemSchema, typesOf } from "../read/alternatives.ts";
import { harmlessSwitch, isDrastic } from "../../engine/wording/switches.ts";
import type { Schema } from "../read/schema.ts";

/**
 * A value of a type that a schema does not allow, and that no lenient server would turn into one it
 * does. Such servers read numbers and switches from text and text from numbers, parse JSON text, and
 * wrap a lone item in a list. Undefined when every type is allowed or within their reach, and for a
 * drastic switch, which a server that does not validate would take such a value to turn on.
 */
export function wrongTypeFor(schema: Schema, name: string): Json | undefined {
  const types = allowedTypes(schema);
  if (!types || types.length === 0) return undefined;
  if (types.includes("boolean") && isDrastic(name) && harmlessSwitch(name) === false) {
    return undefined;
  }
  const isNumeric = (type: string): boolean => type === "integer" || type === "number";
  if (types.every((type) => isNumeric(type) || type === "null")) return "not-a-number";

  const itemTypes = alternativesOf(schema).filter((flat) => typesOf(flat)?.includes("array"))
    .flatMap((flat) => allowedTypes(itemSchema(flat, 0)) ?? []);
  const reached = [...types, ...itemTypes];
  if (!reached.includes("object")) return { wrong: "type" };
  if (!reached.some((type) => isNumeric(type) || type === "string")) return 12345;
  return types.includes("array") ? undefined : [[1], [2]];
}
