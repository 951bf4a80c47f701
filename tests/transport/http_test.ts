import assert from "node:assert/strict";
import { Failure } from "../../src/common/failure.ts";
import { parseExactJson } from "../../src/common/exact_json.ts";
import {
  clientOf,
  event,
  eventStream,
  failureOf,
  httpTarget,
  outgoing,
  reply,
  scripted,
  transportOf,
  until,
} from "./targets.ts";

const LEGACY = { "MCP-Protocol-Version": "2025-11-25", "Mcp-Session-Id": "s" };
const MODERN = { "MCP-Protocol-Version": "2026-07-28" };
const progress = { jsonrpc: "2.0", method: "notifications/progress" };

function endless(type, text) {
  const block = new TextEncoder().encode(text.repeat(Math.ceil(2 ** 20 / text.length)));
  const body = new ReadableStream({ pull: (controller) => controller.enqueue(block) });
  return new Response(body, { headers: { "content-type": type } });
}

Deno.test("both Accept types are sent, on notifications too, and any status is an answer", async () => {
  await using server = scripted(() => new Response("teapot", { status: 418 }));
  await using transport = transportOf(httpTarget(server.url, { headers: { "X-Team": "core" } }));
  const exchange = await transport.send(outgoing(undefined, "notifications/initialized"));
  assert.deepEqual([exchange.http.status, exchange.noise], [418, ["teapot"]]);
  assert.equal(server.seen[0].headers.accept, "application/json, text/event-stream");
  assert.equal(server.seen[0].headers["x-team"], "core");
});

Deno.test("an awkward stream is read up to the reply, though it stays open", async () => {
  const text = ": hello\r\nid: 1\r\ndata:\r\n\r\n" + event(progress) +
    'data: {"jsonrpc":"2.0","id":1,\r\ndata: "result":{"text":"é\u2028😀","n":9007199254740993}}\r\n\r\n';
  const stream = eventStream(...[...new TextEncoder().encode(text)].map((it) => Uint8Array.of(it)));
  await using server = scripted(() => stream.response);
  await using transport = transportOf(httpTarget(server.url));
  const heard = [];
  const options = { parse: parseExactJson, onNotification: (it) => heard.push(it) };
  const { messages, noise } = await transport.send(outgoing(1), options);
  assert.equal(JSON.stringify(messages[1].result), '{"text":"é\u2028😀","n":9007199254740993}');
  assert.deepEqual([heard, noise], [[progress], []]);
  await stream.cancelled;
});

Deno.test("a reply with another id is passed over when the right one follows, and else is the answer", async () => {
  await using server = scripted(({ id }) =>
    eventStream(event(reply(99)), id === 1 ? event(reply(1)) : ":\n").response
  );
  await using transport = transportOf(httpTarget(server.url));
  assert.deepEqual((await transport.send(outgoing(1))).messages, [reply(99), reply(1)]);
  assert.deepEqual((await transport.send(outgoing(2))).messages, [reply(99)]);
});

Deno.test("requests from the server are answered or, if undeclared, refused in the call's session", async () => {
  const methods = ["ping", "elicitation/create", "sampling/createMessage", "roots/list"];
  const stream = eventStream(
    ...methods.map((method) => event({ jsonrpc: "2.0", id: method, method })),
  );
  await using server = scripted(({ id }) => {
    if (id === "roots/list") stream.write(event(reply(1)));
    if (id === 1) return stream.response;
  });
  await using transport = transportOf(httpTarget(server.url));
  await transport.send({ ...outgoing(1), headers: LEGACY });
  const answers = server.seen.slice(1);
  assert.deepEqual(answers.map(({ result, error }) => result ?? error.code), [
    {},
    -32601,
    -32601,
    -32601,
  ]);
  assert.ok(answers.every(({ headers }) => headers["mcp-session-id"] === "s"));
});

Deno.test("a legacy stream that closes early is resumed from its last event, a modern one is not", async () => {
  await using server = scripted((_, { method, headers }) => {
    if (method === "POST") return eventStream("id: a\nretry: 5\ndata:\n\n").end();
    return eventStream(headers.get("last-event-id") === "a" ? "id: b\ndata:\n\n" : event(reply(1)))
      .end();
  });
  await using transport = transportOf(httpTarget(server.url));
  assert.deepEqual((await transport.send({ ...outgoing(1), headers: LEGACY })).messages, [
    reply(1),
  ]);
  assert.deepEqual((await transport.send({ ...outgoing(1), headers: MODERN })).messages, []);
  assert.deepEqual(
    server.seen.map(({ verb, headers }) =>
      [verb, headers["last-event-id"], headers["mcp-session-id"]].join()
    ),
    ["POST,,s", "GET,a,s", "GET,b,s", "POST,,"],
  );
});

