import type { Json, JsonObject } from "../common/json.ts";
import { metaOf } from "./notifications.ts";

const PREFIX = "progress-of-";

/** Starts the id of a request that we give up. What is then on its way may still arrive. */
export const GIVEN_UP = "mcp2postman-given-up-";

/** A token for the progress of a request. It is as unique as the request's id. */
export function tokenFor({ id, params }: JsonObject): string {
  return `${PREFIX}${(params as JsonObject | undefined)?.task ? "task-" : ""}${id}`;
}

/** Gives a request with a new id a new token too, if it had one of these. */
export function renewToken(request: JsonObject): void {
  const meta = metaOf(request);
  if (isOurToken(meta.progressToken)) meta.progressToken = tokenFor(request);
}

/** Whether a token is one that a run gives. */
export function isOurToken(token: Json | undefined): token is string {
  return typeof token === "string" && token.startsWith(PREFIX);
}

/** Whether a token may be used when its request is no longer waited for. */
export function outlivesRequest(token: string): boolean {
  return token.startsWith(`${PREFIX}task-`) || token.startsWith(PREFIX + GIVEN_UP);
}
