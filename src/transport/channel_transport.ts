import { parseExactJson } from "../common/exact_json.ts";
import { asObject, asString, type JsonObject } from "../common/json.ts";
import { unbatched } from "../protocol/batch.ts";
import type { Exchange, Outgoing } from "../protocol/exchange.ts";
import { isReply, isRequest } from "../protocol/jsonrpc.ts";
import type { Channel, OpenChannel } from "./channel.ts";
import { ExchangeBuilder, Noise, Outside, STRAY_REPLY_MS } from "./exchange_builder.ts";
import { cancellationOf, isMessage, nameOf, objectIn } from "./messages.ts";
import { file, type Pending, PendingRequests, type RelayOptions } from "./pending.ts";
import { Responder } from "./responder.ts";
import { endedBy, ownerOf } from "./routing.ts";
import { NoAnswer, type Transport, type TransportContext } from "./transport.ts";
import { COURTESY_MS, Deadline, within } from "./waiting.ts";

const MOST_UNSENT = 100;
/** The start of a reply, for one that is not JSON as a whole: cut short, or holding NaN. */
const REPLY_START = /^\s*\{\s*"(?:jsonrpc|id|result)"\s*:/;

/** Matches requests with replies on a channel, which it opens with the first message. */
export class ChannelTransport implements Transport {
  private channel: Channel | undefined;
  /** Why nothing more can be sent. */
  private ending: unknown;
  private readonly pending = new PendingRequests();
  private readonly unsent = new Set<Promise<unknown>>();
  private readonly responder = new Responder();
  private readonly outside = new Outside();
  private noise = new Noise();
  /** The revision that `initialize` settled on. */
  private version: string | undefined;

  constructor(
    readonly kind: "stdio" | "sse",
    private readonly open: OpenChannel,
    private readonly settings: { timeoutMs: number; context: TransportContext },
  ) {}

  /** Whether the server has died or hung up, so that nothing more can be sent. */
  get ended(): boolean {
    return this.ending !== undefined;
  }

  async send(outgoing: Outgoing, options: RelayOptions = {}): Promise<Exchange> {
    if (outgoing.closesInput) {
      const exited = this.ending ? undefined : await this.channel?.closeInput?.();
      return { messages: [], noise: [], exited };
    }
    using deadline = new Deadline(
      options.timeoutMs ?? this.settings.timeoutMs,
      [options.uninterrupted ? undefined : this.settings.context.signal, options.signal],
      (limit) => `The server did not answer ${nameOf(outgoing)} ${limit}.${this.quoteNoise()}`,
    );
    deadline.signal.throwIfAborted();
    if (this.ending) throw this.ending;
    const channel = this.channel ??= this.open({
      received: (text) =>
        unbatched(text, this.version, parseExactJson).forEach((it) => this.route(it)),
      ended: (error) => {
        if (this.noise.kept.length === 0 || !(error instanceof NoAnswer)) return this.end(error);
        this.end(new NoAnswer(error.reason, error.message + this.quoteNoise(), error.hint));
      },
    });
    const { id, body } = outgoing;
    this.responder.note(outgoing);
    const builder = new ExchangeBuilder(options);
    const outcome = Promise.withResolvers<Exchange | void>();
    deadline.signal.onabort = (): void => outcome.reject(deadline.signal.reason);
    if (id === undefined) {
      this.pending.notified = true;
      channel.write(body).then(outcome.resolve, outcome.reject);
      return await outcome.promise ?? builder.exchange;
    }

    const pending: Pending = {
      id,
      body,
      options,
      builder,
      outgoing,
      deadline,
      exchange: builder.exchange,
      outcome,
      followsNotification: this.pending.notified,
    };
    this.pending.add(pending);
    channel.write(body).then((refusal) => refusal && outcome.resolve(refusal), outcome.reject);
    try {
      const refusal = await outcome.promise;
      if (refusal) return refusal;
    } catch (error) {
      this.pending.abandon(pending);
      this.tell(cancellationOf(nameOf(outgoing), id));
      throw error;
    } finally {
      this.pending.remove(pending);
    }
    builder.exchange.noise.unshift(...this.noise.kept);
    this.noise = new Noise();
    const unasked = this.pending.takeUnasked();
    if (unasked !== undefined) builder.exchange.unasked = unasked;
    if (channel.output?.malformed) {
      [builder.exchange.notUtf8, channel.output.malformed] = [true, false];
    }
    return this.outside.moveTo(builder.exchange);
  }

  watchStderr(): () => string {
    const start = this.channel?.stderr?.length ?? 0;
    return () => this.channel?.stderr?.since(start) ?? "";
  }

  async close(): Promise<void> {
    this.end(new NoAnswer("closed", "The connection was closed."));
    await within(Promise.all(this.unsent), COURTESY_MS);
    await this.channel?.close();
  }

  private route(text: string): void {
    const message = objectIn(text);
    const waiting = this.pending.all;
    const [oldest] = waiting;
    if (!message && oldest && REPLY_START.test(text)) this.pending.holdStray(text, message);
    else if (!isMessage(message)) this.keepNoise(text);
    else if (isRequest(message)) {
      if (!oldest?.options.answers?.(message.method)) this.respond(message);
      file(oldest, text, message);
    } else if (!isReply(message)) this.notify(text, message);
    else {
      const owner = waiting.find(({ id }) => id === message.id);
      if (owner) {
        this.version ??= asString(asObject(message.result).protocolVersion);
        this.pending.answer(owner, text, message);
      } else if (this.pending.isLate(message)) this.outside.add(message);
      else this.pending.holdStray(text, message);
    }
    this.pending.placeStray();
  }

  private respond(request: JsonObject): void {
    const calls = this.pending.all;
    const response = this.responder.respond(request, calls, true, this.kind);
    if (response) return this.tell(response.text);
    // The era has no response, and the server may be waiting for one.
    for (const call of calls) {
      call.strayTimer ??= setTimeout(() => this.pending.endEarly(call), STRAY_REPLY_MS);
    }
  }

  private notify(text: string, notification: JsonObject): void {
    const waiting = this.pending.all;
    const owner = ownerOf(notification, waiting);
    if (!owner) return this.outside.add(notification);
    file(owner, text, notification);
    if (endedBy(notification, waiting)) this.pending.endEarly(owner);
  }

  private keepNoise(text: string): void {
    try {
      if (!this.ending) this.noise.add(text);
    } catch (error) {
      this.end(error);
    }
  }

  /** A program that is no MCP server often says so on stdout. */
  private quoteNoise(): string {
    const [first] = this.noise.kept;
    return first ? `\nIt wrote text that is not MCP:\n  ${first}` : "";
  }

  /** Writes without waiting. A server that has stopped reading is not written to without end. */
  private tell(text: string | undefined): void {
    if (text === undefined || this.ending || this.unsent.size >= MOST_UNSENT) return;
    this.pending.notified = true;
    const written: Promise<unknown> = this.channel!.write(text)
      .catch(() => {})
      .finally(() => this.unsent.delete(written));
    this.unsent.add(written);
  }

  private end(error: unknown): void {
    this.ending ??= error;
    for (const { outcome } of this.pending.all) outcome.reject(this.ending);
  }
}
