import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";
import { text } from "node:stream/consumers";
import { answerLegacy, catalogOf } from "../runner/catalog.ts";
import { TOOLS_ONLY } from "../runner/servers.ts";
import { cli } from "../support/cli.ts";

Deno.test("a test passes behind a balancer that wants its cookie, and warns once of its drops", async () => {
  const catalog = catalogOf("get");
  let calls = 0;
  const server = http.createServer(async (request, response) => {
    const message = JSON.parse(await text(request));
    if (message.method === "initialize") response.setHeader("Set-Cookie", "route=a");
    else if (request.headers.cookie !== "route=a") return response.writeHead(404).end();
    if (message.method === "tools/call" && ++calls % 2) return request.socket.destroy();
    if (message.id === undefined) return response.writeHead(202).end();
    response.setHeader("Content-Type", "application/json");
    response.end(JSON.stringify(answerLegacy(catalog, message)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  using _ = { [Symbol.dispose]: () => void server.close().closeAllConnections() };
  const target = ["--url", `http://127.0.0.1:${server.address().port}/mcp`];
  const flags = ["--protocol-version=legacy", "--concurrency=1", ...TOOLS_ONLY];
  const { code, stdout } = await cli(["test", ...target, ...flags]);
  assert.equal(code, 0, stdout);
  assert.equal(stdout.match(/hung up without an answer/g).length, 1);
});
