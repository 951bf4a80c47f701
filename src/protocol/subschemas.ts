import { isObject, type Json, type JsonObject } from "../common/json.ts";

/** JSON Schema keywords, of any draft, whose value is a schema or a list of schemas. */
export const SCHEMA_KEYWORDS: ReadonlySet<string> = new Set([
  "additionalItems",
  "additionalProperties",
  "allOf",
  "anyOf",
  "contains",
  "contentSchema",
  "else",
  "if",
  "items",
  "not",
  "oneOf",
  "prefixItems",
  "propertyNames",
  "then",
  "unevaluatedItems",
  "unevaluatedProperties",
]);

/** JSON Schema keywords whose value maps names to schemas. */
export const SCHEMA_MAP_KEYWORDS: ReadonlySet<string> = new Set([
  "$defs",
  "definitions",
  "dependencies",
  "dependentSchemas",
  "patternProperties",
  "properties",
]);

/** A schema directly inside another. `key` is its name or index under the keyword. */
export interface Subschema {
  keyword: string;
  key?: string;
  schema: JsonObject;
}

/** The object schemas directly inside a schema. Data, such as a `default`, is never entered. */
export function subschemasOf(schema: JsonObject): Subschema[] {
  const found: Subschema[] = [];
  for (const keyword of Object.keys(schema)) {
    const value = schema[keyword];
    if (typeof value !== "object" || value === null) continue;
    const isMap = SCHEMA_MAP_KEYWORDS.has(keyword);
    if (!isMap && !SCHEMA_KEYWORDS.has(keyword)) continue;
    if (!isMap && isObject(value)) found.push({ keyword, schema: value });
    else {
      for (const [key, member] of Object.entries<Json | undefined>(value)) {
        if (isObject(member)) found.push({ keyword, key, schema: member });
      }
    }
  }
  return found;
}
