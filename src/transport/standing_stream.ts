import { SseParser } from "../protocol/sse.ts";
import { LIMITS } from "../common/limits.ts";
import { isEventStream, TextReader } from "./bodies.ts";
import { discard, type Endpoint } from "./endpoint.ts";
import { pause, within } from "./waiting.ts";

/** Some servers send the head of a stream only with its first event. */
const OPENING_MS = 200;
const REOPEN_MS = 1_000;

/** The GET stream of a legacy session, on which the official SDKs send most of their requests. */
export class StandingStream {
  /** Settles once the server has had the time to take the stream. */
  readonly ready: Promise<unknown>;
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
      this.opened.resolve();
      if (!response.ok || !isEventStream(response)) return discard(response);
      const parser = new SseParser();
      const reader = this.reader = new TextReader(response.body, LIMITS.messageBytes);
      for (let piece; (piece = await reader.read()) !== undefined;) {
        for (const { data } of parser.push(piece)) await this.heard(data);
      }
      await pause(Math.max(parser.retryMs ?? 0, REOPEN_MS), signal);
    }
  }
}
