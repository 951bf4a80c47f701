import { asObject, asString, isObject, type JsonObject, parseJson } from "../common/json.ts";
import type { RequestId } from "../protocol/jsonrpc.ts";
import type { Outgoing } from "../protocol/exchange.ts";

/** Whether a value means to be a JSON-RPC message, even a faulty one. A JSON log line does not. */
export function isMessage(value: unknown): value is JsonObject {
  if (!isObject(value)) return false;
  return "jsonrpc" in value || ("id" in value && ("result" in value || "error" in value));
}

/** The object that a text holds, if it holds one within the limits. */
export function objectIn(text: string): JsonObject | undefined {
  // A thrown SyntaxError for each line of a flood of logs would be slow.
  if (!/^\s*\{/.test(text)) return undefined;
  try {
    return asObject(parseJson(text));
  } catch {
    return undefined;
  }
}

/** What to call an outgoing message in errors and debug lines. */
export function nameOf(outgoing: Outgoing): string {
  return outgoing.httpMethod ?? asString(objectIn(outgoing.body)?.method) ?? "the message";
}

/** The notification that cancels a request. There is none for the opening of a connection. */
export function cancellationOf(method: string, requestId?: RequestId): string | undefined {
  if (requestId === undefined || method === "initialize" || method === "server/discover") {
    return undefined;
  }
  const params = { requestId, reason: "The client stopped waiting." };
  return JSON.stringify({ jsonrpc: "2.0", method: "notifications/cancelled", params });
}
