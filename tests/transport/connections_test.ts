/** Connections that close with no answer, and cookies. */
import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";
import { text } from "node:stream/consumers";
import { Secrets } from "../../src/common/secrets.ts";
import { CookieJar } from "../../src/transport/cookies.ts";
import { failureOf, httpTarget, outgoing, reply, scripted, transportOf } from "./targets.ts";

/** Hangs up on a request as often as its id is in `drops`, and with "probe" after answering that. */
async function hangingUp(...drops) {
  const seen = [];
  const server = http.createServer(async (request, response) => {
    const { id } = JSON.parse(await text(request));
    if (typeof id === "number") seen.push(id);
    else if (drops.includes("probe")) response.on("finish", () => request.socket.end());
    assert.ok(request.headers["content-length"]);
    if (drops[0] !== id) return response.end(JSON.stringify(reply(id)));
    drops.shift();
    request.socket.destroy();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const transport = transportOf(httpTarget(`http://127.0.0.1:${server.address().port}/`));
  const send = (id) => transport.send(outgoing(id));
  return { seen, send, [Symbol.dispose]: () => void server.close().closeAllConnections() };
}

Deno.test("a request that a server drops goes once more, and its exchange says so", async () => {
  using server = await hangingUp(2, 4, 4);
  const dropped = [];
  for (const id of [1, 2, 3]) dropped.push((await server.send(id)).dropped);
  assert.deepEqual(dropped, [undefined, true, undefined]);
  assert.match((await failureOf(server.send(4))).message, /closed the connection/);
  assert.deepEqual(server.seen, [1, 2, 2, 3, 4, 4]);
});

Deno.test("an idle connection that closes as it is used again is no fault", async () => {
  using server = await hangingUp(2);
  await server.send(1);
  await new Promise((resolve) => setTimeout(resolve, 80));
  const { messages, dropped } = await server.send(2);
  assert.deepEqual([messages, dropped], [[reply(2)], undefined]);
});

Deno.test("nor is it one when a server is found to close each connection after its answer", async () => {
  using server = await hangingUp(2, "probe");
  await server.send(1);
  assert.equal((await server.send(2)).dropped, undefined);
});

Deno.test("a cookie is returned, but not anonymously, and is never shown", async () => {
  const headers = { "set-cookie": "route=node-4f9a1c; Path=/; HttpOnly" };
  await using server = scripted(({ id }) => Response.json(reply(id), { headers }));
  const secrets = new Secrets();
  const target = httpTarget(server.url, { headers: { Cookie: "own=1" } });
  await using transport = transportOf(target, { secrets });
  assert.doesNotMatch(JSON.stringify(await transport.send(outgoing(1))), /4f9a1c/);
  await transport.send(outgoing(2));
  await transport.send({ ...outgoing(3), anonymous: true });
  const sent = server.seen.map(({ headers }) => headers.cookie);
  assert.deepEqual(sent, ["own=1", "own=1; route=node-4f9a1c", "own=1"]);
  assert.equal(secrets.redact("lost node-4f9a1c"), "lost [redacted]");
});

Deno.test("a cookie's path, domain, lifetime and Secure are honoured", () => {
  const url = "http://a.example/api/mcp";
  const returned = (...headers) => {
    const jar = new CookieJar(() => {});
    jar.take(headers, url);
    return jar.addTo({}, url).cookie;
  };
  assert.equal(returned("a=1; Path=/", "b=x=y", "c=3; path=/api/mcp"), "c=3; b=x=y; a=1");
  assert.equal(returned("a=1", "a=2; Domain=.A.example; Expires=never"), "a=2");
  const past = "Expires=Thu, 01 Jan 1970 00:00:00 GMT";
  assert.equal(returned(`a=1; Max-Age=60; ${past}`), "a=1");
  for (const end of ["Max-Age=0", past]) assert.equal(returned("a=1", `a=; ${end}`), undefined);
  for (const other of ["Path=/ap", "Path=/api/mcp/", "Domain=b.example", "Secure"]) {
    assert.equal(returned(`a=1; ${other}`, "flag"), undefined, other);
  }
  const local = new CookieJar(() => {});
  local.take(["a=1; Secure"], "http://localhost/");
  assert.equal(local.addTo({}, "http://localhost/").cookie, "a=1", "as Postman has it");
});
