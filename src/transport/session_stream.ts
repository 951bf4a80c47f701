import { asObject, canonical, type Json } from "../common/json.ts";
import { HEADER } from "../protocol/era.ts";
import type { Exchange, Outgoing } from "../protocol/exchange.ts";
import { isRequest } from "../protocol/jsonrpc.ts";
import { NOTIFICATION } from "../protocol/notifications.ts";
import type { Endpoint } from "./endpoint.ts";
import { nameOf } from "./messages.ts";
import { StandingStream } from "./standing_stream.ts";

const MOST_REMEMBERED = 1_000;

/** Keeps one GET stream open for the latest session, and knows what also came on other streams. */
export class SessionStream {
  private standing: { session: string; stream: StandingStream } | undefined;
  private readonly elsewhere = new Set<string>();

  /** `heard` takes the data of each event, with the headers of its session. */
  constructor(
    private readonly endpoint: Endpoint,
    private readonly heard: (text: string, headers: Record<string, string>) => Promise<void>,
  ) {}

  /** Opens the stream with the message that completes a session. A call waits until the server has it. */
  async listen(outgoing: Outgoing): Promise<void> {
    const { [HEADER.session]: session, [HEADER.version]: version = "" } = outgoing.headers ?? {};
    const method = nameOf(outgoing);
    if (session && method === "notifications/initialized" && session !== this.standing?.session) {
      this.close();
      const headers = { [HEADER.session]: session, [HEADER.version]: version };
      const stream = new StandingStream(
        this.endpoint,
        headers,
        (text) => this.heard(text, headers),
      );
      this.standing = { session, stream };
      this.elsewhere.clear();
    }
    if (/\/(?:call|get|read)$/.test(method)) await this.standing?.stream.ready;
  }

  /** Takes a message of a call's stream. Two logs may rightly be alike, so they do not count. */
  note(message: Json | undefined): void {
    const isUnique = isRequest(message) || asObject(message).method === NOTIFICATION.progress;
    if (isUnique && this.elsewhere.size < MOST_REMEMBERED) this.elsewhere.add(canonical(message));
  }

  /** What the session's stream has brought, or else what a new GET with these headers brings. */
  async lookAt(headers: Record<string, string>): Promise<Exchange> {
    const { standing } = this;
    if (!standing || standing.session !== headers[HEADER.session] || headers["Last-Event-ID"]) {
      return await new StandingStream(this.endpoint, headers, () => Promise.resolve()).glance();
    }
    await standing.stream.ready;
    const { exchange } = standing.stream;
    const twice = exchange.messages.find((it) => this.elsewhere.has(canonical(it)));
    return {
      ...exchange,
      broadcast: twice === undefined ? undefined : String(asObject(twice).method),
    };
  }

  /** Hangs up. */
  async close(): Promise<void> {
    await this.standing?.stream.close();
  }
}
