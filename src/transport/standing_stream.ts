import type { Exchange } from "../protocol/exchange.ts";
import { SseParser } from "../protocol/sse.ts";
import { LIMITS } from "../common/limits.ts";
import { headOf, isEventStream, TextReader } from "./bodies.ts";
import { discard, type Endpoint } from "./endpoint.ts";
import { objectIn } from "./messages.ts";
import { pause, within } from "./waiting.ts";

/** Some servers send the head of a stream only with its first event. */
const OPENING_MS = 200;
const REOPEN_MS = 1_000;
/** How long a stream that was opened only to be looked at gets to bring something. */
const GLANCE_MS = 100;
const KEPT = 1_000;

/** The GET stream of a legacy session, on which the official SDKs send most of their requests. */
export class StandingStream {
  /** Settles once the server has had the time to take the stream. */
  readonly ready: Promise<unknown>;
  /** The head of the first answer, and the first messages. */
  readonly exchange: Exchange & { eventIds: string[] } = { messages: [], noise: [], eventIds: [] };
  private readonly drained = Promise.withResolvers<void>();
  private readonly closing = new AbortController();
  private readonly opened = Promise.withResolvers<void>();
  private readonly ended: Promise<void>;
  private reader: TextReader | undefined;

  /** `headers` name the session. `heard` takes the data of each event. */
  constructor(
    private readonly endpoint: Endpoint,
    private readonly headers: Record<string, string>,
    private readonly heard: (text: string) => Promise<void>,
  ) {
    // A server need not offer the stream, and a call is not failed for what goes wrong on it.
    this.ended = this.listen().catch(() => {}).finally(this.opened.resolve);
    this.ready = within(this.opened.promise, OPENING_MS);
  }

  /** Hangs up once the stream has ended or had a moment, and gives what it brought. */
  async glance(): Promise<Exchange> {
    await this.ready;
    await within(Promise.race([this.ended, this.drained.promise]), GLANCE_MS);
    await this.close();
    return this.exchange;
  }

  /** Hangs up. */
  close(): Promise<void> {
    this.closing.abort();
    this.reader?.cancel();
    return this.ended;
  }

  private async listen(): Promise<void> {
    const { signal } = this.closing;
    for (;;) {
      const response = await this.endpoint.request(
        { method: "GET", headers: this.headers, signal },
        { Accept: "text/event-stream" },
      );
      this.exchange.http ??= headOf(response);
      this.opened.resolve();
      if (!response.ok || !isEventStream(response)) return discard(response);
      const { messages, eventIds } = this.exchange;
      const parser = new SseParser(eventIds);
      const reader = this.reader = new TextReader(response.body, LIMITS.messageBytes);
      for (let piece; (piece = await reader.read()) !== undefined;) {
        for (const { data } of parser.push(piece)) {
          const message = messages.length < KEPT && objectIn(data);
          if (message) messages.push(message);
          await this.heard(data);
        }
      }
      this.drained.resolve();
      await pause(Math.max(parser.retryMs ?? 0, REOPEN_MS), signal);
    }
  }
}
