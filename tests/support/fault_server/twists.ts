/** The words in which faults and variations are written. */
import { asArray, asObject, type Json, type JsonObject } from "../../../src/common/json.ts";
import { edited, type Edits } from "./edits.ts";
import type { Around, Call, Reply } from "./server.ts";

/** Picks exchanges, by the request and by what the correct server answers. */
export type When = (call: Call, reply: Reply) => boolean;

/** The result in a reply; empty when it has none. */
const resultIn = (reply: Reply) => asObject(asObject(reply.body).result);

/** The error in a reply; empty when it has none. */
const errorIn = (reply: Reply) => asObject(asObject(reply.body).error);

/** A successful answer to a method, or to that method for one name or URI. */
export function success(method: string, name?: string): When {
  return ({ message, params }, reply) =>
    message.method === method && "result" in asObject(reply.body) && !resultIn(reply).isError &&
    (name === undefined || String(params.name ?? params.uri).startsWith(name));
}

/** An error whose message starts with these words. */
export function refusal(words: string): When {
  return (_, reply) => String(errorIn(reply).message).startsWith(words);
}

/** A tool's rejection of its arguments. */
export const badArguments: When = (_, reply) => resultIn(reply).isError === true;

/** A page of the tools after the first. */
export const laterPage: When = (call, reply) =>
  success("tools/list")(call, reply) && "cursor" in call.params;

/** Any exchange that has a JSON-RPC answer with status 200. */
export const anyAnswer: When = (_, reply) => reply.status === 200 && reply.body !== null;

/** Replaces parts of the chosen replies. */
export function change(when: When, how: (reply: Reply, call: Call) => Partial<Reply>): Around {
  return async (call, next) => {
    const reply = await next();
    return when(call, reply) ? { ...reply, ...how(reply, call) } : reply;
  };
}

/** Edits the JSON-RPC message of the chosen replies. */
export function edit(when: When, edits: Edits): Around {
  return change(when, (reply) => ({ body: edited(asObject(reply.body), edits) }));
}

/** Gives the chosen replies another HTTP status. */
export function status(when: When, status: number): Around {
  return change(when, () => ({ status }));
}

/** Sends this text in place of the chosen replies. */
export function raw(when: When, status: number, type: string, body: string | null): Around {
  return change(when, () => ({ status, body, headers: new Headers({ "Content-Type": type }) }));
}

/** Sets a header of the chosen replies. */
export function header(when: When, name: string, value: string): Around {
  return change(when, ({ headers }) => ({ headers: withHeader(headers, name, value) }));
}

/** Answers with this result instead, completed with what the era asks of every result. */
export function succeed(when: When, result: JsonObject): Around {
  return change(when, (_, { era, message }) => {
    const modern = era === "modern" && { resultType: "complete", ttlMs: 0, cacheScope: "private" };
    return json(200, { id: message.id ?? null, result: { ...modern, ...result } });
  });
}

/** Answers with this error instead. Without a message, it keeps the correct server's words. */
export function refuse(when: When, code: number, status = 200, message?: string): Around {
  return change(when, (reply, call) => {
    const words = message ?? errorIn(reply).message ??
      asObject(asArray(resultIn(reply).content)[0]).text;
    return json(status, { id: call.message.id ?? null, error: { code, message: words } });
  });
}

/** Sends the chosen replies as an event stream. */
export function stream(when: When, frame: (message: string) => string): Around {
  return change(when, ({ body, headers }) => ({
    body: frame(JSON.stringify(body)),
    headers: withHeader(headers, "Content-Type", "text/event-stream"),
  }));
}

/** One event of a stream. */
export function event(data: Json): string {
  return `data: ${typeof data === "string" ? data : JSON.stringify(data)}\n\n`;
}

/** Changes each request before the correct server sees it. */
export function before(how: (call: Call) => void): Around {
  return (call, next) => {
    how(call);
    return next();
  };
}

/** Answers DELETE with this status, and keeps the session. */
export function ignoreDelete(status: number): Around {
  return (call, next) =>
    call.httpMethod === "DELETE" ? { status, headers: new Headers(), body: null } : next();
}

/** Serves a request that names no session as if it named the last one. */
export const assumeSession: Around = before(({ headers, lastSession }) => {
  if (!headers.get("Mcp-Session-Id")) headers.set("Mcp-Session-Id", lastSession);
});

/** Serves every listing one entry at a time. `cursorOf` names each page after the first. */
export function paginate(cursorOf = (page: number) => `page ${page}`): Around {
  return async (call, next) => {
    if (!String(call.message.method).endsWith("/list")) return await next();
    const { cursor, ...params } = call.params;
    call.rewritten = { ...call.message, params };
    const reply = await next();
    const [field, entries] = Object.entries(resultIn(reply))
      .find((member): member is [string, Json[]] => Array.isArray(member[1])) ?? [];
    if (!entries) return reply;
    const page = Math.max(0, entries.findIndex((_, at) => at > 0 && cursorOf(at) === cursor));
    const more = page + 1 < entries.length && { "result.nextCursor": cursorOf(page + 1) };
    const edits = { [`result.${field}`]: entries.slice(page, page + 1), ...more };
    return { ...reply, body: edited(asObject(reply.body), edits) };
  };
}

function json(status: number, members: JsonObject): Reply {
  const headers = new Headers({ "Content-Type": "application/json" });
  return { status, headers, body: { jsonrpc: "2.0", ...members } };
}

function withHeader(headers: Headers, name: string, value: string): Headers {
  const copy = new Headers(headers);
  copy.set(name, value);
  return copy;
}
