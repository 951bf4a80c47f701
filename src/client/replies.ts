import { Failure } from "../common/failure.ts";
import { asObject, asString, isObject, type JsonObject } from "../common/json.ts";
import { oneLine, show } from "../common/text.ts";
import { type Exchange, mediaTypeOf, replyIn } from "../protocol/exchange.ts";
import type { RequestId } from "../protocol/jsonrpc.ts";
import { isMessage } from "../transport/messages.ts";

const LONGEST_SHOWN = 2_000;

/** The server answered with a JSON-RPC error. */
export class RpcError extends Failure {
  /** `status` is that of the HTTP answer, if there was one. */
  constructor(method: string, readonly error: JsonObject, readonly status?: number) {
    const words = quote(asString(error.message) ?? show(error));
    super("failed", `The server refused ${method} with error ${show(error.code)}: ${words}`);
  }
}

/** The server answered, but with neither a result nor a JSON-RPC error. */
export class NoReply extends Failure {
  constructor(message: string, hint?: string, readonly status?: number) {
    super("failed", message, hint);
  }
}

/** The result of a request. Throws the Failure that explains any other answer. */
export function resultIn(
  exchange: Exchange,
  request: { id: RequestId; method: string },
  server: string,
): JsonObject {
  const { id, method } = request;
  const status = exchange.http?.status;
  const reply = replyIn(exchange, id);
  if (!isMessage(reply)) throw noReply(exchange, method, server);
  if ((reply.error ?? null) !== null) {
    const error = isObject(reply.error) ? reply.error : { message: reply.error };
    throw new RpcError(method, error, status);
  }
  if (status !== undefined && status >= 300) throw noReply(exchange, method, server);
  if (isObject(reply.result)) return reply.result;
  const message = `The reply to ${method} has no result object: ${quote(show(reply))}`;
  throw new NoReply(message, undefined, status);
}

function noReply(exchange: Exchange, method: string, server: string): NoReply {
  const status = exchange.http?.status;
  const what = isWebPage(exchange) ? "a web page instead of MCP" : "no JSON-RPC reply";
  const words = wordsIn(exchange);
  if (status === undefined) return new NoReply(`The reply to ${method} is not JSON: ${words}`);
  const message = `${server} answered ${method} with HTTP ${status} and ${what}`;
  return new NoReply(words ? `${message}: ${words}` : `${message}.`, hintFor(status), status);
}

function hintFor(status: number): string {
  if (status === 407) return "Put the proxy's user and password in HTTP_PROXY or HTTPS_PROXY.";
  if (status === 429) return "The server limits the rate of requests. Try again later.";
  if (status >= 500) return "Look at the log of the server, and of any proxy before it.";
  return "Check that the URL is the MCP endpoint itself; its path is often /mcp or /sse.";
}

function isWebPage(exchange: Exchange): boolean {
  return mediaTypeOf(exchange) === "text/html" ||
    /^\s*<(?:!doctype html|html)/i.test(exchange.noise[0] ?? "");
}

/** What the body of a refusal says. */
export function wordsIn(exchange: Exchange): string {
  if (isWebPage(exchange) || mediaTypeOf(exchange) === "text/event-stream") return "";
  const [body] = exchange.messages;
  const message = asString(asObject(asObject(body).error).message);
  return quote(message ?? (body === undefined ? exchange.noise.at(-1) ?? "" : show(body)));
}

/** Server text for a message. A long one is cut between words, so that no secret is halved. */
export function quote(text: string): string {
  if (text.length <= LONGEST_SHOWN) return oneLine(text.trim());
  const head = text.slice(0, LONGEST_SHOWN);
  return `${oneLine(head.slice(0, Math.max(head.lastIndexOf(" "), head.lastIndexOf('"'), 0)))}…`;
}
