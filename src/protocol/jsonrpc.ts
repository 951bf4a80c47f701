import { isObject, type Json, type JsonObject } from "../common/json.ts";

/** The id that ties a reply to its request. */
export type RequestId = string | number;

/** The error codes of JSON-RPC and of MCP. */
export const ERROR = {
  parse: -32700,
  invalidRequest: -32600,
  methodNotFound: -32601,
  invalidParams: -32602,
  internal: -32603,
  legacyResourceNotFound: -32002,
  headerMismatch: -32020,
  missingCapability: -32021,
  unsupportedVersion: -32022,
  legacyUrlElicitation: -32042,
} as const;

/** Whether a message answers a request, however badly: it is neither request nor notification. */
export function isReply(message: Json | undefined): message is JsonObject {
  return isObject(message) && answers(message);
}

/** Whether a message asks for an answer. */
export function isRequest(
  message: Json | undefined,
): message is JsonObject & { id: RequestId; method: string } {
  return isObject(message) && !answers(message) && typeof message.method === "string" &&
    (typeof message.id === "string" || typeof message.id === "number");
}

function answers(message: JsonObject): boolean {
  return message.method === undefined || "result" in message || "error" in message;
}
