import assert from "node:assert/strict";
import { demoHttp, demoStdio, everythingHttp, sdkHttp, sdkStdio } from "../support/servers.ts";
import {
  clientOf,
  event,
  eventStream,
  failureOf,
  greeting,
  httpTarget,
  quirky,
  refusal,
  reply,
  scripted,
  stdioTarget,
} from "../transport/targets.ts";

const OPENING = ["initialize", "notifications/initialized"];
const status = (status, body) =>
  body ? Response.json(body, { status }) : new Response(null, { status });

async function versionOf(target) {
  await using client = await clientOf(target);
  assert.ok((await client.request("tools/list")).tools.length > 0);
  return client.era.version;
}

Deno.test("auto takes the modern era where there is one, over HTTP and stdio", async () => {
  for (
    const [era, version] of [["modern", "2026-07-28"], ["both", "2026-07-28"], [
      "legacy",
      "2025-11-25",
    ]]
  ) {
    await using server = demoHttp(era);
    assert.equal(await versionOf(httpTarget(server.url)), version);
    assert.equal(await versionOf(stdioTarget(demoStdio(era).argv)), version);
  }
});

Deno.test("servers of the official SDK are reached in each era that they speak", async () => {
  await using server = await sdkHttp("both");
  assert.equal(await versionOf(httpTarget(server.url)), "2026-07-28");
  assert.equal(
    await versionOf(httpTarget(server.url, { protocolVersion: "2025-03-26" })),
    "2025-03-26",
  );
  assert.equal(
    await versionOf(stdioTarget((await sdkStdio("modern")).argv, { inheritEnv: true })),
    "2026-07-28",
  );
});

Deno.test("a pinned era never falls back, and the error says what to use", async () => {
  await using legacy = scripted();
  const pinned = await failureOf(
    clientOf(httpTarget(legacy.url, { protocolVersion: "2026-07-28" })),
  );
  assert.match(pinned.hint, /--protocol-version auto/);
  assert.deepEqual(legacy.methods(), ["server/discover"]);
  await using modern = await sdkHttp("modern");
  const { message, hint } = await failureOf(
    clientOf(httpTarget(modern.url, { protocolVersion: "legacy" })),
  );
  assert.match(message, /offers 2026-07-28/);
  assert.match(hint, /--protocol-version 2026-07-28/);
});

Deno.test("any answer to the probe that is not modern leads to initialize, never with the modern date", async () => {
  const answers = [
    () => status(400),
    () => status(500),
    () => status(202),
    (id) => status(400, refusal(null, -32000, `no session for ${id}`)),
    (id) => refusal(id, -32602),
    (id) => reply(id),
  ];
  for (const answer of answers) {
    await using server = scripted(({ id, method }) =>
      method === "server/discover" ? answer(id) : undefined
    );
    await using client = await clientOf(httpTarget(server.url));
    assert.equal(client.era.name, "legacy");
    assert.deepEqual(server.methods().filter((it) => it !== "GET"), [
      "server/discover",
      ...OPENING,
    ]);
    assert.equal(server.seen[1].params.protocolVersion, "2025-11-25");
  }
});

Deno.test("a modern refusal picks a version from its list, or ends without initialize", async () => {
  const offering = (...supported) =>
    scripted(({ id, method }) =>
      method === "server/discover"
        ? status(400, refusal(id, -32022, "no", { supported }))
        : undefined
    );
  await using older = offering("2031-01-01", "2025-06-18");
  await using client = await clientOf(httpTarget(older.url));
  assert.equal(client.era.version, "2025-06-18");
  await using newer = offering("2031-01-01");
  assert.match((await failureOf(clientOf(httpTarget(newer.url)))).message, /offers 2031-01-01/);
  assert.deepEqual(newer.methods(), ["server/discover"]);
});

Deno.test("a refusal that lists the version that was sent is tried once more", async () => {
  const supported = ["2026-07-28"];
  await using server = scripted(({ id }) =>
    id === 1
      ? status(400, refusal(id, -32022, "no", { supported }))
      : reply(id, { supportedVersions: supported })
  );
  await using client = await clientOf(httpTarget(server.url));
  assert.equal(client.era.name, "modern");
});

Deno.test("the server's own version is used from then on, whether it counters or refuses", async () => {
  const counters = (message) => greeting(message, { protocolVersion: "2025-03-26" });
  const refuses = ({ id, params }) =>
    params.protocolVersion === "2025-03-26"
      ? undefined
      : refusal(id, -32602, "Unsupported protocol version");
  for (const answer of [counters, refuses]) {
    await using server = scripted((message) =>
      message.method === "initialize" ? answer(message) : undefined
    );
    await using client = await clientOf(httpTarget(server.url));
    await client.request("ping");
    assert.equal(server.seen.at(-1).headers["mcp-protocol-version"], "2025-03-26");
  }
});

