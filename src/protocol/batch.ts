import { isObject, parseJson } from "../common/json.ts";
import { HEADER } from "./era.ts";
import type { Outgoing } from "./exchange.ts";
import { carriesMessage, type SseEvent } from "./sse.ts";

/** The one revision in which a server may send several messages as an array. */
const BATCHING_VERSION = "2025-03-26";

/** The text of each message in an event of the stream that answers a request. */
export function messagesIn(
  event: SseEvent,
  sent: Pick<Outgoing, "headers">,
  parse = parseJson,
): string[] {
  return carriesMessage(event) ? unbatched(event.data, sent.headers?.[HEADER.version], parse) : [];
}

/** The text of each message in an event or a line. Whatever is no allowed batch stays whole. */
export function unbatched(text: string, version: string | undefined, parse = parseJson): string[] {
  if (version !== BATCHING_VERSION || !/^\s*\[\s*\{/.test(text)) return [text];
  try {
    const batch = parse(text);
    const whole = Array.isArray(batch) && batch.every((it) => isObject(it) && "jsonrpc" in it);
    return whole ? batch.map((message) => JSON.stringify(message)) : [text];
  } catch {
    // It is not JSON, or is past a limit. The reader of the text reports either.
    return [text];
  }
}
