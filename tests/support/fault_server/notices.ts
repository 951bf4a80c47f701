/** The words for servers that declare more than the correct one, and send more than replies. */
import { asObject, type Json, type JsonObject } from "../../../src/common/json.ts";
import type { Around, Call, Reply } from "./server.ts";
import { change, edit, event, refusal, succeed, success, type When } from "./twists.ts";

const STREAM = { "Content-Type": "text/event-stream" };

/** The opening request of either era. */
export const opening: When = (call, reply) =>
  success("initialize")(call, reply) || success("server/discover")(call, reply);

/** Declares these capabilities too. */
export function declares(capabilities: JsonObject): Around {
  const edits = Object.entries(capabilities).map((
    [name, it],
  ) => [`result.capabilities.${name}`, it]);
  return edit(opening, Object.fromEntries(edits));
}

/** A method that the correct server lacks. */
export const lacking = (method: string): When => refusal(`Method not found: ${method}`);

/** Declares logging, and takes a level. */
export const LOGS = [declares({ logging: {} }), succeed(lacking("logging/setLevel"), {})];

/** A notification. */
export function notice(method: string, params: JsonObject = {}): JsonObject {
  return { jsonrpc: "2.0", method: `notifications/${method}`, params };
}

/** Progress for the token of a call. */
export function progress({ params }: Call, ...values: number[]): JsonObject[] {
  const { progressToken } = asObject(params._meta);
  if (progressToken === undefined) return [];
  return values.map((progress) => notice("progress", { progressToken, progress }));
}

/** A log message, if the era and the call allow one. */
export function log({ era, params }: Call, members: JsonObject = {}): JsonObject[] {
  const asked = era === "legacy" || asObject(params._meta)["io.modelcontextprotocol/logLevel"];
  return asked ? [notice("message", { level: "info", data: "Working.", ...members })] : [];
}

/** Sends the chosen replies in a stream, with other messages before and after them. */
export function among(
  when: When,
  earlier: (call: Call) => Json[],
  later = (_: Call): Json[] => [],
): Around {
  return change(when, ({ body }, call) => ({
    body: [...earlier(call), asObject(body), ...later(call)].map(event).join(""),
    headers: new Headers(STREAM),
  }));
}

/** A stream that starts with this text and stays open. `write` adds to it. */
export function openStream(text = ""): Reply & { write(text: string): void } {
  let controller: ReadableStreamDefaultController | undefined;
  const write = (more: string) => controller?.enqueue(new TextEncoder().encode(more));
  const body = new ReadableStream({
    start: (it) => void (controller = it),
    cancel: () => controller = undefined,
  });
  write(`: open\n\n${text}`);
  return { status: 200, headers: new Headers(STREAM), body, write };
}

/** A stream of these messages that ends. */
export function closedStream(messages: Json[]): Reply {
  return { status: 200, headers: new Headers(STREAM), body: messages.map(event).join("") };
}

/** Takes the client's responses, which the correct server refuses since it never asks. */
export const takesResponses: Around = ({ message }, next) =>
  "result" in message || "error" in message
    ? { status: 202, headers: new Headers(), body: null }
    : next();
