import { parseExactJson } from "../common/exact_json.ts";
import { Failure } from "../common/failure.ts";
import type { JsonObject } from "../common/json.ts";
import { LIMITS } from "../common/limits.ts";
import { messagesIn } from "../protocol/batch.ts";
import { CONTENT_HEADERS, eraOf, HEADER } from "../protocol/era.ts";
import type { Exchange, Outgoing } from "../protocol/exchange.ts";
import { isReply, isRequest } from "../protocol/jsonrpc.ts";
import { sessionIdIn } from "../protocol/sessions.ts";
import { SseParser } from "../protocol/sse.ts";
import { headOf, isEventStream, readBody, TextReader } from "./bodies.ts";
import { discard, type Endpoint } from "./endpoint.ts";
import { ExchangeBuilder, Outside, STRAY_REPLY_MS } from "./exchange_builder.ts";
import { cancellationOf, isMessage, nameOf, objectIn } from "./messages.ts";
import { findMetadata } from "./resource_metadata.ts";
import { type InFlight, Responder } from "./responder.ts";
import { SessionStream } from "./session_stream.ts";
import { NoAnswer, type SendOptions, type Transport } from "./transport.ts";
import { COURTESY_MS, Deadline, pause, within } from "./waiting.ts";

const DEFAULT_RETRY_MS = 1_000;
const MOST_RESUMPTIONS = 1_000;
/** How long a stream may stay open after its reply before its connection is dropped. */
const LINGER_MS = 100;
/** How long the server gets to take a response that belongs to no call. */
const RESPONSE_MS = 10_000;

/** One send in progress. */
interface Call extends InFlight {
  builder: ExchangeBuilder;
  signal: AbortSignal;
}

/** Streamable HTTP, in either era. */
export class HttpTransport implements Transport {
  readonly kind = "http";
  private readonly waiting = new Set<Call>();
  private readonly responder = new Responder();
  private readonly stream: SessionStream;
  private readonly outside = new Outside();
  private readonly lingering = new Set<TextReader>();
  private cancellations: Promise<unknown> | undefined;

  constructor(private readonly endpoint: Endpoint) {
    this.stream = new SessionStream(endpoint, (text, headers) => this.heard(text, headers));
  }

  async send(outgoing: Outgoing, options: SendOptions = {}): Promise<Exchange> {
    const { context, target, shownUrl } = this.endpoint;
    if (outgoing.httpMethod === "GET") return await this.stream.lookAt(outgoing.headers ?? {});
    if (outgoing.metadataFor !== undefined) {
      return await findMetadata(context.authorizer, outgoing.metadataFor);
    }
    // A session is ended even after Ctrl+C, but briefly, and behind what it has to cancel.
    const parting = outgoing.httpMethod === "DELETE" && context.signal.aborted;
    if (outgoing.httpMethod === "DELETE") await this.cancellations;
    using deadline = new Deadline(
      parting ? COURTESY_MS : options.timeoutMs ?? target.timeoutMs,
      parting ? [] : [options.uninterrupted ? undefined : context.signal, options.signal],
      (limit) => `${shownUrl} did not answer ${nameOf(outgoing)} ${limit}.`,
    );
    const { signal } = deadline;
    signal.throwIfAborted();
    const builder = new ExchangeBuilder(options);
    const call = { outgoing, builder, signal, deadline, exchange: builder.exchange };
    this.waiting.add(call);
    this.responder.note(outgoing);
    try {
      if (outgoing.listens) await this.stream.listen(outgoing);
      const exchange = await this.exchange(call);
      return outgoing.id === undefined ? exchange : this.outside.moveTo(exchange);
    } catch (error) {
      if (signal.aborted) this.cancel(outgoing);
      const failure = this.endpoint.explain(error, signal);
      const unreachable = failure instanceof NoAnswer && failure.reason === "unreachable";
      // Once an answer has begun, the request did arrive, and must not pass for one never sent.
      if (!unreachable || !builder.exchange.http) throw failure;
      throw new NoAnswer("closed", failure.message, failure.hint);
    } finally {
      this.waiting.delete(call);
    }
  }

