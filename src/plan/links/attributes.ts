import type { Named } from "../../protocol/snapshot.ts";
import { alternativesOf, propertySchema, typesOf } from "../../schema/read/alternatives.ts";
import { readSchema } from "../../schema/read/document.ts";
import { ANYTHING, type Schema } from "../../schema/read/schema.ts";

const roots = new WeakMap<Named, Schema>();

function inputOf(tool: Named): Schema {
  if (!roots.has(tool)) roots.set(tool, readSchema(tool.inputSchema));
  return roots.get(tool)!;
}

/** What a tool's input schema says of one attribute. */
export function attributeSchema(tool: Named, name: string): { flat: Schema; required: boolean } {
  const root = plainForm(inputOf(tool));
  return {
    flat: plainForm(propertySchema(root, name)),
    required: root.required?.includes(name) === true,
  };
}

/** The first alternative of a schema that is not null. */
export function plainForm(schema: Schema): Schema {
  return alternativesOf(schema).find((it) => typesOf(it)?.join() !== "null") ?? ANYTHING;
}
