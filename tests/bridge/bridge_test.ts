import assert from "node:assert/strict";
import { startBridge } from "../../src/bridge/bridge.ts";
import { replaceId } from "../../src/bridge/request_id.ts";
import { CONTENT_HEADERS, legacyEra, modernEra } from "../../src/protocol/era.ts";
import { fc } from "../support/fast_check.ts";
import {
  clientOf,
  context,
  httpTarget,
  quirky,
  stdioTarget,
  until,
  untilGone,
} from "../transport/targets.ts";

const MODERN = modernEra("2026-07-28");
const LEGACY = legacyEra("2025-11-25");

function bridged({ sessions, quirks = [], ...settings } = {}) {
  const target = stdioTarget(quirky("dual", ...quirks), settings);
  const bridge = startBridge(target, context(), { port: 0, report: (it) => it, sessions });
  const post = (message, headers = {}, signal = undefined) => {
    const body = typeof message === "string" ? message : JSON.stringify(message);
    return fetch(bridge.url, {
      method: "POST",
      body,
      signal,
      headers: { ...CONTENT_HEADERS, ...headers },
    });
  };
  const modern = (method, params, signal) => {
    const request = MODERN.request(1, method, params);
    return post(request, MODERN.headers(request), signal);
  };
  const open = async (capabilities = {}) => {
    const response = await post(
      LEGACY.request(1, "initialize", { protocolVersion: LEGACY.version, capabilities }),
    );
    await response.text();
    const headers = LEGACY.headers({}, { sessionId: response.headers.get("mcp-session-id") });
    assert.equal(await statusOf(post(LEGACY.openedNotification, headers)), 202);
    const call = (method, params) => post(LEGACY.request(2, method, params), headers);
    return { headers, call, state: () => resultOf(call("state")) };
  };
  return { ...bridge, post, modern, open };
}

const resultOf = async (response) => (await (await response).json()).result;
const statusOf = async (response) => (await (await response).text(), (await response).status);

/** The status line of a request that `fetch` would not send. */
async function rawStatus(url, headers) {
  using socket = await Deno.connect({ hostname: "127.0.0.1", port: Number(new URL(url).port) });
  await socket.write(new TextEncoder().encode(`POST /mcp HTTP/1.1\r\n${headers}\r\n\r\n{`));
  const start = new Uint8Array(12);
  await socket.read(start);
  return Number(new TextDecoder().decode(start).slice(9));
}

Deno.test("each legacy session has its own process, which DELETE ends", async () => {
  await using bridge = bridged();
  const [one, two] = [await bridge.open(), await bridge.open()];
  const { pid } = await one.state();
  assert.notEqual(pid, (await two.state()).pid);
  assert.equal(await statusOf(fetch(bridge.url, { method: "DELETE", headers: one.headers })), 200);
  await untilGone(pid);
  assert.equal(await statusOf(one.call("state")), 404);
  assert.equal(await statusOf(bridge.post(LEGACY.request(1, "state"))), 400);
});

Deno.test("the least used session makes room, and none is opened while all are busy", async () => {
  await using bridge = bridged({ sessions: { most: 2, idleMs: 600_000 } });
  const [one, two] = [await bridge.open(), await bridge.open()];
  await one.state();
  const three = await bridge.open();
  assert.equal(await statusOf(two.call("state")), 404);
  const hanging = [await one.call("hang"), await three.call("hang")];
  assert.equal(await statusOf(bridge.post(LEGACY.opening(1))), 503);
  for (const response of hanging) await response.body.cancel();
});

Deno.test("an idle session is ended", async () => {
  await using bridge = bridged({ sessions: { most: 2, idleMs: 20 } });
  const response = await bridge.post(LEGACY.opening(1));
  await response.text();
  const headers = {
    "Mcp-Session-Id": response.headers.get("mcp-session-id"),
    "MCP-Protocol-Version": "?",
  };
  // The unknown version is refused by the bridge, so asking does not count as use.
  await until(async () => await statusOf(bridge.post(LEGACY.request(1, "state"), headers)) === 404);
});

