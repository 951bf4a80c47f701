import { type Exchange, refusesCredentials } from "../protocol/exchange.ts";
import { carriesMessage, SseParser } from "../protocol/sse.ts";
import { headOf, isEventStream, readBody, TextReader } from "./bodies.ts";
import type { Channel, ChannelListener } from "./channel.ts";
import { discard, type Endpoint } from "./endpoint.ts";
import { isMessage, objectIn } from "./messages.ts";
import { withinOrigin } from "./redirects.ts";
import { NoAnswer } from "./transport.ts";

/** How long an open stream may take to name its endpoint. */
const ENDPOINT_MS = 5_000;

/** The URL does not serve the HTTP+SSE transport. */
export class NotSse extends NoAnswer {
  constructor(shownUrl: string, cause: string) {
    super("unreachable", `${shownUrl} opened no HTTP+SSE connection: ${cause}.`);
  }
}

/** The HTTP+SSE transport of 2024-11-05: messages go by POST, and come on one long stream. */
export class SseChannel implements Channel {
  output: TextReader | undefined;
  private readonly closing = new AbortController();
  private readonly postUrl = Promise.withResolvers<string>();
  private readonly listening: Promise<void>;

  constructor(private readonly endpoint: Endpoint, private readonly listener: ChannelListener) {
    // The listener hears of a failure even when nothing was written.
    this.postUrl.promise.catch(() => {});
    this.listening = this.listen().catch((error) => {
      const failure = endpoint.explain(error, this.closing.signal);
      this.postUrl.reject(failure);
      listener.ended(failure);
    });
  }

  async write(body: string): Promise<Exchange | void> {
    const url = await this.postUrl.promise;
    const { signal } = this.closing;
    try {
      // A channel is not told which messages may write.
      const request = { method: "POST", url, headers: {}, body, signal, atMostOnce: true };
      const response = await this.endpoint.request(request, { "Content-Type": "application/json" });
      const text = await readBody(response);
      const { status } = response;
      if (response.ok) return;
      if (refusesCredentials(status) || status === 429) {
        return { http: headOf(response), messages: [], noise: text ? [text] : [] };
      }
      if (isMessage(objectIn(text))) return this.listener.received(text);
      throw new NoAnswer("closed", `${this.endpoint.shownUrl} refused a message: HTTP ${status}.`);
    } catch (error) {
      throw this.endpoint.explain(error, signal);
    }
  }

  close(): Promise<void> {
    this.closing.abort(new NoAnswer("closed", "The connection was closed."));
    return this.listening;
  }

  private async listen(): Promise<never> {
    const reader = this.output = await this.openStream();
    // Once its response is collected as garbage, an aborted fetch no longer ends a waiting read.
    this.closing.signal.onabort = (): void => reader.cancel();
    const parser = new SseParser();
    const timer = setTimeout(() => reader.cancel(), ENDPOINT_MS);
    let named = false;
    try {
      for (let piece; (piece = await reader.read()) !== undefined;) {
        for (const event of parser.push(piece)) {
          if (carriesMessage(event)) this.listener.received(event.data);
          if (event.type !== "endpoint" || named) continue;
          this.postUrl.resolve(withinOrigin(event.data, this.endpoint, "message endpoint").href);
          clearTimeout(timer);
          named = true;
        }
      }
    } finally {
      clearTimeout(timer);
      reader.cancel();
    }
    const { shownUrl } = this.endpoint;
    if (!named) throw new NotSse(shownUrl, "its stream named no endpoint");
    throw new NoAnswer("closed", `${shownUrl} closed its event stream.`, "Look at its log.");
  }

  private async openStream(): Promise<TextReader> {
    const response = await this.endpoint.request(
      { method: "GET", headers: {}, signal: this.closing.signal },
      { Accept: "text/event-stream" },
    );
    if (response.ok && isEventStream(response)) return new TextReader(response.body);
    discard(response);
    const { status } = response;
    this.endpoint.checkCredentials(status);
    throw new NotSse(this.endpoint.shownUrl, `GET gave HTTP ${status} and no event stream`);
  }
}
