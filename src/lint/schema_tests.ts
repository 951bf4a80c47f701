/** The tests of host rules that take more than a line. */
import { asArray, asObject, asString, type Json, type JsonObject } from "../common/json.ts";
import { nodesUnder, placeOf, type SchemaNode } from "../schema/validate/nodes.ts";
import { type Malformed, malformedAs } from "../schema/validate/validity.ts";
import type { Spot } from "./subject.ts";

const VSCODE_ENTERS = new Set(
  `properties items dependencies patternProperties additionalProperties anyOf allOf oneOf not if
  then else contains`.split(/\s+/),
);
const STRICT_LIMITS = { levels: 10, properties: 5000, "enum values": 1000 };

/** The place of a keyword in each node that passes a test. */
export function where(
  nodes: SchemaNode[],
  keyword: string,
  test: (value: Json | undefined, schema: JsonObject) => unknown,
): Spot[] {
  const spots: Spot[] = [];
  for (const node of nodes) {
    if (test(node.schema[keyword], node.schema)) spots.push({ place: placeOf(node, keyword) });
  }
  return spots;
}

/** Those of some keywords that the root has. */
export function atRoot([root]: SchemaNode[], ...keywords: string[]): Spot[] {
  return keywords.filter((keyword) => root?.schema[keyword] !== undefined)
    .map((keyword) => ({ place: placeOf(root!, keyword) }));
}

/** The properties of a node that pass a test. */
export function propertiesWhere(
  node: SchemaNode | undefined,
  test: (name: string, schema: Json | undefined) => boolean,
): Spot[] {
  const properties = asObject(node?.schema.properties);
  return Object.keys(properties).filter((name) => test(name, properties[name]))
    .map((name) => ({ place: placeOf(node!, "properties", name) }));
}

/** The top-level properties whose schema is `true` or `false`. */
export function booleanProperties([root]: SchemaNode[]): Spot[] {
  return propertiesWhere(root, (_name, schema) => typeof schema === "boolean");
}

/** Arrays without `items`. VS Code does not look everywhere, and takes `false` for none. */
export function arraysWithoutItems(nodes: SchemaNode[]): Spot[] {
  const bare = nodes.slice(1).filter(({ schema }) => schema.type === "array" && !schema.items);
  if (bare.length === 0) return [];
  const seen = new Set(nodesUnder(nodes, (keyword) => VSCODE_ENTERS.has(keyword)));
  return bare.flatMap((node): Spot | Spot[] => {
    const place = placeOf(node, "items");
    if (node.schema.items !== false) {
      return { place, spares: seen.has(node) ? undefined : "vscode" };
    }
    const fix = 'write "items": {}, and close the tuple with "maxItems"';
    const reason = '"items": false counts as no "items"';
    return seen.has(node) ? { place, spares: "openai", reason, fix } : [];
  });
}

/** What breaks the draft-07 meta-schema even for a validator that coerces, as VS Code's does. */
export function malformedForVsCode(nodes: SchemaNode[]): Spot[] {
  return malformedAs(nodes, "draft-07").filter((flaw) => !isCoerced(flaw));
}

function isCoerced({ keyword, value, form: { types } }: Malformed): boolean {
  if (keyword === "type" || (typeof value === "object" && value !== null)) return false;
  if (types.includes("boolean")) return [null, 0, 1, "true", "false"].includes(value as string);
  if (types.includes("number")) return typeof value !== "number" && !Number.isNaN(Number(value));
  return types.includes("string");
}

/** Whether a pattern looks ahead or behind. An escaped bracket, or one in a class, does not. */
export function hasLookaround(pattern: Json | undefined): boolean {
  const text = asString(pattern);
  return !!text?.includes("(?") &&
    /\(\?<?[=!]/.test(text.replace(/\\.|\[(?:\\.|[^\\\]])*\]?/gs, "_"));
}

/** Whether a schema is one for objects. */
export function describesObject({ type, properties }: JsonObject): boolean {
  return type === undefined ? properties !== undefined : [type].flat().includes("object");
}

/** The limits of OpenAI's strict mode that a schema passes. */
export function overStrictLimits(nodes: SchemaNode[]): Spot[] {
  const levels = new Map<SchemaNode | undefined, number>();
  const size = { levels: 0, properties: 0, "enum values": 0 };
  for (const node of nodes) {
    const level = (levels.get(node.parent) ?? 0) + Number(describesObject(node.schema));
    levels.set(node, level);
    size.levels = Math.max(size.levels, level);
    size.properties += Object.keys(asObject(node.schema.properties)).length;
    size["enum values"] += asArray(node.schema.enum).length;
  }
  return Object.entries(STRICT_LIMITS).flatMap(([what, most]) => {
    const count = size[what as keyof typeof size];
    const reason = `the schema has ${count} ${what}, and the limit is ${most}`;
    return count > most ? { place: "inputSchema", reason } : [];
  });
}
