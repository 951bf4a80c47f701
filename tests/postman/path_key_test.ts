import assert from "node:assert/strict";
import { demoCatalog } from "../../examples/demo_server/catalog.ts";
import { httpHandler } from "../../examples/demo_server/http.ts";
import { ERAS } from "../../examples/demo_server/protocol.ts";
import { cli, scratch } from "../support/cli.ts";
import { runNewman } from "../support/newman.ts";
import { serve } from "../support/servers.ts";

const KEY = "3f2b8c1e-7d4a-4b6f-9e21-0a5c8d7f6b34";
const FILES = ["-o", "c.json", "--snapshot-out", "s.json", "--include-tool", "add"];

/** The demo server under /KEY/mcp. `intercept` may answer first. */
function behindKey(intercept = (_request, _url) => undefined) {
  const demo = httpHandler(demoCatalog(), ERAS.get("both"));
  const server = serve((request) => {
    const url = new URL(request.url);
    const inner = () => demo(new Request(new URL("/mcp", url), request));
    return intercept(request, url) ??
      (url.pathname === `/${KEY}/mcp` ? inner() : new Response(null, { status: 404 }));
  });
  return { ...server, url: new URL(`/${KEY}/mcp`, server.url).href };
}

Deno.test("a key in the URL's path reaches no file, and the collection runs with it", async () => {
  using dir = scratch();
  await using server = behindKey();
  const target = ["--url", server.url, "--debug"];
  const generated = await cli(["generate", ...target, ...FILES], { cwd: dir.path });
  const tested = await cli(["test", ...target, "--report-html", "r.html"], { cwd: dir.path });
  assert.deepEqual([generated.code, tested.code], [0, 0]);
  const files = ["c.json", "c.postman_environment.json", "s.json", "r.html"].map(dir.read);
  assert.ok(!JSON.stringify([generated, tested, files]).includes(KEY));
  assert.match(generated.stderr, /--env-var "path_1=…"/);
  const run = await runNewman(dir.file("c.json"), {
    variables: { path_1: KEY },
    folder: "tool: add",
  });
  assert.ok(run.green);
});

Deno.test("an id in the path that OAuth names as its resource stays in the OAuth settings", async () => {
  using dir = scratch();
  await using server = behindKey((request, { origin, pathname }) => {
    const issuer = `${origin}/${KEY}`;
    if (pathname.startsWith("/.well-known/oauth-protected-resource")) {
      return Response.json({ resource: server.url, authorization_servers: [issuer] });
    }
    if (pathname.startsWith("/.well-known/")) {
      return Response.json({ issuer, token_endpoint: `${issuer}/token` });
    }
    if (request.headers.has("authorization")) return undefined;
    return new Response(null, { status: 401, headers: { "WWW-Authenticate": "Bearer" } });
  });
  const target = ["--url", server.url, "-H", "Authorization: Bearer s3cret-token"];
  const { code, stderr } = await cli(["generate", ...target, ...FILES], { cwd: dir.path });
  assert.equal(code, 0, stderr);
  const { resource, token_endpoint } = dir.json("s.json").protection;
  assert.deepEqual([resource, token_endpoint], [server.url, server.url.replace(/mcp$/, "token")]);
});
