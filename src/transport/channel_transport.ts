import { parseExactJson } from "../common/exact_json.ts";
import { asObject, asString, type Json, type JsonObject } from "../common/json.ts";
import { unbatched } from "../protocol/batch.ts";
import type { Exchange, Outgoing } from "../protocol/exchange.ts";
import { isReply, isRequest, type RequestId } from "../protocol/jsonrpc.ts";
import type { Channel, OpenChannel } from "./channel.ts";
import {
  ExchangeBuilder,
  LONGEST_QUOTE,
  Noise,
  Outside,
  STRAY_REPLY_MS,
} from "./exchange_builder.ts";
import { cancellationOf, isMessage, nameOf, objectIn } from "./messages.ts";
import { type InFlight, Responder } from "./responder.ts";
import { endedBy, ownerOf } from "./routing.ts";
import { NoAnswer, type SendOptions, type Transport, type TransportContext } from "./transport.ts";
import { COURTESY_MS, Deadline, within } from "./waiting.ts";

/** How long a stray reply waits for the right one when it may be answering something earlier. */
const IN_DOUBT_MS = 5_000;
const MOST_UNSENT = 100;
const MOST_REMEMBERED = 10_000;
/** The start of a reply, for one that is not JSON as a whole: cut short, or holding NaN. */
const REPLY_START = /^\s*\{\s*"(?:jsonrpc|id|result)"\s*:/;

/** What the bridge needs, to hand messages on. */
interface RelayOptions extends SendOptions {
  /** Sees each text that belongs to the request as it came, with its message if it is JSON. */
  onText?: (text: string, message: JsonObject | undefined) => void;
  /** Whether the caller will answer a request of this method from the server. */
  answers?: (method: string) => boolean;
}

/** A request that waits for its reply. */
interface Pending extends InFlight {
  id: RequestId;
  body: string;
  options: RelayOptions;
  builder: ExchangeBuilder;
  /** Resolves with the HTTP answer, when that refused the request. */
  outcome: PromiseWithResolvers<Exchange | void>;
  /** A message that needs no reply went just before it, which a faulty server may answer. */
  followsNotification: boolean;
  strayTimer?: ReturnType<typeof setTimeout>;
}

/** A reply that names no request: it is not JSON, or its id is null or wrong. */
interface Stray {
  text: string;
  message: JsonObject | undefined;
  /** Its id has been answered before: the server replies twice, or gives every reply that id. */
  again: boolean;
  /** The requests that were in flight when it came. */
  suspects: Pending[];
}

/** Matches requests with replies on a channel, which it opens with the first message. */
export class ChannelTransport implements Transport {
  private channel: Channel | undefined;
  /** Why nothing more can be sent. */
  private ending: unknown;
  private readonly pending = new Set<Pending>();
  /** The ids of requests that we stopped waiting for. */
  private readonly abandoned = new Set<Json | undefined>();
  private readonly answered = new Set<Json | undefined>();
  private readonly unsent = new Set<Promise<unknown>>();
  private readonly responder = new Responder();
  private readonly outside = new Outside();
  private noise = new Noise();
  private stray: Stray | undefined;
  /** A reply that nothing asked for, and that no exchange has told of yet. */
  private unasked: string | undefined;
  private notified = false;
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
      this.notified = true;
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
      followsNotification: this.notified,
    };
    this.pending.add(pending);
    this.abandoned.delete(id);
    channel.write(body).then((refusal) => refusal && outcome.resolve(refusal), outcome.reject);
    try {
      const refusal = await outcome.promise;
      if (refusal) return refusal;
    } catch (error) {
      this.stray = undefined;
      remember(this.abandoned, id);
      this.tell(cancellationOf(nameOf(outgoing), id));
      throw error;
    } finally {
      clearTimeout(pending.strayTimer);
      this.pending.delete(pending);
    }
    builder.exchange.noise.unshift(...this.noise.kept);
    this.noise = new Noise();
    if (this.unasked !== undefined) builder.exchange.unasked = this.unasked;
    this.unasked = undefined;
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
    const [oldest] = this.pending;
    if (!message && oldest && REPLY_START.test(text)) this.holdStray(text, message);
    else if (!isMessage(message)) this.keepNoise(text);
    else if (isRequest(message)) {
      if (!oldest?.options.answers?.(message.method)) this.respond(message);
      this.file(oldest, text, message);
    } else if (!isReply(message)) this.notify(text, message);
    else {
      const owner = [...this.pending].find(({ id }) => id === message.id);
      if (owner) {
        this.version ??= asString(asObject(message.result).protocolVersion);
        this.file(owner, text, message);
        remember(this.answered, owner.id);
        this.settle(owner);
      } else if (this.abandoned.delete(message.id)) this.outside.add(message);
      else this.holdStray(text, message);
    }
    this.placeStray();
  }

  private respond(request: JsonObject): void {
    const calls = [...this.pending];
    const response = this.responder.respond(request, calls, true, this.kind);
    if (response) return this.tell(response.text);
    // The era has no response, and the server may be waiting for one.
    for (const call of calls) {
      call.strayTimer ??= setTimeout(() => {
        remember(this.abandoned, call.id);
        this.settle(call);
      }, STRAY_REPLY_MS);
    }
  }

  private notify(text: string, notification: JsonObject): void {
    const waiting = [...this.pending];
    const owner = ownerOf(notification, waiting);
    if (!owner) return this.outside.add(notification);
    this.file(owner, text, notification);
    if (!endedBy(notification, waiting)) return;
    // A result may follow, or not.
    remember(this.abandoned, owner.id);
    this.settle(owner);
  }

  private holdStray(text: string, message: JsonObject | undefined): void {
    const again = this.answered.delete(message?.id);
    if (message && (again || this.notified)) this.unasked ??= text.slice(0, LONGEST_QUOTE);
    this.stray = { text, message, again, suspects: [...this.pending] };
  }

  /**
   * A stray reply is meant for the one suspect that gets no other. Where it may be something else,
   * the right reply gets a moment to come.
   */
  private placeStray(): void {
    if (!this.stray) return;
    const { text, message, again, suspects } = this.stray;
    const [pending, other] = suspects.filter((it) => this.pending.has(it));
    if (other) return;
    this.stray = undefined;
    if (!pending) return;
    if (!again) this.file(pending, text, message);
    const accept = (): void => {
      if (again) this.file(pending, text, message);
      this.unasked = undefined;
      remember(this.abandoned, pending.id);
      this.settle(pending);
    };
    if (message && !again && !pending.followsNotification && !this.notified) return accept();
    const wait = message ? IN_DOUBT_MS : STRAY_REPLY_MS;
    pending.strayTimer ??= setTimeout(accept, wait);
  }

  private file(pending: Pending | undefined, text: string, message: JsonObject | undefined): void {
    try {
      pending?.builder.take(text);
      pending?.options.onText?.(text, message);
    } catch (error) {
      pending?.outcome.reject(error);
    }
  }

  private settle(pending: Pending): void {
    if (pending.followsNotification) this.notified = false;
    this.pending.delete(pending);
    pending.outcome.resolve();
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
    this.notified = true;
    const written: Promise<unknown> = this.channel!.write(text)
      .catch(() => {})
      .finally(() => this.unsent.delete(written));
    this.unsent.add(written);
  }

  private end(error: unknown): void {
    this.ending ??= error;
    for (const { outcome } of this.pending) outcome.reject(this.ending);
  }
}

/** Adds an id, and forgets the oldest once there are too many. */
function remember(ids: Set<Json | undefined>, id: RequestId): void {
  const [oldest] = ids.add(id);
  if (ids.size > MOST_REMEMBERED) ids.delete(oldest);
}
