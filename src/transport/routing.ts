/** Which request a notification belongs to, on a stream that all share. */
import { asObject, getOwn, type JsonObject } from "../common/json.ts";
import type { RequestId } from "../protocol/jsonrpc.ts";
import {
  CHANGES,
  LISTEN,
  LOG_LEVEL,
  metaOf,
  NOTIFICATION,
  subscriptionOf,
} from "../protocol/notifications.ts";
import { objectIn } from "./messages.ts";

/** A request that waits for its reply. */
interface Waiting {
  id: RequestId;
  body: string;
}

const parsed = new WeakMap<Waiting, JsonObject | undefined>();

/** The request that a notification names, or else the oldest that can have caused it. */
export function ownerOf<T extends Waiting>(notification: JsonObject, waiting: T[]): T | undefined {
  const { method } = notification;
  const subscription = subscriptionOf(notification);
  const listens = waiting.filter(isListen);
  const named = endedBy(notification, waiting) ?? listens.find(({ id }) => id === subscription);
  if (named) return named;
  if (method === NOTIFICATION.acknowledged || getOwn(CHANGES, String(method))) {
    // One that names another subscription was on its way when that was closed.
    const isLate = subscription !== undefined && method !== NOTIFICATION.acknowledged;
    return isLate ? undefined : listens[listens.length - 1] ?? waiting[0];
  }
  const calls = waiting.filter((it) => !isListen(it));
  const { progressToken } = asObject(notification.params);
  const asked = calls.find((call) => {
    const meta = metaOf(messageOf(call));
    return progressToken === undefined ? meta[LOG_LEVEL] : meta.progressToken === progressToken;
  });
  return asked ?? calls[0];
}

/** The subscription that the server ends with this notification, if it does. */
export function endedBy<T extends Waiting>(
  { method, params }: JsonObject,
  waiting: T[],
): T | undefined {
  if (method !== NOTIFICATION.cancelled) return undefined;
  return waiting.find((it) => it.id === asObject(params).requestId && isListen(it));
}

function isListen(request: Waiting): boolean {
  return messageOf(request)?.method === LISTEN;
}

function messageOf(request: Waiting): JsonObject | undefined {
  if (!parsed.has(request)) parsed.set(request, objectIn(request.body));
  return parsed.get(request);
}
