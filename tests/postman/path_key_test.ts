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

Deno.test("a key that the OAuth addresses repeat is a variable there too, and gets a token", async () => {
  using dir = scratch();
  await using server = behindKey((request, { origin, pathname }) => {
    const issuer = `${origin}/${KEY}`;
    if (pathname.startsWith("/.well-known/oauth-protected-resource")) {
      return Response.json({ resource: server.url, authorization_servers: [issuer] });
    }
    if (pathname.startsWith("/.well-known/")) {
      return Response.json({ issuer, token_endpoint: `${issuer}/token` });
    }
    if (pathname === `/${KEY}/token`) {
      return request.formData().then((form) =>
        Response.json(form.get("resource") === server.url ? { access_token: "issued" } : {})
      );
    }
    if (request.headers.has("authorization")) return undefined;
    return new Response(null, { status: 401, headers: { "WWW-Authenticate": "Bearer" } });
  });
  const target = ["--url", server.url, "-H", "Authorization: Bearer s3cret-token"];
  const { code, stderr } = await cli(["generate", ...target, ...FILES], { cwd: dir.path });
  assert.equal(code, 0, stderr);
  assert.ok(!["c.json", "c.postman_environment.json", "s.json"].map(dir.read).join().includes(KEY));
  const variables = { path_1: KEY, oauthClientId: "id", oauthClientSecret: "secret" };
  assert.ok((await runNewman(dir.file("c.json"), { variables, folder: "tool: add" })).green);
});

Deno.test("a key that a redirect leads to stays out of the snapshot", async () => {
  await using server = behindKey((_request, { pathname }) =>
    pathname === "/go" ? Response.redirect(server.url, 307) : undefined
  );
  const url = new URL("/go", server.url).href;
  assert.equal(JSON.parse((await cli(["inspect", "--json", "--url", url])).stdout).source.url, url);
});

Deno.test("a key that is empty, or is that of another server, is named as such", async () => {
  using dir = scratch();
  await using server = behindKey();
  const generate = () => cli(["generate", "--url", server.url, ...FILES], { cwd: dir.path });
  await generate();
  const { requests } = await runNewman(dir.file("c.json"), { folder: "00 Lifecycle" });
  assert.equal(requests[0].sent, false);
  assert.match(requests[0].assertions[0].message, /\{\{path_1\}\} in baseUrl is empty/);

  for (const value of [KEY, "another"]) {
    const environment = dir.json("c.postman_environment.json");
    environment.values.find(({ key }) => key === "path_1").value = value;
    dir.write("c.postman_environment.json", environment);
    assert.equal(/path_1 was kept, but/.test((await generate()).stderr), value !== KEY);
  }
});
