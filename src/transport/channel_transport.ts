import type { Json } from "../common/json.ts";
import { LIMITS, MESSAGE_LIMIT } from "../common/limits.ts";
import type { Exchange, Outgoing } from "../protocol/exchange.ts";
import { isReply, isRequest, type RequestId } from "../protocol/jsonrpc.ts";
import type { Channel, OpenChannel } from "./channel.ts";
import { Gathering, STRAY_REPLY_MS } from "./gathering.ts";
import { answerTo, cancellationOf, isMessage, nameOf, objectIn } from "./messages.ts";
import { NoAnswer, type SendOptions, type Transport, type TransportContext } from "./transport.ts";
import { COURTESY_MS, Deadline, within } from "./waiting.ts";

const KEPT_NOISE = { lines: 20, length: 4_096 };
const MOST_UNSENT = 100;

/** A request that waits for its reply. */
interface Pending {
  id: RequestId;
  gathering: Gathering;
  outcome: PromiseWithResolvers<void>;
  /** A message that needs no reply went just before it, which a faulty server may answer. */
  followsNotification: boolean;
  strayTimer?: ReturnType<typeof setTimeout>;
}

/** Matches requests with replies on a channel, which it opens with the first message. */
export class ChannelTransport implements Transport {
  private channel: Channel | undefined;
  /** Why nothing more can be sent. */
  private ending: unknown;
  private readonly pending = new Set<Pending>();
  /** The ids of requests that we stopped waiting for. */
  private readonly abandoned = new Set<Json | undefined>();
  private readonly unsent = new Set<Promise<void>>();
  private noise: string[] = [];
  private noiseLength = 0;
  private notified = false;

  constructor(
    readonly kind: "stdio" | "sse",
    private readonly open: OpenChannel,
    private readonly settings: { timeoutMs: number; context: TransportContext },
  ) {}

  async send(outgoing: Outgoing, options: SendOptions = {}): Promise<Exchange> {
    using deadline = new Deadline(
      options.timeoutMs ?? this.settings.timeoutMs,
      [this.settings.context.signal, options.signal],
      (limit) => `The server did not answer ${nameOf(outgoing)} ${limit}.${this.lastOutput()}`,
    );
    deadline.signal.throwIfAborted();
    if (this.ending) throw this.ending;
    const channel = this.channel ??= this.open({
      received: (text) => this.route(text),
      ended: (error) => this.end(error),
    });
    const { id } = outgoing;
    const gathering = new Gathering(options);
    const outcome = Promise.withResolvers<void>();
    deadline.signal.onabort = (): void => outcome.reject(deadline.signal.reason);
    if (id === undefined) {
      this.notified = true;
      channel.write(outgoing.body).then(outcome.resolve, outcome.reject);
      await outcome.promise;
      return gathering.exchange;
    }

    const pending: Pending = { id, gathering, outcome, followsNotification: this.notified };
    this.pending.add(pending);
    this.abandoned.delete(id);
    channel.write(outgoing.body).catch(outcome.reject);
    try {
      await outcome.promise;
    } catch (error) {
      this.abandoned.add(id);
      this.tell(cancellationOf(nameOf(outgoing), id));
      throw error;
    } finally {
      clearTimeout(pending.strayTimer);
      this.pending.delete(pending);
    }
    gathering.exchange.noise = this.noise;
    this.noise = [];
    this.noiseLength = 0;
    return gathering.exchange;
  }

  async close(): Promise<void> {
    this.end(new NoAnswer("closed", "The connection was closed."));
    await within(Promise.all(this.unsent), COURTESY_MS);
    await this.channel?.close();
  }

  private route(text: string): void {
    const message = objectIn(text);
    if (!isMessage(message)) return this.keepNoise(text);
    if (isRequest(message)) this.tell(answerTo(message));
    const waiting = [...this.pending];
    if (!isReply(message)) return void this.file(waiting[0], text);

    const owner = waiting.find(({ id }) => id === message.id);
    if (owner) {
      if (owner.followsNotification) this.notified = false;
      this.file(owner, text);
      this.settle(owner);
    } else if (!this.abandoned.delete(message.id) && waiting.length === 1) {
      this.takeStrayReply(waiting[0]!, text);
    }
  }

  /** A reply with a null or wrong id can only be meant for the one request in flight. */
  private takeStrayReply(pending: Pending, text: string): void {
    this.file(pending, text);
    const accept = (): void => {
      this.abandoned.add(pending.id);
      this.notified = false;
      this.settle(pending);
    };
    if (pending.followsNotification) pending.strayTimer ??= setTimeout(accept, STRAY_REPLY_MS);
    else accept();
  }

  private file(pending: Pending | undefined, text: string): void {
    try {
      pending?.gathering.take(text);
    } catch (error) {
      pending?.outcome.reject(error);
    }
  }

  private settle(pending: Pending): void {
    this.pending.delete(pending);
    pending.outcome.resolve();
  }

  private keepNoise(text: string): void {
    if (this.noise.length < KEPT_NOISE.lines && text.trim() !== "") {
      this.noise.push(text.slice(0, KEPT_NOISE.length));
    }
    if ((this.noiseLength += text.length + 1) <= LIMITS.messageBytes || this.ending) return;
    this.end(new NoAnswer("closed", `The server's stray output is larger than ${MESSAGE_LIMIT}.`));
  }

  private lastOutput(): string {
    const [first] = this.noise;
    return first ? ` It wrote text that is not MCP:\n  ${first}` : "";
  }

  /** Writes without waiting. A server that has stopped reading is not written to without end. */
  private tell(text: string | undefined): void {
    if (text === undefined || this.ending || this.unsent.size >= MOST_UNSENT) return;
    this.notified = true;
    const written: Promise<void> = this.channel!.write(text)
      .catch(() => {})
      .finally(() => this.unsent.delete(written));
    this.unsent.add(written);
  }

  private end(error: unknown): void {
    this.ending ??= error;
    for (const { outcome } of this.pending) outcome.reject(this.ending);
  }
}
