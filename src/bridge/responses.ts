import type { Json } from "../common/json.ts";
import type { Caller } from "./link.ts";

/** What a client gets in the end: a reply from the server, or an error of the bridge. */
export interface Answer {
  status: number;
  text?: string;
  headers?: Record<string, string>;
}

/** An answer of the bridge itself. It says so, lest it be taken for the server's. */
export function refusal(status: number, code: number, words: string, id?: Json): Answer {
  const error = { code, message: `mcp2postman bridge: ${words}` };
  return { status, text: JSON.stringify({ jsonrpc: "2.0", id: id ?? null, error }) };
}

/**
 * The response to one request: plain JSON, unless the server says something before its reply.
 * Then it is an event stream, which the reply ends.
 */
export function respond(
  request: Request,
  signal: AbortSignal,
  work: (caller: Caller) => Promise<Answer>,
): Promise<Response> {
  const response = Promise.withResolvers<Response>();
  let events: EventStream | undefined;
  const onEarlier = (text: string): void => {
    if (!events) response.resolve((events = new EventStream()).response);
    events.send(text);
  };
  const streams = request.headers.get("accept")?.includes("text/event-stream");
  work({ signal, onEarlier: streams ? onEarlier : undefined }).then(({ status, text, headers }) => {
    if (events) return events.end(text ?? "");
    const type = text === undefined ? undefined : { "Content-Type": "application/json" };
    response.resolve(new Response(text, { status, headers: { ...type, ...headers } }));
  }, response.reject);
  return response.promise;
}

class EventStream {
  readonly response: Response;
  private readonly encoder = new TextEncoder();
  /** Gone once the client has hung up. */
  private controller: ReadableStreamDefaultController<Uint8Array> | undefined;
  private unsent = "";

  constructor() {
    const body = new ReadableStream<Uint8Array>({
      start: (controller): void => void (this.controller = controller),
      cancel: (): void => void (this.controller = undefined),
    });
    const headers = { "Content-Type": "text/event-stream", "Cache-Control": "no-cache" };
    this.response = new Response(body, { headers });
  }

  send(text: string): void {
    const data = text.replace(/\r\n?|\n/g, "\ndata: ");
    // A chunk for each event of a flood would cost many times its text.
    if (this.unsent === "") queueMicrotask(() => this.flush());
    this.unsent += `event: message\ndata: ${data}\n\n`;
  }

  end(text: string): void {
    // A subscription may end without a reply.
    if (text !== "") this.send(text);
    this.flush();
    this.controller?.close();
  }

  private flush(): void {
    if (this.unsent !== "") this.controller?.enqueue(this.encoder.encode(this.unsent));
    this.unsent = "";
  }
}
