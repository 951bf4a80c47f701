/** Where a collection's requests go: redirects, cookies, and a user's own requests. */
import assert from "node:assert/strict";
import { scratch } from "../support/cli.ts";
import { runNewman } from "../support/newman.ts";
import { greeting, reply, scripted } from "../transport/targets.ts";
import { generateFrom, SHOP, tool } from "./contracts.ts";

const TOOLS = [tool("list_items")];
const CONTRACT = { ...SHOP, capabilities: { tools: {} }, tools: TOOLS };
const ALONE = { folder: "tool: list_items" };
const redirect = (location, status = 307) => new Response(null, { status, headers: { location } });
const failures = ({ requests }) =>
  requests.flatMap(({ assertions }) => assertions.flatMap(({ message }) => message ?? []));

let generated;
async function collection() {
  generated ??= (async () => {
    using dir = scratch();
    const protection = { token_endpoint: "https://id.example.com/token" };
    await generateFrom(dir, { ...CONTRACT, protection });
    return dir.read("c.json");
  })();
  return JSON.parse(await generated);
}

/** A server that wants its session back, and lets `first` answer first. */
function shop(first = () => {}) {
  return scripted((message, request) => {
    const early = first(message, request);
    if (early || message.method === "initialize") return early;
    if (!request.headers.has("mcp-session-id")) return new Response(null, { status: 400 });
    if (message.method === "tools/list") return reply(message.id, { tools: TOOLS });
    if (message.method !== "tools/call") return undefined;
    return reply(message.id, { content: [{ type: "text", text: "a lamp" }] });
  });
}

/** An authorization server, which takes forms. */
function authority(answer) {
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, answer);
  const oauthTokenUrl = `http://127.0.0.1:${server.addr.port}/token`;
  const variables = { oauthTokenUrl, oauthClientId: "ci", oauthClientSecret: "s3cret-9" };
  return { variables, [Symbol.asyncDispose]: () => server.shutdown() };
}

Deno.test("nothing reaches another origin, and the run fails once", async () => {
  await using other = shop();
  await using server = shop((_, { url }) => redirect(url.endsWith("/") ? other.url : `${url}/`));
  for (const options of [{}, ALONE]) {
    const variables = { baseUrl: server.url, header_authorization: "Bearer t" };
    const run = await runNewman(await collection(), { ...options, variables });
    assert.equal(failures(run).length, 1, failures(run).join("\n"));
    assert.match(failures(run)[0], /redirects to another origin/);
  }
  await using issuer = authority(() => redirect(other.url));
  const variables = { ...issuer.variables, baseUrl: server.url };
  const run = await runNewman(await collection(), { ...ALONE, variables });
  assert.match(failures(run)[0], /gave no token \(HTTP 307/);
  assert.deepEqual(other.seen, []);
});

Deno.test("a redirect within the origin is followed once, with a token and a cookie", async () => {
  await using issuer = authority(() => Response.json({ access_token: "issued-1" }));
  await using server = shop((message, { url, headers }) => {
    if (!url.endsWith("/")) return redirect("mcp/", 302);
    if (headers.get("authorization") !== "Bearer issued-1") {
      return new Response("", { status: 401 });
    }
    if (message.method === "initialize") {
      const headers = { "mcp-session-id": "s", "set-cookie": "route=node-4f9a1c" };
      return Response.json(greeting(message), { headers });
    }
    if (!headers.has("cookie")) return new Response(null, { status: 404 });
    if (message.method !== "tools/call" || !server.quotes) return undefined;
    return new Response(headers.get("cookie"), { status: 500 });
  });
  const variables = { ...issuer.variables, baseUrl: server.url };
  const run = await runNewman(await collection(), { ...ALONE, variables });
  assert.ok(run.green && run.totals.passed > 0, failures(run).join("\n"));
  assert.deepEqual(server.methods().slice(0, 5), [
    "initialize",
    "initialize",
    "notifications/initialized",
    "tools/list",
    "tools/call",
  ]);
  server.quotes = true;
  const quoted = failures(await runNewman(await collection(), { ...ALONE, variables }));
  assert.match(quoted[0], /route=\[redacted\]/);
});

Deno.test("a user's request gets a session at the server, and nothing of ours elsewhere", async () => {
  await using issuer = authority(() => Response.json({ access_token: "issued-1" }));
  await using server = shop();
  await using other = shop(() => Response.json({}));
  const exec = ["pm.test('answered', () => pm.response.to.have.status(200));"];
  const own = (name, url, method) => ({
    name,
    event: [{ listen: "test", script: { exec } }],
    request: {
      url,
      method: "POST",
      body: { mode: "raw", raw: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params: {} }) },
    },
  });
  const mine = await collection();
  mine.item = [own("other", other.url, "health"), own("list", "{{baseUrl}}", "tools/list")];
  const run = await runNewman(mine, { variables: { ...issuer.variables, baseUrl: server.url } });
  assert.deepEqual([run.green, run.totals.passed], [true, 2]);
  assert.deepEqual(other.seen.map(({ headers }) => headers.authorization), [undefined]);
  assert.equal(server.seen.at(-1).headers.authorization, "Bearer issued-1");
});
