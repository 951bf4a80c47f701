import type { JsonObject } from "../common/json.ts";
import { CONTENT_HEADERS, HEADER } from "../protocol/era.ts";
import type { Exchange, Outgoing } from "../protocol/exchange.ts";
import { isRequest } from "../protocol/jsonrpc.ts";
import { headOf, isEventStream, readBody } from "./bodies.ts";
import { type Call, CallStreams, outlivesConnection } from "./call_streams.ts";
import { discard, type Endpoint } from "./endpoint.ts";
import { ExchangeBuilder, Outside } from "./exchange_builder.ts";
import { cancellationOf, nameOf, objectIn } from "./messages.ts";
import { findMetadata } from "./resource_metadata.ts";
import { Responder } from "./responder.ts";
import { SessionStream } from "./session_stream.ts";
import { NoAnswer, type SendOptions, type Transport } from "./transport.ts";
import { COURTESY_MS, Deadline } from "./waiting.ts";

/** How long the server gets to take a response that belongs to no call. */
const RESPONSE_MS = 10_000;

/** Streamable HTTP, in either era. */
export class HttpTransport implements Transport {
  readonly kind = "http";
  private readonly waiting = new Set<Call>();
  private readonly responder = new Responder();
  private readonly stream: SessionStream;
  private readonly outside = new Outside();
  private readonly callStreams: CallStreams;
  private cancellations: Promise<unknown> | undefined;

  constructor(private readonly endpoint: Endpoint) {
    this.stream = new SessionStream(endpoint, (text, headers) => this.heard(text, headers));
    this.callStreams = new CallStreams(endpoint, {
      note: (message) => this.stream.note(message),
      respond: (request, call, like) => this.respond(request, [call], like),
      after: (message) => this.outside.add(message),
    });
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
    this.callStreams.close();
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
    if (isEventStream(response)) await this.callStreams.read(response, call);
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

  /** Hanging up cancels a modern request; a legacy server has to be told. */
  private cancel(outgoing: Outgoing): void {
    const body = outlivesConnection(outgoing) && cancellationOf(nameOf(outgoing), outgoing.id);
    if (!body) return;
    const told = this.request({ ...outgoing, body }, AbortSignal.timeout(COURTESY_MS));
    this.cancellations = Promise.allSettled([this.cancellations, told.then(discard)]);
  }
}
