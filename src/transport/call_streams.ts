import { parseExactJson } from "../common/exact_json.ts";
import { Failure } from "../common/failure.ts";
import type { Json, JsonObject } from "../common/json.ts";
import { LIMITS } from "../common/limits.ts";
import { messagesIn } from "../protocol/batch.ts";
import { eraOf, HEADER } from "../protocol/era.ts";
import type { Outgoing } from "../protocol/exchange.ts";
import { isReply, isRequest } from "../protocol/jsonrpc.ts";
import { sessionIdIn } from "../protocol/sessions.ts";
import { SseParser } from "../protocol/sse.ts";
import { isEventStream, TextReader } from "./bodies.ts";
import { discard, type Endpoint } from "./endpoint.ts";
import { type ExchangeBuilder, STRAY_REPLY_MS } from "./exchange_builder.ts";
import { isMessage, objectIn } from "./messages.ts";
import type { InFlight } from "./responder.ts";
import { pause, within } from "./waiting.ts";

const DEFAULT_RETRY_MS = 1_000;
const MOST_RESUMPTIONS = 1_000;
/** How long a stream may stay open after its reply before its connection is dropped. */
const LINGER_MS = 100;

/** One send in progress. */
export interface Call extends InFlight {
  builder: ExchangeBuilder;
  signal: AbortSignal;
}

/** Who hears of what a call's stream brings. */
interface Listener {
  note(message: Json | undefined): void;
  /** Answers a request of the server. False when the era has no response. */
  respond(request: JsonObject, call: Call, like: Outgoing): Promise<boolean>;
  /** Takes what follows the reply. */
  after(message: JsonObject | undefined): void;
}

/** Reads the event streams that answer POSTs. */
export class CallStreams {
  private readonly lingering = new Set<TextReader>();

  constructor(private readonly endpoint: Endpoint, private readonly listener: Listener) {}

  /** Drops the streams that are still open after their reply. */
  close(): void {
    for (const reader of this.lingering) reader.cancel();
  }

  /** Reads up to the reply. In the legacy era, a stream that closes before it is resumed. */
  async read(first: Response, call: Call): Promise<void> {
    let [response, lastEventId, retryMs] = [first, "", DEFAULT_RETRY_MS];
    for (let resumptions = 0; resumptions < MOST_RESUMPTIONS; resumptions++) {
      const parser = new SseParser(call.exchange.eventIds ??= []);
      const resumable = (): boolean =>
        (parser.lastEventId || lastEventId) !== "" && outlivesConnection(call.outgoing);
      try {
        if (await this.readStream(response, parser, call) || !resumable()) return;
      } catch (error) {
        if (error instanceof Failure || call.signal.aborted || !resumable()) throw error;
      }
      lastEventId = parser.lastEventId || lastEventId;
      retryMs = parser.retryMs ?? retryMs;
      this.endpoint.context.debug(`the stream closed early; resuming in ${retryMs} ms`);
      await pause(retryMs, call.signal);
      const headers = { ...sessionHeaders(call), "Last-Event-ID": lastEventId };
      response = await this.endpoint.request(
        { method: "GET", headers, signal: call.signal, anonymous: call.outgoing.anonymous },
        { Accept: "text/event-stream" },
      );
      if (!response.ok || !isEventStream(response)) return discard(response);
    }
  }

  /** True when there is nothing more to wait for. */
  private async readStream(response: Response, parser: SseParser, call: Call): Promise<boolean> {
    const { id } = call.outgoing;
    const reader = new TextReader(response.body, LIMITS.messageBytes);
    let timer: ReturnType<typeof setTimeout> | undefined;
    const giveUpSoon = (): void => {
      timer ??= setTimeout(() => reader.cancel(), STRAY_REPLY_MS);
    };
    if (id === undefined) giveUpSoon();
    let answered = false;
    try {
      for (let piece; !answered && (piece = await reader.read()) !== undefined;) {
        for (const event of parser.push(piece)) {
          // An HTTP+SSE server that takes a POST for the opening of its stream.
          if (event.type === "endpoint") return true;
          for (const text of messagesIn(event, call.outgoing, parseExactJson)) {
            if (answered && isReply(objectIn(text))) continue;
            const message = call.builder.take(text);
            this.listener.note(message);
            if (isRequest(message)) {
              const { anonymous } = call.outgoing;
              const like = { body: "", headers: sessionHeaders(call), anonymous };
              // The server may be waiting for a response that its era does not have.
              if (!await this.listener.respond(message, call, like)) giveUpSoon();
            } else if (isMessage(message) && isReply(message)) {
              answered = id === undefined || message.id === id;
              if (!answered) giveUpSoon();
            }
          }
        }
      }
      return answered || timer !== undefined;
    } finally {
      clearTimeout(timer);
      if (reader.malformed) call.exchange.notUtf8 = true;
      this.linger(reader, answered ? parser : undefined);
    }
  }

  /** Cancelling a stream drops its connection, so it first gets a moment to end by itself. */
  private async linger(reader: TextReader, afterReply?: SseParser): Promise<void> {
    this.lingering.add(reader);
    const drain = async (): Promise<void> => {
      for (let piece; (piece = await reader.read()) !== undefined;) {
        for (const { data } of afterReply?.push(piece) ?? []) this.listener.after(objectIn(data));
      }
    };
    await within(drain().catch(() => {}), LINGER_MS);
    reader.cancel();
    this.lingering.delete(reader);
  }
}

/** Whether a request goes on when its stream closes, as in the legacy era. */
export function outlivesConnection(outgoing: Outgoing): boolean {
  return eraOf(outgoing.headers?.[HEADER.version] ?? "").resumesStreams;
}

/** The call's own headers, and the session that its answer opened if it was an `initialize`. */
function sessionHeaders({ outgoing, builder }: Call): Record<string, string> {
  const opened = sessionIdIn(builder.exchange);
  return { ...opened ? { [HEADER.session]: opened } : {}, ...outgoing.headers };
}
