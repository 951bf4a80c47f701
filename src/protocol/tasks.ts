import { asObject, type Json, type JsonObject } from "../common/json.ts";

/** The key of `_meta` by which a legacy message names its task. */
export const RELATED_TASK = "io.modelcontextprotocol/related-task";

/** What makes a task of a legacy call. Without a lifetime, a server may keep it for ever. */
export const AS_TASK = { ttl: 3_600_000 };

/** The statuses that a task never leaves. */
export const FINAL_STATUSES = ["completed", "failed", "cancelled"];

/** Whether a task has ended. */
export function isFinal(status: Json | undefined): boolean {
  return FINAL_STATUSES.includes(status as string);
}

/** Whether a legacy server declares that it runs tools as tasks. */
export function runsToolsAsTasks({ tasks }: JsonObject): boolean {
  return Boolean(asObject(asObject(asObject(tasks).requests).tools).call);
}

/** What a legacy tool says about being called as a task. */
export function taskSupportOf(tool: JsonObject | undefined): Json | undefined {
  return asObject(tool?.execution).taskSupport;
}
