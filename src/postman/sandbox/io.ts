import { jsonIn } from "../../common/json.ts";
import { messagesIn } from "../../protocol/batch.ts";
import { type Exchange, mediaTypeOf, type Outgoing } from "../../protocol/exchange.ts";
import { isReply } from "../../protocol/jsonrpc.ts";
import { SseParser } from "../../protocol/sse.ts";
import type { PmResponse } from "./pm.ts";

/** An HTTP request of the script's own. */
export interface HttpCall {
  url: string;
  method: string;
  headers: Record<string, string>;
  body: string;
  /** It has none of the user's credentials. */
  anonymous?: boolean;
  /** It goes to the authorization server. */
  isForToken?: boolean;
  /** Its URL is not known to answer without a redirect. */
  mayRedirect?: boolean;
}

/**
 * Work that sends requests or waits a number of milliseconds. Promises will not do: a script ends
 * without them, and newman dies of one that is rejected.
 */
export type Io<T> = Generator<HttpCall | Overlapping | number, T, Exchange>;

/** Requests that are sent at once, and where their answers go. */
export interface Overlapping {
  calls: HttpCall[];
  answers: Exchange[];
}

/** A response that Postman has read to its end, as an exchange. */
export function exchangeOf(
  sent: Pick<Outgoing, "headers">,
  response: PmResponse | undefined,
  why = "no answer came",
): Exchange {
  const exchange = nothing();
  // Postman does not tell a test script why no answer came.
  if (!response?.code) return { ...exchange, broken: why, silence: "timeout" };
  const headers: Record<string, string> = {};
  for (const { key, value } of response.headers.all()) headers[key.toLowerCase()] = value;
  exchange.http = { status: response.code, headers };
  exchange.ms = response.responseTime;

  const text = response.text() ?? "";
  if (text.includes("\ufffd") && !isUtf8(response)) exchange.notUtf8 = true;
  if (mediaTypeOf(exchange) !== "text/event-stream") {
    receive(exchange, text.replace(/^\ufeff/, ""));
    return exchange;
  }
  const parser = new SseParser();
  const events = parser.push(text);
  for (const one of events.flatMap((event) => messagesIn(event, sent))) receive(exchange, one);
  // A stream resumes by a GET that may stay open, which Postman would wait on for ever.
  // A server that means it to be resumed primes it or says when; any other stream merely broke off.
  const hasRetry = parser.retryMs !== undefined;
  const resumable = parser.lastEventId !== "" && (hasRetry || events[0]?.data === "");
  if (resumable && !exchange.messages.some(isReply)) exchange.unresumed = { hasRetry };
  return exchange;
}

function isUtf8({ stream }: PmResponse): boolean {
  try {
    decodeURIComponent(stream?.toString("hex").replace(/../g, "%$&") ?? "");
    return true;
  } catch {
    return false;
  }
}

/** Files received text under messages or noise. */
function receive(exchange: Exchange, text: string): void {
  const message = jsonIn(text);
  if (isReply(message)) exchange.replyText = text;
  if (message !== undefined) exchange.messages.push(message);
  else if (text.trim() !== "") exchange.noise.push(text);
}

/** An exchange in which nothing came. */
export function nothing(): Exchange {
  return { messages: [], noise: [] };
}

/** A call as Postman takes it. */
export function requestOf({ url, method, headers, body }: HttpCall): object {
  const header = Object.entries(headers).map(([key, value]) => ({ key, value }));
  return {
    url,
    method,
    header,
    body: { mode: "raw", raw: body, options: { raw: { language: "text" } } },
  };
}