Deno.test("a timeout hangs up, and tells only a legacy server that the request is cancelled", async () => {
  await using server = scripted(({ method }) =>
    method === "slow" ? eventStream(":\n").response : undefined
  );
  for (const [id, headers] of [[1, MODERN], [2, LEGACY]]) {
    await using transport = transportOf(httpTarget(server.url, { timeoutMs: 50 }));
    const failure = await failureOf(transport.send({ ...outgoing(id, "slow"), headers }));
    assert.equal(failure.reason, "timeout");
    assert.match(failure.message, /did not answer slow within the timeout of 0.05 s/);
  }
  const cancelled = () => server.seen.filter(({ method }) => method === "notifications/cancelled");
  await until(() => cancelled().length > 0);
  assert.deepEqual(cancelled().map(({ params }) => params.requestId), [2]);
});

Deno.test("Ctrl+C ends the wait and closes the stream", async () => {
  const stream = eventStream(event(progress));
  await using server = scripted(() => stream.response);
  const interrupt = new AbortController();
  await using transport = transportOf(httpTarget(server.url), { signal: interrupt.signal });
  const sent = transport.send({ ...outgoing(1), headers: MODERN }, {
    onNotification: () => interrupt.abort(),
  });
  assert.equal((await failureOf(sent)).kind, "cancelled");
  await stream.cancelled;
});

Deno.test("an endless body, event or stream of comments, and deep nesting, are refused", async () => {
  const answers = [
    [() => endless("application/json", "x"), /64 MiB/],
    [() => endless("text/event-stream", "x"), /64 MiB/],
    [() => endless("text/event-stream", `:${"x".repeat(999)}\n`), /64 MiB/],
    [() => new Response("[".repeat(500) + "]".repeat(500)), /nested deeper/],
  ];
  await using server = scripted(({ id }) => answers[id][0]());
  await using transport = transportOf(httpTarget(server.url));
  for (const [id, [, expected]] of answers.entries()) {
    const failure = await failureOf(transport.send(outgoing(id)));
    assert.match(failure.message, expected);
    assert.equal(failure.reason, "closed");
  }
});

Deno.test("of a flood of notifications only the first are kept, and the reply", async () => {
  await using server = scripted(() =>
    eventStream(event(progress).repeat(5_000), event(reply(1))).end()
  );
  await using transport = transportOf(httpTarget(server.url));
  const { messages } = await transport.send(outgoing(1));
  assert.deepEqual([messages.length, messages.at(-1)], [1_000, reply(1)]);
});

Deno.test("a refusal is retried with a better token a few times, and never when anonymous", async () => {
  const headers = { "www-authenticate": "Bearer" };
  await using server = scripted(() => new Response("no", { status: 401, headers }));
  const refusals = [];
  const authorizer = {
    header: () => `Bearer ${refusals.length}`,
    accepted: () => {},
    recover: (it) => refusals.push(it),
  };
  await using transport = transportOf(
    httpTarget(server.url, { headers: { Authorization: "mine" } }),
    { authorizer },
  );
  assert.equal((await transport.send(outgoing(1))).http.status, 401);
  await transport.send({ ...outgoing(2), anonymous: true });
  await transport.send({ ...outgoing(3), anonymous: true, headers: { Authorization: "wrong" } });
  assert.deepEqual(refusals[0], { status: 401, challenge: "Bearer", sent: "Bearer 0" });
  assert.deepEqual(
    server.seen.map(({ headers }) => headers.authorization),
    ["Bearer 0", "Bearer 1", "Bearer 2", "Bearer 3", undefined, "wrong"],
  );
  const failure = new Failure("credentials", "Sign in.");
  authorizer.recover = () => Promise.reject(failure);
  assert.equal(await failureOf(transport.send(outgoing(4))), failure);
});

Deno.test("a modern client sends no response, and does not wait for a server that wants one", async () => {
  await using server = scripted(({ id, method }) =>
    method === "server/discover"
      ? reply(id, { supportedVersions: ["2026-07-28"] })
      : eventStream(event({ jsonrpc: "2.0", id: "theirs", method: "ping" })).response
  );
  await using client = await clientOf(httpTarget(server.url));
  assert.match((await failureOf(client.request("tools/list"))).message, /no JSON-RPC reply/);
  assert.deepEqual(server.methods(), ["server/discover", "tools/list"]);
});