Deno.test("modern clients share a process, and each gets its own id and text back", async () => {
  await using bridge = bridged();
  const headers = { "MCP-Protocol-Version": MODERN.version, "Mcp-Method": "echo" };
  const ask = async (n) => {
    const meta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"${MODERN.version}"}`;
    const params = `{"ms":${60 - n * 20},"id":1,"n":900719925474099${n}123, "f":1.0,${meta}}`;
    const text = await (await bridge.post(`{"params":${params},"id":7,"method":"echo"}`, headers))
      .text();
    assert.equal(JSON.parse(text).id, 7);
    assert.ok(JSON.parse(text).result.line.includes(params));
  };
  await Promise.all([0, 1, 2].map(ask));
  assert.deepEqual((await resultOf(bridge.modern("state"))).heard, [
    "echo",
    "echo",
    "echo",
    "state",
  ]);
});

Deno.test("a malformed reply reaches the client as it is", async () => {
  await using bridge = bridged();
  for (
    const text of [
      '{ "id":1, "result":1.0, "error":9007199254740993}',
      '{"jsonrpc":"1","id":"other"}',
      '{"id":1,"result":NaN}',
    ]
  ) {
    assert.equal(await (await bridge.modern("write", { text })).text(), text);
  }
});

Deno.test("modern errors get their HTTP status, and legacy ones do not", async () => {
  await using bridge = bridged();
  for (
    const [code, status] of [[-32601, 404], [-32022, 400], [-32021, 400], [-32602, 200], [
      -32603,
      200,
    ]]
  ) {
    assert.equal(await statusOf(bridge.modern("refuse", { code })), status);
  }
  const headers = { "MCP-Protocol-Version": MODERN.version, "Mcp-Method": "refuse" };
  assert.equal(
    await statusOf(bridge.post(LEGACY.request(1, "refuse", { code: -32602 }), headers)),
    400,
  );
  const mismatch = await bridge.post(MODERN.request(1, "state"), headers);
  assert.deepEqual([mismatch.status, (await mismatch.json()).error.code], [400, -32020]);
  assert.equal(await statusOf((await bridge.open()).call("refuse")), 200);
});

Deno.test("a request from the server is declined, unless the client said that it answers those", async () => {
  await using bridge = bridged();
  const { call, headers } = await bridge.open({ roots: {} });
  assert.equal(
    (await resultOf(call("ask", { method: "sampling/createMessage" }))).error.code,
    -32601,
  );
  const stream = await call("ask", { method: "roots/list" });
  assert.equal(await statusOf(bridge.post({ id: "q", result: { roots: [] } }, headers)), 202);
  assert.match(await stream.text(), /"roots\/list".*\n\n.*"roots":\[\]/s);
});

Deno.test("a client that hangs up cancels its request", async () => {
  await using bridge = bridged();
  const heard = async () => (await resultOf(bridge.modern("state"))).heard;
  const cancellations = async () =>
    (await heard()).filter((it) => it === "notifications/cancelled").length;
  await (await bridge.modern("hang")).body.cancel();
  await until(async () => await cancellations() === 1);
  const leaving = new AbortController();
  const waiting = bridge.modern("echo", { ms: 600_000 }, leaving.signal).catch(() => {});
  await until(async () => (await heard()).includes("echo"));
  leaving.abort();
  await waiting;
  await until(async () => await cancellations() === 2);
});

Deno.test("a dead server is a 502 with its last words, and the next request gets a new one", async () => {
  await using bridge = bridged();
  const session = await bridge.open();
  for (const call of [bridge.modern, session.call]) {
    const { pid } = await resultOf(call("state"));
    const response = await call("die");
    assert.equal(response.status, 502);
    assert.match((await response.json()).error.message, /^mcp2postman bridge: .*status 3.*boom/s);
    assert.notEqual((await resultOf(call("state"))).pid, pid);
  }
  assert.deepEqual((await session.state()).heard.slice(0, 2), [
    "initialize",
    "notifications/initialized",
  ]);
});

Deno.test("a server that does not answer in time is a 504", async () => {
  await using bridge = bridged({ timeoutMs: 20 });
  assert.equal(await statusOf(bridge.modern("echo", { ms: 600_000 })), 504);
});

Deno.test("foreign origins and hosts, other paths and bad bodies never reach a server", async () => {
  await using bridge = bridged({ command: "never-started" });
  assert.equal(
    await statusOf(bridge.post(LEGACY.opening(1), { Origin: "https://a.example" })),
    403,
  );
  assert.equal(
    await statusOf(bridge.post(LEGACY.opening(1), { Origin: "http://127.0.0.1:1" })),
    403,
  );
  assert.equal(await rawStatus(bridge.url, "Host: localhost.a.example\r\nContent-Length: 1"), 403);
  assert.equal(await rawStatus(bridge.url, "Host: localhost\r\nContent-Length: 99999999"), 413);
  assert.equal(await statusOf(fetch(bridge.url)), 405);
  assert.equal(await statusOf(fetch(`${bridge.url}x`)), 404);
  assert.equal((await (await bridge.post("{")).json()).error.code, -32700);
  const deep = `{"id":1,"method":"initialize","params":${"[".repeat(200)}${"]".repeat(200)}}`;
  for (const body of [deep, "[]", "{}", '{"id":null,"method":"m"}']) {
    assert.equal(await statusOf(bridge.post(body)), 400);
  }
  assert.equal(
    await statusOf(bridge.post(LEGACY.opening(1), { Origin: new URL(bridge.url).origin })),
    502,
  );
});

Deno.test("a legacy server that exits on the probe is reached through the bridge", async () => {
  await using bridge = startBridge(stdioTarget(quirky("exits-on-probe")), context(), {
    port: 0,
    report: String,
  });
  await using client = await clientOf(httpTarget(bridge.url));
  assert.equal((await client.request("tools/list")).tools.length, 1);
});

Deno.test("replacing an id changes nothing else", async () => {
  const id = fc.oneof(fc.string(), fc.integer());
  await fc.assert(
    fc.property(fc.jsonValue(), id, fc.constantFrom(0, 2), (value, id, indent) => {
      const write = (id) =>
        JSON.stringify(
          { before: { id: value }, '"id":': "id", id, after: [{ id: value }] },
          null,
          indent,
        );
      assert.deepEqual(replaceId(write(id), '"new"'), {
        text: write("new"),
        original: JSON.stringify(id),
      });
    }),
    { seed: 1 },
  );
});

Deno.test("every run that opens with server/discover hears of a banner, and nothing else does", async () => {
  await using bridge = bridged({ quirks: ["banner"] });
  const heard = [];
  for (const method of ["server/discover", "tools/list", "server/discover", "tools/list"]) {
    const response = await bridge.modern(method);
    await response.text();
    heard.push(/Starting up/.test(response.headers.get("x-mcp2postman-stray")));
  }
  assert.deepEqual(heard, [true, false, true, false]);
});
