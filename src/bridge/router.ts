import { Failure, messageOf } from "../common/failure.ts";
import { asObject, isObject, type Json, parseJson } from "../common/json.ts";
import { MESSAGE_LIMIT } from "../common/limits.ts";
import { HEADER } from "../protocol/era.ts";
import { STRAY_HEADER } from "../protocol/exchange.ts";
import { ERROR, isRequest } from "../protocol/jsonrpc.ts";
import { VERSIONS } from "../protocol/versions.ts";
import { readBody } from "../transport/bodies.ts";
import type { ChannelTransport } from "../transport/channel_transport.ts";
import { NoAnswer } from "../transport/transport.ts";
import {
  foreignHeader,
  isModern,
  mismatchedHeader,
  modernStatus,
  passesForLegacy,
} from "./http_rules.ts";
import { type Caller, Link, type Posted, type Reply } from "./link.ts";
import { type Answer, refusal } from "./responses.ts";
import { type SessionLimits, Sessions } from "./sessions.ts";

/** The one path that the bridge serves. */
export const BRIDGE_PATH = "/mcp";

const MOST_REQUESTS = 256;
const LONGEST_HEADER = 500;

/** What a bridge stands on. */
export interface RouterSettings {
  /** A new connection to the server. */
  dial(): ChannelTransport;
  /** Hears what the server did wrong, and returns the words that a client may see. */
  report(problem: string): string;
  sessions: SessionLimits;
}

/** Takes each HTTP request to the process that it belongs to. */
export class Router {
  private readonly shared: Link;
  private readonly sessions: Sessions;
  private readonly versions = new Set<unknown>(VERSIONS);
  private requests = 0;

  constructor(private readonly settings: RouterSettings) {
    this.shared = new Link(settings.dial, false);
    this.sessions = new Sessions(settings.sessions);
  }

  /** Never throws: whatever goes wrong is an answer. */
  async answer(request: Request, caller: Caller): Promise<Answer> {
    const { headers, method } = request;
    const foreign = foreignHeader(headers);
    if (foreign) return invalid(403, `the ${foreign} header does not name the bridge itself.`);
    if (URL.parse(request.url)?.pathname !== BRIDGE_PATH) {
      return invalid(404, `the endpoint is ${BRIDGE_PATH}.`);
    }
    if (method === "DELETE" && headers.has(HEADER.session)) {
      return this.inSession(headers, undefined, (_, id) => {
        this.sessions.end(id);
        return { status: 200 };
      });
    }
    if (method !== "POST") {
      return { ...invalid(405, "messages go by POST."), headers: { Allow: "POST, DELETE" } };
    }
    if (this.requests >= MOST_REQUESTS) {
      return invalid(503, `more requests are open than the limit of ${MOST_REQUESTS}.`);
    }
    this.requests++;
    try {
      const posted = await readPosted(request);
      return "status" in posted ? posted : await this.post(posted, headers, caller);
    } finally {
      this.requests--;
    }
  }

  /** Ends every process that was started. */
  async close(): Promise<void> {
    await Promise.all([this.shared.close(), this.sessions.close()]);
  }

  private async post(posted: Posted, headers: Headers, caller: Caller): Promise<Answer> {
    const { message } = posted;
    const id = isRequest(message) ? message.id : undefined;
    try {
      if (isModern(message, headers)) return await this.postModern(posted, headers, caller);
      if (message.method === "initialize" && id !== undefined) {
        return await this.openSession(posted, id, caller);
      }
      return await this.inSession(headers, id, (link) => this.relay(link, posted, caller));
    } catch (error) {
      const hungUp = error instanceof Failure && error.kind === "cancelled";
      const words = hungUp ? error.message : this.settings.report(messageOf(error));
      const late = error instanceof NoAnswer && error.reason === "timeout";
      return refusal(late ? 504 : 502, ERROR.internal, words, id);
    }
  }

  private async postModern(posted: Posted, headers: Headers, caller: Caller): Promise<Answer> {
    const { message } = posted;
    if (!isRequest(message)) return this.relay(this.shared, posted, caller);
    const name = mismatchedHeader(message, headers);
    if (name) {
      const words = `the ${name} header is missing, or differs from the body.`;
      return refusal(400, ERROR.headerMismatch, words, message.id);
    }
    if (passesForLegacy(message)) {
      return refusal(400, ERROR.invalidParams, "_meta names no protocol version.", message.id);
    }
    const reply = await this.shared.ask(posted, message.id, caller);
    return this.handOn(reply, modernStatus(message, reply.message));
  }

  private async openSession(posted: Posted, id: string | number, caller: Caller): Promise<Answer> {
    const link = new Link(this.settings.dial, true);
    const session = this.sessions.add(link);
    if (!session) return invalid(503, "every session is busy, and no more may be opened.", id);
    let opened = false;
    try {
      // No stream: the session's header depends on the reply.
      const reply = await link.ask(posted, id, { signal: caller.signal });
      const { message } = reply;
      opened = message?.error === undefined;
      this.versions.add(asObject(message?.result).protocolVersion);
      return this.handOn(reply, 200, opened ? { [HEADER.session]: session } : {});
    } finally {
      if (!opened) this.sessions.end(session);
    }
  }

  private async relay(link: Link, posted: Posted, caller: Caller): Promise<Answer> {
    if (isRequest(posted.message)) {
      return this.handOn(await link.ask(posted, posted.message.id, caller), 200);
    }
    await link.tell(posted);
    return { status: 202 };
  }

  /** A reply as an answer, with a header for stray output, which would otherwise go unseen. */
  private handOn({ text, stray }: Reply, status: number, headers: Answer["headers"] = {}): Answer {
    if (stray === undefined) return { status, text, headers };
    const words = this.settings.report(stray).slice(0, LONGEST_HEADER).replace(/[^ -~]/g, "?");
    return { status, text, headers: { ...headers, [STRAY_HEADER]: words } };
  }

  private inSession(
    headers: Headers,
    id: Json | undefined,
    work: (link: Link, session: string) => Answer | Promise<Answer>,
  ): Answer | Promise<Answer> {
    const session = headers.get(HEADER.session);
    if (!session) return invalid(400, `send initialize, and then its ${HEADER.session}.`, id);
    const link = this.sessions.get(session);
    if (!link) return invalid(404, "this session has ended; send initialize again.", id);
    const version = headers.get(HEADER.version);
    if (version !== null && !this.versions.has(version)) {
      return invalid(400, `the ${HEADER.version} header names no known version.`, id);
    }
    return work(link, session);
  }
}

/** A stdio server owes no reply to text that it cannot read, so the bridge answers that itself. */
async function readPosted(request: Request): Promise<Posted | Answer> {
  try {
    const text = await readBody(request);
    const message = parseJson(text);
    if (!isObject(message)) return invalid(400, "the body must be one JSON-RPC message.");
    const answers = "result" in message || "error" in message;
    const notifies = typeof message.method === "string" && !("id" in message);
    if (answers || notifies || isRequest(message)) return { text, message };
    return invalid(400, "the body is no request, notification or response.");
  } catch (error) {
    if (error instanceof NoAnswer) return invalid(413, `the body is larger than ${MESSAGE_LIMIT}.`);
    if (error instanceof Failure) return invalid(400, `${error.message}.`);
    return refusal(400, ERROR.parse, "the body is not JSON.");
  }
}

function invalid(status: number, words: string, id?: Json): Answer {
  return refusal(status, ERROR.invalidRequest, words, id);
}
