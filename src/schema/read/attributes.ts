import { canonical, type Json } from "../../common/json.ts";
import { allowedTypes, alternativesOf, namesIn, otherProperties } from "./alternatives.ts";
import { readSchema } from "./document.ts";
import { ANYTHING, isNothing, type Schema, schemaOf } from "./schema.ts";

/** A top-level property of an input schema. */
export interface Attribute {
  name: string;
  /** Every valid call has it. */
  required: boolean;
  description?: string;
  /** Its JSON Schema types. Empty means any. */
  types: string[];
  /** Its only values, when `enum` or `const` lists them. */
  allowed?: Json[];
}

/** The top-level properties of a schema, found through `$ref`, `allOf` and unions. */
export function attributesOf(schema: Json | undefined): Attribute[] {
  const roots = alternativesOf(readSchema(schema));
  const required = roots.map((root) => new Set(root.required));
  return [...new Set(roots.flatMap(namesIn))].map((name) => {
    const declared = [...new Set(roots.flatMap((root) => root.properties?.get(name) ?? []))];
    const property = declared.length > 1 ? schemaOf({ anyOf: declared }) : declared[0] ?? ANYTHING;
    const description = [property, ...alternativesOf(property)]
      .find((flat) => flat.description)?.description;
    const allowed = allowedValues(property);
    return {
      name,
      required: required.every((names) => names.has(name)),
      ...description && { description },
      types: allowedTypes(property) ?? [],
      ...allowed && { allowed },
    };
  });
}

/** Whether a call may hold properties that the schema does not name. */
export function allowsOtherAttributes(schema: Json | undefined): boolean {
  const roots = alternativesOf(readSchema(schema));
  return roots.length === 0 ||
    roots.some((root) => root.patternProperties?.size || !isNothing(otherProperties(root)));
}

function allowedValues(property: Schema): Json[] | undefined {
  const lists = alternativesOf(property).map((flat) =>
    flat.enum ?? (flat.type?.join() === "null" ? [null] : undefined)
  );
  if (lists.length === 0 || !lists.every((list) => list !== undefined)) return undefined;
  return [...new Map(lists.flat().map((value) => [canonical(value), value])).values()];
}
