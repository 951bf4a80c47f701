import { asObject, canonical, type Json } from "../common/json.ts";
import { isRequest } from "../protocol/jsonrpc.ts";
import { NOTIFICATION } from "../protocol/notifications.ts";

const MOST_REMEMBERED = 1_000;

/** Remembers what came on the streams of calls, to know it when it comes on the GET stream too. */
export class Broadcasts {
  private readonly seen = new Set<string>();

  /** Takes a message of a call's stream. Two logs may rightly be alike, so they do not count. */
  note(message: Json | undefined): void {
    const isUnique = isRequest(message) || asObject(message).method === NOTIFICATION.progress;
    if (isUnique && this.seen.size < MOST_REMEMBERED) this.seen.add(canonical(message));
  }

  /** The method of the first of these messages that has also come on a call's stream. */
  among(messages: Json[]): string | undefined {
    const twice = messages.find((it) => this.seen.has(canonical(it)));
    return twice === undefined ? undefined : String(asObject(twice).method);
  }
}