Deno.test("an initialize result without a legacy version is refused, naming what it had", async () => {
  for (const protocolVersion of [undefined, "1.0", "2026-07-28"]) {
    await using server = scripted((it) =>
      it.method === "initialize" ? greeting(it, { protocolVersion }) : undefined
    );
    assert.match(
      (await failureOf(clientOf(httpTarget(server.url)))).message,
      /as its protocolVersion/,
    );
  }
});

Deno.test("a 401 or 403 is about credentials, and is not tried again as a version problem", async () => {
  for (const code of [401, 403]) {
    await using server = scripted(() => status(code, { error: "invalid_token" }));
    const { kind, message } = await failureOf(clientOf(httpTarget(server.url)));
    assert.deepEqual([kind, server.seen.length], ["credentials", 1]);
    assert.match(message, new RegExp(`HTTP ${code}.*invalid_token`));
  }
});

Deno.test("a web page is named as one", async () => {
  await using server = scripted(() => new Response("<!DOCTYPE html><title>Shop</title>"));
  const { message, hint } = await failureOf(clientOf(httpTarget(server.url)));
  assert.match(message, /HTTP 200 and a web page instead of MCP\.$/);
  assert.match(hint, /\/mcp/);
});

Deno.test("a URL falls back to HTTP+SSE", async () => {
  await using server = await everythingHttp("sse");
  await using client = await clientOf(httpTarget(server.url));
  assert.equal(client.transportKind, "sse");
  const { content } = await client.request("tools/call", {
    name: "echo",
    arguments: { message: "hi" },
  });
  assert.match(content[0].text, /hi/);
});

Deno.test("an HTTP+SSE server may take a POST for its stream, and may hang up", async () => {
  let stream;
  await using server = scripted((message, { url }) => {
    if (url.endsWith("/mcp")) {
      return (stream = eventStream("event: endpoint\ndata: /post\n\n")).response;
    }
    if (message.method === "initialize") stream.write(event(greeting(message)));
    if (message.method === "ping") stream.end();
    return status(202);
  });
  await using client = await clientOf(httpTarget(server.url));
  assert.match((await failureOf(client.request("ping"))).message, /closed its event stream/);
});

Deno.test("the endpoint of an HTTP+SSE server must lie in its origin", async () => {
  await using other = scripted();
  await using server = scripted((_, { method }) =>
    method === "GET" ? eventStream(`event: endpoint\ndata: ${other.url}\n\n`).response : status(405)
  );
  assert.match((await failureOf(clientOf(httpTarget(server.url)))).message, /another origin/);
  assert.deepEqual(other.seen, []);
});

Deno.test("a stdio server is reached whatever it does about the probe", async () => {
  const heardBy = async (...quirks) => {
    await using client = await clientOf(stdioTarget(quirky(...quirks)));
    assert.equal(client.era.name, "legacy");
    return (await client.request("state")).heard.slice(0, -1);
  };
  const probed = ["server/discover", ...OPENING];
  assert.deepEqual(
    await Promise.all([
      heardBy(),
      heardBy("silent"),
      heardBy("slow"),
      heardBy("exits-on-probe"),
      heardBy("exits-after-probe"),
    ]),
    [probed, probed, probed, OPENING, OPENING],
  );
});

Deno.test("a slow start is not mistaken for the silence of a legacy server", async () => {
  await using client = await clientOf(stdioTarget(quirky("slow", "dual")));
  assert.equal(client.era.name, "modern");
  assert.equal((await client.request("state")).initialized, undefined);
});

Deno.test("a server that is stuck after the probe is started again without it", async () => {
  await using client = await clientOf(stdioTarget(quirky("sticks-on-probe"), { timeoutMs: 6_000 }));
  assert.deepEqual((await client.request("state")).heard, [...OPENING, "state"]);
});

Deno.test("a server that cannot read our capabilities is greeted again without any", async () => {
  await using server = scripted((message) => {
    if (message.method !== "initialize") return undefined;
    const error = { code: -32603, message: 'Unrecognized field "form"' };
    return message.params.capabilities.elicitation
      ? { jsonrpc: "2.0", id: message.id, error }
      : greeting(message);
  });
  await using client = await clientOf({ ...httpTarget(server.url), protocolVersion: "legacy" });
  assert.deepEqual(client.capabilities, {});
});
