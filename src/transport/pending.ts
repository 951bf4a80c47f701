import type { Json, JsonObject } from "../common/json.ts";
import type { Exchange } from "../protocol/exchange.ts";
import type { RequestId } from "../protocol/jsonrpc.ts";
import { type ExchangeBuilder, LONGEST_QUOTE, STRAY_REPLY_MS } from "./exchange_builder.ts";
import type { InFlight } from "./responder.ts";
import type { SendOptions } from "./transport.ts";

/** How long a stray reply waits for the right one when it may be answering something earlier. */
const IN_DOUBT_MS = 5_000;
const MOST_REMEMBERED = 10_000;

/** What the bridge needs, to hand messages on. */
export interface RelayOptions extends SendOptions {
  /** Sees each text that belongs to the request as it came, with its message if it is JSON. */
  onText?: (text: string, message: JsonObject | undefined) => void;
  /** Whether the caller will answer a request of this method from the server. */
  answers?: (method: string) => boolean;
}

/** A request that waits for its reply. */
export interface Pending extends InFlight {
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

/** The requests that wait on one channel, and which of them a reply is meant for. */
export class PendingRequests {
  /** A message that needs no reply has gone, and no request after it has been answered. */
  notified = false;

  private readonly pending = new Set<Pending>();
  /** The ids of requests that we stopped waiting for. */
  private readonly abandoned = new Set<Json | undefined>();
  private readonly answered = new Set<Json | undefined>();
  private stray: Stray | undefined;
  /** A reply that nothing asked for, and that no exchange has told of yet. */
  private unasked: string | undefined;

  /** The oldest first. */
  get all(): Pending[] {
    return [...this.pending];
  }

  add(pending: Pending): void {
    this.pending.add(pending);
    this.abandoned.delete(pending.id);
  }

  remove(pending: Pending): void {
    clearTimeout(pending.strayTimer);
    this.pending.delete(pending);
  }

  /** Ends a request with its reply. */
  answer(pending: Pending, text: string, reply: JsonObject): void {
    file(pending, text, reply);
    remember(this.answered, pending.id);
    this.settle(pending);
  }

  /** Ends a request with what it has so far. A reply may follow, or not. */
  endEarly(pending: Pending): void {
    remember(this.abandoned, pending.id);
    this.settle(pending);
  }

  /** Notes that a request has failed, so that its reply is no stray one. */
  abandon({ id }: Pending): void {
    this.stray = undefined;
    remember(this.abandoned, id);
  }

  /** Whether a reply is the first to a request that we stopped waiting for. */
  isLate(reply: JsonObject): boolean {
    return this.abandoned.delete(reply.id);
  }

  /** Gives a reply that nothing asked for, once. */
  takeUnasked(): string | undefined {
    const { unasked } = this;
    this.unasked = undefined;
    return unasked;
  }

  /** Keeps a reply that names no request, until it can be placed. */
  holdStray(text: string, message: JsonObject | undefined): void {
    const again = this.answered.delete(message?.id);
    if (message && (again || this.notified)) this.unasked ??= text.slice(0, LONGEST_QUOTE);
    this.stray = { text, message, again, suspects: this.all };
  }

  /**
   * A stray reply is meant for the one suspect that gets no other. Where it may be something else,
   * the right reply gets a moment to come.
   */
  placeStray(): void {
    if (!this.stray) return;
    const { text, message, again, suspects } = this.stray;
    const [pending, other] = suspects.filter((it) => this.pending.has(it));
    if (other) return;
    this.stray = undefined;
    if (!pending) return;
    if (!again) file(pending, text, message);
    const accept = (): void => {
      if (again) file(pending, text, message);
      this.unasked = undefined;
      this.endEarly(pending);
    };
    if (message && !again && !pending.followsNotification && !this.notified) return accept();
    const wait = message ? IN_DOUBT_MS : STRAY_REPLY_MS;
    pending.strayTimer ??= setTimeout(accept, wait);
  }

  private settle(pending: Pending): void {
    if (pending.followsNotification) this.notified = false;
    this.pending.delete(pending);
    pending.outcome.resolve();
  }
}

/** Adds a text to what a request has received. */
export function file(
  pending: Pending | undefined,
  text: string,
  message: JsonObject | undefined,
): void {
  try {
    pending?.builder.take(text);
    pending?.options.onText?.(text, message);
  } catch (error) {
    pending?.outcome.reject(error);
  }
}

/** Adds an id, and forgets the oldest once there are too many. */
function remember(ids: Set<Json | undefined>, id: RequestId): void {
  const [oldest] = ids.add(id);
  if (ids.size > MOST_REMEMBERED) ids.delete(oldest);
}
