import { asObject, canonical, isObject, type JsonObject } from "../common/json.ts";
import { brief } from "../common/text.ts";
import type { References } from "../schema/read/references.ts";
import { typeOf } from "../schema/read/schema.ts";
import { KEYWORDS } from "../schema/validate/dialects.ts";
import { placeOf, type SchemaNode } from "../schema/validate/nodes.ts";
import { type Malformed, malformedIn, referencesOf } from "../schema/validate/validity.ts";
import type { Spot } from "./subject.ts";

/** Ajv does not read these while it compiles. */
const UNREAD = new Set(
  `$schema $comment title description examples readOnly writeOnly contentMediaType contentEncoding
  definitions`.split(/\s+/),
);
const BUILT_IN = /^http:\/\/json-schema\.org\/(?:draft-07\/)?schema(?:#|$)/;

/**
 * What makes Ajv throw as the TypeScript SDK's client compiles an output schema: as draft-07
 * whatever it declares, without a meta-schema, and only as far as the root leads.
 */
export function uncompilable(nodes: SchemaNode[]): Spot[] {
  const [root] = nodes;
  if (!root) return [];
  const children = Map.groupBy(nodes, (node) => node.parent);
  let targets: Map<JsonObject, SchemaNode> | undefined;
  let references: References | undefined;
  const spots = badIdentifiers(nodes);
  // The set is its own work list.
  const compiled = new Set([root]);
  for (const node of compiled) {
    spots.push(...malformedIn(node, "draft-07").filter(stopsAjv), ...ownFaults(node));
    for (const child of children.get(node) ?? []) {
      const { keyword } = child;
      if (KEYWORDS["draft-07"].has(keyword) && !UNREAD.has(keyword)) compiled.add(child);
    }
    const { $ref } = node.schema;
    if (typeof $ref !== "string" || BUILT_IN.test($ref)) continue;
    const target = (references ??= referencesOf(root.schema)).resolve(node.schema, "$ref", $ref);
    targets ??= new Map(nodes.map((it) => [it.schema, it]));
    if (isObject(target) && targets.has(target)) compiled.add(targets.get(target)!);
    if (typeof target !== "string" && target !== node.schema) continue;
    const reason = `${brief($ref)} leads to no schema in this document`;
    spots.push({ place: placeOf(node, "$ref"), reason, fix: "write its target into this schema" });
  }
  return spots;
}

/** Ajv collects the identifiers of the whole document first, used or not. */
function badIdentifiers(nodes: SchemaNode[]): Spot[] {
  const spots: Spot[] = [];
  const identified = new Map<string, string>();
  for (const node of nodes.slice(1)) {
    const { $id, $anchor, $dynamicAnchor } = node.schema;
    if (typeof ($anchor ?? $dynamicAnchor) === "string") {
      const isAnchor = ({ keyword }: Malformed): boolean => /^\$(?:a|dynamicA)nchor/.test(keyword);
      spots.push(...malformedIn(node, "2020-12").filter(isAnchor));
    }
    if (typeof $id !== "string") continue;
    const text = canonical(node.schema);
    if ((identified.get($id) ?? text) !== text) {
      const reason = `two different schemas have the $id ${brief($id)}`;
      spots.push({ place: placeOf(node, "$id"), reason, fix: "give each its own, or remove it" });
    }
    identified.set($id, text);
  }
  return spots;
}

/** Ajv looks at the JSON type of a keyword's value, and little more. */
function stopsAjv({ keyword, value, form }: Malformed): boolean {
  if (UNREAD.has(keyword)) return false;
  if (keyword === "type") return [value].flat().some((name) => !form.fits(name!));
  if (keyword === "enum" && Array.isArray(value)) return value.length === 0;
  const isMember = KEYWORDS["draft-07"].get(keyword) !== form;
  return !isMember && !form.types.includes(typeOf(value).replace("integer", "number"));
}

function ownFaults(node: SchemaNode): Spot[] {
  const { id, nullable, type, pattern, patternProperties } = node.schema;
  const spots: Spot[] = [];
  const add = (keyword: string, reason: string, fix: string): number =>
    spots.push({ place: placeOf(node, keyword), reason, fix });
  if (id !== undefined) add("id", '"id" is no keyword since draft-06', 'remove it, or write "$id"');
  if (nullable !== undefined) {
    if (!type || (nullable === false && [type].flat().includes("null"))) {
      add(
        "nullable",
        '"nullable" needs a "type" that agrees',
        'remove it, and allow the type "null"',
      );
    }
  }
  const fix = "write it so that new RegExp(pattern, 'u') accepts it";
  const reason = (source: string): string =>
    `${brief(source)} is not a Unicode pattern in JavaScript`;
  if (typeof pattern === "string" && !compiles(pattern)) add("pattern", reason(pattern), fix);
  for (const source in asObject(patternProperties)) {
    if (!compiles(source)) add("patternProperties", reason(source), fix);
  }
  return spots;
}

function compiles(pattern: string): boolean {
  try {
    new RegExp(pattern, "u");
    return true;
  } catch {
    return false;
  }
}