  async close(): Promise<void> {
    for (const { deadline } of this.waiting) {
      deadline.end(new NoAnswer("closed", "The connection was closed."));
    }
    for (const reader of this.lingering) reader.cancel();
    await Promise.all([this.cancellations, this.stream.close()]);
  }

  /** Takes what comes on the GET stream. */
  private async heard(text: string, headers: Record<string, string>): Promise<void> {
    const message = objectIn(text);
    if (!isRequest(message)) return;
    const calls = [...this.waiting].filter(({ outgoing }) => outgoing.id !== undefined);
    await this.respond(message, calls, { body: "", headers }, true);
  }

  /** Posts the response to a request of the server. False when the era has none. */
  private async respond(
    request: JsonObject,
    calls: Call[],
    like: Outgoing,
    shared = false,
  ): Promise<boolean> {
    const response = this.responder.respond(request, calls, shared, like.headers?.[HEADER.session]);
    if (!response) return false;
    const signal = shared ? AbortSignal.timeout(RESPONSE_MS) : calls[0]!.signal;
    const taken = await this.request({ ...like, body: response.text }, signal);
    response.ask.status = taken.status;
    discard(taken);
    return true;
  }

  private async exchange(call: Call): Promise<Exchange> {
    const { outgoing, builder, signal } = call;
    const { exchange } = builder;
    const response = await this.request(outgoing, signal, () => exchange.dropped = true);
    exchange.http = headOf(response);
    if (isEventStream(response)) await this.readStreams(response, call);
    else {
      const body = await readBody(response, () => exchange.notUtf8 = true);
      if (body !== "") builder.take(body);
    }
    return exchange;
  }

  private request(
    outgoing: Outgoing,
    signal: AbortSignal,
    onDropped?: () => void,
  ): Promise<Response> {
    const { httpMethod: method = "POST", headers = {}, anonymous, mayWrite } = outgoing;
    const body = method === "POST" ? outgoing.body : undefined;
    const request = { method, headers, body, signal, anonymous, atMostOnce: mayWrite, onDropped };
    return this.endpoint.request(request, CONTENT_HEADERS);
  }

  /** Reads up to the reply. In the legacy era, a stream that closes before it is resumed. */
  private async readStreams(first: Response, call: Call): Promise<void> {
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
            this.stream.note(message);
            if (isRequest(message)) {
              const { anonymous } = call.outgoing;
              const like = { body: "", headers: sessionHeaders(call), anonymous };
              // The server may be waiting for a response that its era does not have.
              if (!await this.respond(message, [call], like)) giveUpSoon();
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
        for (const { data } of afterReply?.push(piece) ?? []) this.outside.add(objectIn(data));
      }
    };
    await within(drain().catch(() => {}), LINGER_MS);
    reader.cancel();
    this.lingering.delete(reader);
  }

  /** Hanging up cancels a modern request; a legacy server has to be told. */
  private cancel(outgoing: Outgoing): void {
    const body = outlivesConnection(outgoing) && cancellationOf(nameOf(outgoing), outgoing.id);
    if (!body) return;
    const told = this.request({ ...outgoing, body }, AbortSignal.timeout(COURTESY_MS));
    this.cancellations = Promise.allSettled([this.cancellations, told.then(discard)]);
  }
}

function outlivesConnection(outgoing: Outgoing): boolean {
  return eraOf(outgoing.headers?.[HEADER.version] ?? "").resumesStreams;
}

/** The call's own headers, and the session that its answer opened if it was an `initialize`. */
function sessionHeaders({ outgoing, builder }: Call): Record<string, string> {
  const opened = sessionIdIn(builder.exchange);
  return { ...opened ? { [HEADER.session]: opened } : {}, ...outgoing.headers };
}
