import type { Json } from "../common/json.ts";
import { readSchema } from "./read.ts";
import { childrenOf, reachable } from "./schema.ts";

/**
 * What makes a schema broken by its author's fault, as a clause: a reference that dangles or loops,
 * or a malformed keyword. A remote reference or a pattern of another dialect is no such fault.
 */
export function schemaProblem(schema: Json): string | undefined {
  for (const { fault } of reachable([readSchema(schema)], childrenOf)) if (fault) return fault;
  return undefined;
}
