import { asString, isObject } from "../common/json.ts";
import type { Named, Snapshot } from "../protocol/snapshot.ts";
import { nodesOf, type SchemaNode } from "../schema/validate/nodes.ts";
import type { Host } from "./hosts.ts";

/** A tool as the rules see it. Its schemas are walked once for all of them. */
export interface Subject {
  tool: Named;
  /** The nodes of each schema, the root first. Empty when the schema is no object. */
  input: SchemaNode[];
  output: SchemaNode[];
  /** What a host would call the server: its key in a config file, or else its own name. */
  server: string;
}

/** A place where a rule is broken. It may have words of its own, and may spare a host. */
export interface Spot {
  place: string;
  reason?: string;
  fix?: string;
  spares?: Host;
}

/** Prepares a tool for the rules. */
export function subjectOf(tool: Named, { source, server_info }: Snapshot): Subject {
  const walk = (key: string): SchemaNode[] => isObject(tool[key]) ? nodesOf(tool[key], key) : [];
  const server = source.config?.server ?? asString(server_info.name) ?? "";
  return { tool, input: walk("inputSchema"), output: walk("outputSchema"), server };
}
