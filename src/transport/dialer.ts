import type { Target } from "../target/target.ts";
import type { OpenChannel } from "./channel.ts";
import { ChannelTransport } from "./channel_transport.ts";
import { Endpoint } from "./endpoint.ts";
import { HttpTransport } from "./http.ts";
import { SseChannel } from "./sse_channel.ts";
import { StdioChannel } from "./stdio_channel.ts";
import type { Transport, TransportContext, TransportKind } from "./transport.ts";

/** Makes new connections to one target. Those over HTTP share the URL that redirects led to. */
export class Dialer {
  private readonly openChannel: OpenChannel;
  /** Absent for a stdio target. */
  readonly endpoint: Endpoint | undefined;

  constructor(readonly target: Target, readonly context: TransportContext) {
    if (target.kind === "stdio") {
      this.openChannel = (listener) => new StdioChannel(target, context, listener);
    } else {
      const endpoint = this.endpoint = new Endpoint(target, context);
      this.openChannel = (listener) => new SseChannel(endpoint, listener);
    }
  }

  /** A connection that opens with its first message. */
  transport(kind: TransportKind): Transport {
    return kind === "http" ? new HttpTransport(this.endpoint!) : this.channelTransport();
  }

  /** The same over a channel: a process for a stdio target, and HTTP+SSE for a URL. */
  channelTransport(): ChannelTransport {
    const settings = { timeoutMs: this.target.timeoutMs, context: this.context };
    return new ChannelTransport(this.endpoint ? "sse" : "stdio", this.openChannel, settings);
  }
}
