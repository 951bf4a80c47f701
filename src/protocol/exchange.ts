import type { Json, JsonObject } from "../common/json.ts";
import { isReply, type RequestId } from "./jsonrpc.ts";

/** One thing to send, exactly as given: tests send broken messages on purpose. */
export interface Outgoing {
  /** The JSON-RPC text. Empty for DELETE. */
  body: string;
  /** The id of the reply to wait for. Absent for a notification. */
  id?: RequestId;
  /** The protocol's headers. They are added to the content headers and to the user's own. */
  headers?: Record<string, string>;
  /** POST unless given. GET gives what the session's stream has brought, or resumes one. */
  httpMethod?: "DELETE" | "GET";
  /** Sends nothing, but finds the protected-resource metadata that this challenge leads to. */
  metadataFor?: string;
  /** Gives the request up: after a time, or after its first message and another request's reply. */
  hangUp?: { afterMs: number } | { after: Outgoing };
  /** Sends nothing, but closes the input of a stdio server and waits for its end. */
  closesInput?: boolean;
  /** Leaves out the user's `Authorization` header and token, and never tries to get one. */
  anonymous?: boolean;
  /** It calls a tool that may write, so it must not reach the server twice. */
  mayWrite?: boolean;
  /** What the user says to a form that this request leads to. */
  wish?: Wish;
  /** Forms that get the answer which they got before, whatever the wish. */
  replayed?: Ask[];
  /** Answers the server's own requests. Without it, all but a ping are refused. */
  respond?: Respond;
  /** The client has declared what a server may ask for, so over HTTP it keeps the GET stream open. */
  listens?: boolean;
  /** It is sent even after Ctrl+C, and its answer is waited for only briefly. */
  parting?: boolean;
  /** A direct run waits no longer than this, and silence says nothing about its connection. */
  patienceMs?: number;
  /** It goes on a second connection, which this names. A DELETE ends that. */
  apart?: object;
}

/** What a user says when the server asks back: an action, or the fields of a form. */
export type Wish = "accept" | "decline" | "cancel" | JsonObject;

/**
 * The `result` or `error` for a request of the server; none in an era without such responses. `own`
 * says that the request surely belongs to this message.
 */
export type Respond = (request: JsonObject, own: boolean) => JsonObject | undefined;

/** A request of the server, and what became of it. */
export interface Ask {
  request: JsonObject;
  /** The `result` or `error` that it got. */
  answer?: JsonObject;
  /** Its key among `inputRequests`. */
  key?: string;
  /** The HTTP status with which the server took the answer. */
  status?: number;
  /** It came on a stream that calls share, while this many were in flight. */
  among?: number;
  /** An earlier request of the session had its id. */
  reusesId?: boolean;
}

/** Everything that came back for one {@link Outgoing}. */
export interface Exchange {
  /** Streamable HTTP only. Header names are in lower case. */
  http?: { status: number; headers: Record<string, string> };
  /** Each JSON value received, in order: the reply, and whatever came before it. */
  messages: Json[];
  /** The server's own requests that came meanwhile, if this runner can answer them. */
  asks?: Ask[];
  /** The messages that came before this answer and belong to no request in flight. */
  outside?: Json[];
  /** The ids of the first events, if the answer is an event stream and the runner can resume it. */
  eventIds?: string[];
  /** On the GET stream: the method of a message that came on a call's stream too. */
  broadcast?: string;
  /** Some of the bytes were not UTF-8. */
  notUtf8?: boolean;
  /** The request was still open when we gave it up. */
  hungUp?: boolean;
  /** The text of the last reply as it came, for what parsing loses, such as a large integer. */
  replyText?: string;
  /** Text that was not a message: a body, the data of an event, or a line on stdout. */
  noise: string[];
  /** On stdio and HTTP+SSE: a reply to a notification, or to a request that had its reply. */
  unasked?: string;
  /** How long the answer took, where a runner has timed it. */
  ms?: number;
  /** Why no answer came: a timeout, a refused connection, a server that died. */
  broken?: string;
  /** The server hung up on a connection in use, and this is the answer to a second try. */
  dropped?: boolean;
  /** After `closesInput`: whether the process ended. */
  exited?: boolean;
  /** The kind of that silence. "unreachable": nothing was sent. "closed": it died or hung up. */
  silence?: "unreachable" | "timeout" | "closed";
  /** The server closed a stream that can be resumed, and this runner cannot resume it. */
  unresumed?: { hasRetry: boolean };
}

/** The media type of an HTTP answer, without parameters; empty when there is none. */
export function mediaTypeOf(exchange: Exchange): string {
  return (exchange.http?.headers["content-type"] ?? "").split(";")[0]!.trim().toLowerCase();
}

/** The reply with the given id, or else the last reply of any id, so that it can be judged. */
export function replyIn(exchange: Exchange, id: RequestId | undefined): JsonObject | undefined {
  const replies = exchange.messages.filter(isReply);
  return replies.find((reply) => reply.id === id) ?? replies[replies.length - 1];
}

/** The header on which the bridge hands on what {@link strayOutputIn} says. */
export const STRAY_HEADER = "x-mcp2postman-stray";

/** What came on a shared stream and belongs to no request, in a sentence. */
export function strayOutputIn(
  { http, noise: [line], unasked, notUtf8 }: Exchange,
): string | undefined {
  if (http) return http.headers[STRAY_HEADER];
  if (notUtf8) return "the server writes bytes that are not UTF-8";
  if (unasked) {
    return `the server answers a notification, or a request twice: ${withoutResult(unasked)}`;
  }
  return line &&
    `the server writes text that is not MCP to stdout; logs go to stderr: ${withoutResult(line)}`;
}

/** Text that may hold a reply, up to its result. A success may be secret, so it is never quoted. */
export function withoutResult(text: string): string {
  return text.replace(/("result"\s*:)[^]*/, "$1…");
}

/** Whether a status says that credentials are missing or not good enough. */
export function refusesCredentials(status: number | undefined): boolean {
  return status === 401 || status === 403;
}
