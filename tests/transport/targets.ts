/** Targets, contexts and small scripted servers for the tests of transports, client and bridge. */
import assert from "node:assert/strict";
import { connect } from "../../src/client/connect.ts";
import { Failure } from "../../src/common/failure.ts";
import type { HttpTarget, StdioTarget, Target } from "../../src/target/target.ts";
import { splitUrl } from "../../src/target/url.ts";
import { Dialer } from "../../src/transport/dialer.ts";
import type { TransportContext } from "../../src/transport/transport.ts";
import { projectPath } from "../support/cli.ts";
import { serve } from "../support/servers.ts";

const SETTINGS = { protocolVersion: "auto", timeoutMs: 60_000 };

export function httpTarget(url: string, more: Partial<HttpTarget> = {}): HttpTarget {
  const settings = { ...SETTINGS, headers: {}, insecure: false, oauth: {} };
  return { kind: "http", ...settings, ...splitUrl(url), ...more };
}

export function stdioTarget(argv: string[], more: Partial<StdioTarget> = {}): StdioTarget {
  const [command, ...args] = argv;
  const settings = { ...SETTINGS, env: {}, inheritEnv: false };
  return { kind: "stdio", ...settings, command, args, shownWords: [command], ...more };
}

/** The command of quirky_server.ts with the given quirks. */
export function quirky(...quirks: string[]) {
  const script = projectPath("tests/transport/quirky_server.ts");
  return [Deno.execPath(), "run", "--quiet", "--no-config", "-A", script, ...quirks];
}

export function context(more: Partial<TransportContext> = {}): TransportContext {
  return { signal: new AbortController().signal, debug() {}, ...more };
}

export function closing<T extends { close(): Promise<void> }>(thing: T) {
  return Object.assign(thing, { [Symbol.asyncDispose]: () => thing.close() });
}

export async function clientOf(target: Target, more: Partial<TransportContext> = {}) {
  return closing(await connect(target, context(more)));
}

export function transportOf(target: Target, more: Partial<TransportContext> = {}) {
  return closing(new Dialer(target, context(more)).transport(target.kind));
}

/** A legacy request, ready to send. */
export function outgoing(id, method = "ping", params = undefined) {
  return { id, body: JSON.stringify({ jsonrpc: "2.0", id, method, params }) };
}

export const reply = (id, result = {}) => ({ jsonrpc: "2.0", id, result });
export const refusal = (id, code, message = "no", data = undefined) => ({
  jsonrpc: "2.0",
  id,
  error: { code, message, data },
});
export const event = (message) => `data: ${JSON.stringify(message)}\n\n`;

/** An event stream that the test writes to. `cancelled` settles when the client hangs up. */
export function eventStream(...pieces: (string | Uint8Array)[]) {
  const cancelled = Promise.withResolvers<void>();
  let controller: ReadableStreamDefaultController;
  const body = new ReadableStream({
    start: (given) => void (controller = given),
    cancel: () => cancelled.resolve(),
  });
  const write = (piece) =>
    controller.enqueue(typeof piece === "string" ? new TextEncoder().encode(piece) : piece);
  pieces.forEach(write);
  const response = new Response(body, { headers: { "content-type": "text/event-stream" } });
  const end = () => (controller.close(), response);
  return { response, write, end, cancelled: cancelled.promise };
}

/**
 * An HTTP server that records what it is sent. What `script` returns is the answer, as JSON unless
 * it is a Response; where it returns nothing, the server is a plain legacy one.
 */
export function scripted(script: (message, request: Request) => unknown = () => {}) {
  const seen = [];
  let sessions = 0;
  const server = serve(async (request) => {
    const text = await request.text();
    const message = text ? JSON.parse(text) : {};
    const { method: verb, url } = request;
    seen.push({ ...message, verb, url, headers: Object.fromEntries(request.headers) });
    const answer = await script(message, request);
    if (answer !== undefined) return answer instanceof Response ? answer : Response.json(answer);
    if (verb === "GET") return new Response(null, { status: 405 });
    if (message.id === undefined || !message.method) return new Response(null, { status: 202 });
    if (message.method === "ping") return Response.json(reply(message.id));
    if (message.method !== "initialize") return Response.json(refusal(message.id, -32601));
    const headers = { "mcp-session-id": `s${++sessions}` };
    return Response.json(greeting(message), { headers });
  });
  const methods = () => seen.map((entry) => entry.method ?? entry.verb);
  return { ...server, seen, methods };
}

/** The reply to `initialize`. */
export function greeting({ id, params }, more = {}) {
  const capabilities = { tools: {}, resources: {}, prompts: {}, completions: {} };
  const serverInfo = { name: "scripted", version: "1" };
  return reply(id, { protocolVersion: params.protocolVersion, capabilities, serverInfo, ...more });
}

/** The Failure that a promise rejects with. */
export async function failureOf(promise: Promise<unknown>) {
  const error = await promise.then(() => assert.fail("it did not fail"), (error) => error);
  if (!(error instanceof Failure)) throw error;
  return error;
}

/** Waits until something has become true. */
export async function until(condition: () => unknown) {
  for (let tries = 0; !await condition(); tries++) {
    assert.ok(tries < 3_000, `never true: ${condition}`);
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
}

/** Waits until a process that the product started has ended. */
export function untilGone(pid: number) {
  return until(() => {
    try {
      Deno.kill(pid, 0);
      // An orphan stays a zombie where no init process reaps it.
      return Deno.build.os === "linux" && /\) Z /.test(Deno.readTextFileSync(`/proc/${pid}/stat`));
    } catch {
      return true;
    }
  });
}
