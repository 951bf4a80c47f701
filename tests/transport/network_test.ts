import assert from "node:assert/strict";
import { explainNetworkError } from "../../src/transport/network_errors.ts";
import { shownAfterRedirect, withinOrigin } from "../../src/transport/redirects.ts";
import { privateCertificate } from "./certificate.ts";
import {
  clientOf,
  event,
  eventStream,
  failureOf,
  greeting,
  httpTarget,
  outgoing,
  reply,
  scripted,
  transportOf,
} from "./targets.ts";

const redirect = (location) => new Response(null, { status: 307, headers: { location } });

async function tlsServer() {
  const { ca, cert, key } = await privateCertificate();
  const options = { hostname: "127.0.0.1", port: 0, cert, key, onListen() {} };
  const stop = new AbortController();
  const server = Deno.serve({ ...options, signal: stop.signal }, async (request) => {
    const message = await request.json();
    if (message.id === undefined) return new Response(null, { status: 204 });
    return eventStream(
      event(message.method === "initialize" ? greeting(message) : reply(message.id)),
    ).response;
  });
  const { port } = server.addr;
  const dispose = () => (stop.abort(), server.finished);
  return { ca, port, url: `https://127.0.0.1:${port}/mcp`, [Symbol.asyncDispose]: dispose };
}

Deno.test("a redirect within the origin is followed once, and the final URL is kept", async () => {
  await using server = scripted((_, { url }) =>
    url.includes("/mcp?") ? redirect(url.replace("?", "/?")) : undefined
  );
  await using client = await clientOf(httpTarget(`${server.url}?key=sesame-123`));
  assert.equal(client.shownUrl, `${server.url}/?key={{query_key}}`);
  await client.dialer.transport("http").send(outgoing(1));
  assert.equal(server.seen.filter(({ url }) => url.includes("/mcp?")).length, 1);
});

Deno.test("nothing is sent to another origin, and a loop of redirects ends", async () => {
  await using other = scripted();
  await using server = scripted((_, { url }) =>
    redirect(url.endsWith("loop") ? url : `${other.url}?k=secret`)
  );
  const { message } = await failureOf(clientOf(httpTarget(server.url)));
  assert.match(message, /redirect to another origin, http:\/\/127.0.0.1:\d+\.$/);
  assert.deepEqual(other.seen, []);
  assert.match(
    (await failureOf(clientOf(httpTarget(`${server.url}/loop`)))).message,
    /more than 5/,
  );
});

Deno.test("a server behind a TLS proxy that names itself with plain http stays on https", () => {
  const from = { url: "https://a.example/mcp", shownUrl: "it" };
  assert.equal(
    withinOrigin("http://a.example/mcp/", from, "redirect").href,
    "https://a.example/mcp/",
  );
  for (const location of ["http://a.example:81/", "//b.example/", "file:///x", "http://["]) {
    assert.throws(() => withinOrigin(location, from, "redirect"), /it gave a redirect/);
  }
});

Deno.test("the URL shown after a redirect holds no secret", () => {
  const shownUrl = "https://a.example/{{url_key}}/mcp";
  const target = httpTarget("https://a.example/s3cret/mcp", {
    shownUrl,
    urlSecrets: { url_key: "s3cret" },
  });
  const after = (path) => shownAfterRedirect(target, new URL(path, target.url));
  assert.equal(after("/s3cret/mcp/"), `${shownUrl}/`);
  assert.equal(after("/S3CRET/mcp/"), shownUrl);
  assert.equal(after("/s3cret/mcp/?session=abc"), shownUrl);
});

Deno.test("a refused connection is named, without the secrets of the URL", async () => {
  const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const url = `http://127.0.0.1:${listener.addr.port}/proxy/mcp?key=`;
  listener.close();
  const { message, reason } = await failureOf(clientOf(httpTarget(`${url}sesame`)));
  assert.equal(message, `No answer from ${url}{{query_key}}: the connection was refused.`);
  assert.equal(reason, "unreachable");
});

Deno.test("a failed lookup is named from the cause that fetch hides, and a missing permission passes", () => {
  const cause = new Error(
    "error sending request for url (https://proxy.example/?k=sesame): client error (Connect): " +
      "dns error: failed to lookup address information: Name or service not known",
  );
  assert.match(explainNetworkError(new TypeError("fetch failed", { cause }), "it").message, /DNS/);
  const odd = explainNetworkError(new Error("odd (https://a.example/?k=sesame)"), "it");
  assert.doesNotMatch(odd.message, /sesame/);
  const denied = new Deno.errors.NotCapable("Requires net access");
  assert.equal(explainNetworkError(denied, "it"), denied);
});

Deno.test("a private certificate is named as the cause, and works with its CA or with -k", async () => {
  await using server = await tlsServer();
  const { message, hint } = await failureOf(clientOf(httpTarget(server.url)));
  assert.match(message, /TLS certificate is not trusted/);
  assert.match(hint, /--ca-file.*-k/);
  for (const settings of [{ caCertificates: server.ca }, { insecure: true }]) {
    await using client = await clientOf(httpTarget(server.url, settings));
    assert.deepEqual(await client.request("ping"), {});
  }
});

Deno.test("https to a plain port, and http to a TLS port, each suggest the other", async () => {
  await using plain = scripted();
  await using secure = await tlsServer();
  for (const insecure of [false, true]) {
    const target = httpTarget(plain.url.replace("http", "https"), { insecure });
    assert.match((await failureOf(clientOf(target))).hint, /use http:/);
  }
  const target = httpTarget(secure.url.replace("https", "http"));
  assert.match((await failureOf(clientOf(target))).hint, /use https:/);
});

Deno.test("streams that end after their reply share their connections", async () => {
  const ports = new Set();
  await using server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen() {} },
    async (request, info) => {
      ports.add(info.remoteAddr.port);
      return eventStream(event(reply((await request.json()).id))).end();
    },
  );
  await using transport = transportOf(httpTarget(`http://127.0.0.1:${server.addr.port}/`));
  for (let id = 0; id < 50; id++) await transport.send(outgoing(id));
  assert.ok(ports.size < 25, `${ports.size} connections`);
});
