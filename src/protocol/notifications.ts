import { asObject, type Json, type JsonObject } from "../common/json.ts";

/** The methods of the notifications that belong to no one feature. */
export const NOTIFICATION = {
  progress: "notifications/progress",
  log: "notifications/message",
  cancelled: "notifications/cancelled",
  acknowledged: "notifications/subscriptions/acknowledged",
} as const;

/** The modern request that stays open for changes. */
export const LISTEN = "subscriptions/listen";

/** The key of `_meta` by which a modern request asks for logs. */
export const LOG_LEVEL = "io.modelcontextprotocol/logLevel";

/** The levels of a log message, rising. */
export const LOG_LEVELS: readonly string[] =
  "debug info notice warning error critical alert emergency".split(" ");

/** Each notification of a change: the capability and flag that declare it, and its filter's key. */
export const CHANGES: Readonly<Record<string, [capability: string, flag: string, filter: string]>> =
  {
    "notifications/tools/list_changed": ["tools", "listChanged", "toolsListChanged"],
    "notifications/prompts/list_changed": ["prompts", "listChanged", "promptsListChanged"],
    "notifications/resources/list_changed": ["resources", "listChanged", "resourcesListChanged"],
    "notifications/resources/updated": ["resources", "subscribe", "resourceSubscriptions"],
  };

/** The `_meta` of a request or a notification. */
export function metaOf(message: Json | undefined): JsonObject {
  return asObject(asObject(asObject(message).params)._meta);
}

/** The subscription that a notification says it belongs to. */
export function subscriptionOf(message: JsonObject): Json | undefined {
  return metaOf(message)["io.modelcontextprotocol/subscriptionId"];
}
