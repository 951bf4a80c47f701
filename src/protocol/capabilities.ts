import { asObject, type Json, type JsonObject } from "../common/json.ts";
import { MODERN_VERSION, since } from "./versions.ts";

/** The id of the extension that brings tasks to the modern era. */
export const TASKS_EXTENSION = "io.modelcontextprotocol/tasks";

/** The methods by which a server asks a client for something. */
export const ASK = {
  elicitation: "elicitation/create",
  sampling: "sampling/createMessage",
  roots: "roots/list",
} as const;

/** All that this client can declare in a revision. */
export function clientCapabilities(version: string): JsonObject {
  const asks = { elicitation: { form: {}, url: {} }, sampling: {}, roots: {} };
  return since(version, MODERN_VERSION) ? { ...asks, extensions: { [TASKS_EXTENSION]: {} } } : asks;
}

/** The capability that a server's request needs and the client has not declared: "sampling.tools". */
export function undeclaredFor(
  { method, params }: JsonObject,
  declared: JsonObject,
): string | undefined {
  if (!Object.values<Json | undefined>(ASK).includes(method)) return undefined;
  const name = String(method).split("/")[0]!;
  if (!declared[name]) return name;
  const { mode = "form", tools, toolChoice } = asObject(params);
  const parts = Object.keys(asObject(declared[name]));
  const part = method === ASK.elicitation ? String(mode) : (tools ?? toolChoice) && "tools";
  // An empty elicitation capability stands for forms.
  const has = !part || parts.includes(part) || (part === "form" && parts.length === 0);
  return has ? undefined : `${name}.${part}`;
}
