import type { JsonObject } from "../../common/json.ts";
import { subschemasOf } from "../../protocol/subschemas.ts";

/** An object schema as it was written, and where it stands in its document. */
export interface SchemaNode {
  schema: JsonObject;
  /** The keyword that holds it. For the root, the name of the document: `inputSchema`. */
  keyword: string;
  /** Its name or index under the keyword. */
  key?: string;
  parent?: SchemaNode;
}

/** Every object schema of a document, each after the one that holds it. No `$ref` is followed. */
export function nodesOf(root: JsonObject, name: string): SchemaNode[] {
  const nodes: SchemaNode[] = [{ schema: root, keyword: name }];
  for (const parent of nodes) {
    for (const { schema, keyword, key } of subschemasOf(parent.schema)) {
      nodes.push({ schema, keyword, key, parent });
    }
  }
  return nodes;
}

/** The nodes that a reader meets who enters only some keywords. */
export function nodesUnder(
  nodes: SchemaNode[],
  enters: (keyword: string) => boolean,
): SchemaNode[] {
  if (nodes.every(({ parent, keyword }) => !parent || enters(keyword))) return nodes;
  const met = new Set<SchemaNode>();
  for (const node of nodes) {
    if (!node.parent || (enters(node.keyword) && met.has(node.parent))) met.add(node);
  }
  return [...met];
}

/** The place of a node, or of something in it: `inputSchema.properties.tags.items`. */
export function placeOf({ parent, keyword, key }: SchemaNode, ...inside: string[]): string {
  const steps = key === undefined ? [keyword, ...inside] : [keyword, key, ...inside];
  return parent ? placeOf(parent, ...steps) : steps.join(".");
}
