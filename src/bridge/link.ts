import { Failure } from "../common/failure.ts";
import { asObject, type JsonObject } from "../common/json.ts";
import { type Exchange, type Outgoing, strayOutputIn } from "../protocol/exchange.ts";
import { isReply, isRequest, type RequestId } from "../protocol/jsonrpc.ts";
import { LISTEN } from "../protocol/notifications.ts";
import type { ChannelTransport } from "../transport/channel_transport.ts";
import { NoAnswer } from "../transport/transport.ts";
import { replaceId } from "./request_id.ts";

/** A message from a client: its text, and what that text says. */
export interface Posted {
  text: string;
  message: JsonObject;
}

/** A reply as the server wrote it. It has no message when it is not JSON. */
export interface Reply {
  text: string;
  message?: JsonObject;
  /** What else the server has written since the last reply that could tell of it. */
  stray?: string;
}

/** The client's side of one request. */
export interface Caller {
  /** Aborted when the client hangs up. */
  signal: AbortSignal;
  /** Takes each notification or request that comes before the reply, if the client can. */
  onEarlier?: (text: string) => void;
}

/** One server process or stream behind the bridge. It is started again after it has died. */
export class Link {
  /** When a message last went through. */
  lastUsed = Date.now();
  private transport: Promise<ChannelTransport> | undefined;
  private readonly started = new Set<ChannelTransport>();
  private readonly inFlight = new Set<RequestId>();
  /** After a request was given up, its reply may still come, so no client's id is safe. */
  private gaveUp = false;
  private stray: string | undefined;
  /** Stray output from the start of a process that many runs may share. Each is told of it. */
  private banner: string | undefined;
  /** What the client sent to open a legacy session, to be said again to a new process. */
  private readonly opening = new Map<string, Posted>();
  private closed = false;

  constructor(
    private readonly dial: () => ChannelTransport,
    private readonly keepsSession: boolean,
  ) {}

  /** Whether a request is waiting for its reply. */
  get busy(): boolean {
    return this.inFlight.size > 0;
  }

  /** Hands on a notification, or a client's reply. */
  async tell(posted: Posted): Promise<void> {
    await this.use((transport) => transport.send({ body: posted.text }));
    this.remember(posted, "notifications/initialized");
  }

  /** Hands on a request. Its id is replaced on the way only when it could clash with another. */
  async ask(posted: Posted, id: RequestId, caller: Caller): Promise<Reply> {
    const alias = this.gaveUp || this.inFlight.has(id) ? crypto.randomUUID() : undefined;
    const aliased = alias ? replaceId(posted.text, `"${alias}"`) : undefined;
    const outgoing: Outgoing & { id: RequestId } = {
      body: aliased?.text ?? posted.text,
      id: alias ?? id,
      // A modern client sends no response.
      respond: this.keepsSession ? undefined : () => undefined,
    };
    let reply: Reply = { text: "" };
    let streamed = false;
    const answers = (method: string): boolean => !!caller.onEarlier && this.clientOffers(method);
    const onText = (written: string, message: JsonObject | undefined): void => {
      const text = aliased ? written.replaceAll(`"${alias}"`, () => aliased.original) : written;
      if (isRequest(message) && !answers(message.method)) return;
      if (message && !isReply(message)) {
        streamed = caller.onEarlier !== undefined;
        caller.onEarlier?.(text);
      } else reply = { text, message };
    };
    // A subscription is meant to stay open.
    const timeoutMs = posted.message.method === LISTEN ? 0 : undefined;
    const options = { signal: caller.signal, timeoutMs, onText, answers };
    this.inFlight.add(outgoing.id);
    try {
      await this.use((transport) => transport.send(outgoing, options));
    } catch (error) {
      this.gaveUp = true;
      throw error;
    } finally {
      this.inFlight.delete(outgoing.id);
    }
    this.remember(posted, "initialize");
    if (posted.message.method === "server/discover") {
      this.banner ??= this.stray;
      this.stray ??= this.banner;
    }
    // It travels in a header, and those of a stream have gone.
    if (!streamed) [reply.stray, this.stray] = [this.stray, undefined];
    return reply;
  }

  /** Ends every process or stream of this link, for good. */
  async close(): Promise<void> {
    this.closed = true;
    await Promise.all([...this.started].map((transport) => this.stop(transport)));
  }

  private async use(work: (transport: ChannelTransport) => Promise<Exchange>): Promise<void> {
    const starting = this.transport ??= this.start();
    let transport: ChannelTransport | undefined;
    try {
      const exchange = await work(transport = await starting);
      const { http } = exchange;
      this.stray ??= strayOutputIn(exchange);
      if (http) throw new Failure("failed", `The server refused the message: HTTP ${http.status}.`);
    } catch (error) {
      // A death is reported before anything starts anew, so that it never goes unseen.
      if ((transport?.ended ?? true) && this.transport === starting) {
        this.transport = undefined;
        if (transport) this.stop(transport);
      }
      throw error;
    } finally {
      this.lastUsed = Date.now();
    }
  }

  private async start(): Promise<ChannelTransport> {
    if (this.closed) throw new NoAnswer("closed", "The session has ended.");
    const transport = this.dial();
    this.banner = undefined;
    this.started.add(transport);
    try {
      for (const { text, message } of this.opening.values()) {
        await transport.send({ body: text, id: isRequest(message) ? message.id : undefined });
      }
      return transport;
    } catch (error) {
      await this.stop(transport);
      throw error;
    }
  }

  private async stop(transport: ChannelTransport): Promise<void> {
    await transport.close();
    this.started.delete(transport);
  }

  private remember(posted: Posted, method: string): void {
    if (posted.message.method === method && this.keepsSession) this.opening.set(method, posted);
  }

  /** Whether the client declared the capability, such as `sampling`, that a method belongs to. */
  private clientOffers(method: string): boolean {
    const { capabilities } = asObject(this.opening.get("initialize")?.message.params);
    return Object.hasOwn(asObject(capabilities), method.split("/")[0]!);
  }
}
