/** A connection that drops after the server has carried a call out. */
import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import { text } from "node:stream/consumers";
import { cli, scratch } from "../support/cli.ts";
import { watch } from "../support/servers.ts";
import { privateCertificate } from "../transport/certificate.ts";
import { answerLegacy, catalogOf } from "./catalog.ts";
import { runTest, TOOLS_ONLY } from "./servers.ts";

/** Hangs up on each valid call of its one tool. */
async function dropping(tls) {
  const catalog = catalogOf("write");
  const calls = [];
  const server = (tls ? https : http).createServer({ ...tls }, async (request, response) => {
    const message = JSON.parse(await text(request));
    if (typeof message.params?.arguments?.id === "string") {
      calls.push(message);
      return request.socket.destroy();
    }
    if (message.id === undefined) return response.writeHead(202).end();
    response.setHeader("Content-Type", "application/json");
    response.end(JSON.stringify(answerLegacy(catalog, message)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `${tls ? "https" : "http"}://127.0.0.1:${server.address().port}/mcp`;
  return {
    calls,
    target: ["--url", url, "--protocol-version", "legacy"],
    [Symbol.dispose]() {
      server.close();
      server.closeAllConnections();
    },
  };
}

Deno.test("a call that may write reaches the server once, in a test and by hand", async () => {
  using dir = scratch();
  const { ca, ...tls } = await privateCertificate();
  const ways = [[], [tls, "--ca-file", dir.write("ca.pem", ca)], [tls, "-k"]];
  for (const [tls, ...trust] of ways) {
    using server = await dropping(tls);
    const target = [...server.target, ...trust];
    const run = await runTest(...target, ...TOOLS_ONLY, "--allow-writes");
    assert.deepEqual(run.having("fail"), ["write - valid, all attributes"]);
    assert.equal(server.calls.length, 1, trust[0]);
    const { stderr } = await cli(["tools", "call", "write", "--arg", "id=1", ...target]);
    assert.match(stderr, /closed the connection/);
    assert.equal(server.calls.length, 2, trust[0]);
  }
});

Deno.test("the call that ends an HTTP server for good is the one that fails", async () => {
  const program = `
    import { answerLegacy, catalogOf } from "${import.meta.resolve("./catalog.ts")}";
    const onListen = ({ port }) => console.log(\`port=\${port};\`);
    const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen }, async (request) => {
      const message = await request.json();
      if (message.method === "tools/call") {
        // The port closes first, so that a second try is refused.
        server.shutdown();
        await new Promise(() => setTimeout(Deno.exit, 100));
      }
      if (message.id === undefined) return new Response(null, { status: 202 });
      return Response.json(answerLegacy(catalogOf("get"), message));
    });`;
  await using child = new Deno.Command(Deno.execPath(), {
    args: ["eval", program],
    stdout: "piped",
  }).spawn();
  const { found, ended } = watch(child.stdout, /port=(\d+);/);
  const target = ["--url", `http://127.0.0.1:${await found}/mcp`, "--protocol-version", "legacy"];
  const run = await runTest(...target, ...TOOLS_ONLY, "--concurrency=1");
  await ended;
  assert.deepEqual(run.having("fail"), ["get - valid, all attributes"]);
  assert.match(run.problems[0], /did not come back/);
});
