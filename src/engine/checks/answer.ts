import { asObject, asString, isObject, type JsonObject } from "../../common/json.ts";
import { show } from "../../common/text.ts";
import type { Era } from "../../protocol/era.ts";
import {
  type Exchange,
  mediaTypeOf,
  refusesCredentials,
  replyIn,
  withoutResult,
} from "../../protocol/exchange.ts";
import { isRequest, type RequestId } from "../../protocol/jsonrpc.ts";
import { since } from "../../protocol/versions.ts";
import type { Round } from "../model/transcript.ts";
import { kindAndSize, textIn } from "../wording/describe.ts";
import { fail, type Finding, pass, skip, warn } from "../model/finding.ts";

/** An exchange, read as the answer to a request. With neither result nor error it is unusable. */
export interface Answer {
  /** What is right and wrong with the envelope. */
  findings: Finding[];
  result?: JsonObject;
  error?: JsonObject;
}

/** Judges the envelope of a round that must hold a JSON-RPC response. */
export function readAnswer({ sent: { id }, got: exchange }: Round, era: Era): Answer {
  const obstacle = obstacleIn(exchange);
  if (obstacle) return { findings: [obstacle] };
  const reply = replyIn(exchange, id);
  // Other JSON, such as a web framework's error page, is one fault and not one for each member.
  if (!reply || !["jsonrpc", "result", "error"].some((key) => key in reply)) {
    return { findings: [missingReply(exchange, era)] };
  }

  const findings = [...replyFaults(reply, id, era), ...carrierFaults(exchange, reply, era)];
  if (!findings.some((finding) => finding.verdict === "fail")) findings.push(pass("rpc.response"));
  if (reply.error !== undefined && reply.error !== null) {
    return { findings, error: asObject(reply.error) };
  }
  if (isObject(reply.result)) return { findings, result: reply.result };
  if (reply.result !== undefined) {
    const details = { expected: "an object", actual: kindAndSize(reply.result) };
    findings.push(fail("result.shape", "the result is not an object", details));
  }
  return { findings };
}

/**
 * Why an exchange says nothing about the request that it answers: no answer, a crash, refused
 * credentials or a rate limit. `expected` lists statuses that are the point of the case.
 */
export function obstacleIn(exchange: Exchange, expected: number[] = []): Finding | undefined {
  if (exchange.broken !== undefined) return fail("transport.answer", exchange.broken);
  const status = exchange.http?.status ?? 200;
  if (status < 300 || expected.includes(status)) return undefined;
  const details = { actual: `HTTP ${status}`, server: serverWords(exchange) };
  if (status >= 500) return fail("http.status", "the server failed", details);
  if (status === 429) return fail("http.status", "the server limits the rate of requests", details);
  if (status < 400) return fail("http.status", "the server redirects the request", details);
  if (!refusesCredentials(status)) return undefined;
  return fail("auth.accepted", "the server refused the credentials, or got none", details);
}

/** What the server said in an error, an `isError` result or a body that is no message. Never a success. */
export function serverWords(exchange: Exchange): string | undefined {
  const reply = replyIn(exchange, undefined);
  if (isObject(reply?.error)) {
    const { code, message, data } = reply.error;
    const words = `${show(code)} ${asString(message) ?? show(message)}`;
    return data === undefined ? words : `${words} ${show(data)}`;
  }
  if (reply && !("result" in reply)) return show(reply);
  if (!reply) return exchange.http && exchange.noise[0] && withoutResult(exchange.noise[0]);
  const result = asObject(reply.result);
  return result.isError === true ? textIn(result) || show(result) : undefined;
}

/** A short account of an exchange, for the "actual" of a finding. */
export function outcomeOf(exchange: Exchange): string {
  const reply = replyIn(exchange, undefined);
  const body = isObject(reply?.error)
    ? `error ${show(reply.error.code)}`
    : reply && "result" in reply
    ? "a result"
    : "no JSON-RPC response";
  return exchange.http ? `HTTP ${exchange.http.status} with ${body}` : body;
}

/** What is wrong with the `error` member of a response. */
export function errorFaults(error: JsonObject[string], era: Era): Finding[] {
  const { code, message } = asObject(error);
  if (typeof code !== "number" || !Number.isInteger(code) || typeof message !== "string") {
    const details = { expected: "an integer code and a string message", actual: show(error) };
    return [fail("rpc.error-shape", "the error is malformed", details)];
  }
  if (!era.forbidsErrorCode(code)) return [];
  const details = { actual: String(code), server: message };
  return [fail("rpc.error-code", `revision ${era.version} forbids this error code`, details)];
}

function missingReply(exchange: Exchange, era: Era): Finding {
  if (exchange.unresumed && era.resumesStreams) {
    const message = "the server closed its stream early, and only `mcp2postman test` can resume it";
    // Earlier revisions say that a server should not do so.
    if (!since(era.version, "2025-11-25")) return warn("rpc.response", message);
    if (!exchange.unresumed.hasRetry) {
      return warn("rpc.response", `${message}; it should send retry`);
    }
    return skip("rpc.response", "proves-nothing", message);
  }
  const body = exchange.noise[0] ??
    (exchange.messages.length ? show(exchange.messages) : undefined);
  return fail("rpc.response", "the answer holds no JSON-RPC response", {
    actual: outcomeOf(exchange),
    server: body && withoutResult(body),
  });
}

function replyFaults(reply: JsonObject, id: RequestId | undefined, era: Era): Finding[] {
  const faults: Finding[] = [];
  if (reply.jsonrpc !== "2.0") {
    const details = { expected: '"2.0"', actual: show(reply.jsonrpc) };
    faults.push(fail("rpc.version", "the response has the wrong jsonrpc member", details));
  }
  if (reply.id !== id) {
    const details = { expected: show(id), actual: show(reply.id) };
    faults.push(fail("rpc.id", "the response does not have the id of the request", details));
  }
  if (("result" in reply) === ("error" in reply)) {
    const details = { expected: "one of them", actual: "result" in reply ? "both" : "neither" };
    faults.push(fail("rpc.outcome", "the response must have a result or an error", details));
  } else if ("error" in reply) faults.push(...errorFaults(reply.error, era));
  return faults;
}

function carrierFaults(exchange: Exchange, reply: JsonObject, era: Era): Finding[] {
  const faults: Finding[] = [];
  const request = exchange.messages.find(isRequest);
  if (request && !era.serverMayAsk) {
    const details = { expected: "an input_required result", actual: request.method };
    faults.push(fail("rpc.server-request", "the server sent a request of its own", details));
  }
  if (!exchange.http) return faults;

  const { status } = exchange.http;
  if (status !== 200 && !("error" in reply)) {
    const details = { expected: "HTTP 200", actual: `HTTP ${status}` };
    faults.push(fail("http.status", "a result came with another status than 200", details));
  }
  const type = mediaTypeOf(exchange);
  if (type !== "application/json" && type !== "text/event-stream") {
    const details = { expected: "application/json or text/event-stream", actual: type || "none" };
    faults.push(fail("http.content-type", "the answer has the wrong content type", details));
  }
  if (exchange.noise.length > 0) {
    const details = { server: withoutResult(exchange.noise[0]!), once: "subject" } as const;
    faults.push(warn("http.sse-data", "an event holds text that is not a message", details));
  }
  return faults;
}
