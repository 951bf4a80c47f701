import assert from "node:assert/strict";
import { proxyFor } from "../../src/transport/proxy.ts";
import { cli } from "../support/cli.ts";
import { privateCertificate } from "./certificate.ts";
import { greeting, scripted } from "./targets.ts";

const through = (url, variables) => proxyFor(new URL(url), (name) => variables[name])?.href;
const NONE = Object.fromEntries(
  ["HTTP", "HTTPS", "ALL", "NO"].flatMap((it) => [`${it}_PROXY`, `${it.toLowerCase()}_proxy`])
    .map((name) => [name, ""]),
);

/** A proxy that puts every connection through to one port of this machine. */
function proxyTo(port) {
  const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const heads = [];
  (async () => {
    for await (const near of listener) {
      const buffer = new Uint8Array(4_096);
      heads.push(new TextDecoder().decode(buffer.subarray(0, await near.read(buffer))));
      const far = await Deno.connect({ hostname: "127.0.0.1", port });
      await near.write(new TextEncoder().encode("HTTP/1.1 200 OK\r\n\r\n"));
      Promise.allSettled([near.readable.pipeTo(far.writable), far.readable.pipeTo(near.writable)]);
    }
  })();
  const host = `127.0.0.1:${listener.addr.port}`;
  return { host, heads, [Symbol.dispose]: () => listener.close() };
}

Deno.test("the scheme's own proxy comes before ALL_PROXY, and needs no scheme itself", () => {
  const variables = { https_proxy: "secure:1", ALL_PROXY: "socks5://all:2" };
  assert.equal(through("https://a.test/", variables), "http://secure:1/");
  assert.equal(through("http://a.test/", variables), "socks5://all:2");
  assert.equal(through("https://a.test/", { HTTP_PROXY: "plain:1" }), undefined);
  assert.throws(
    () => through("http://a.test/", { HTTP_PROXY: "ftp://me:sesame@p" }),
    ({ message }) => message === "HTTP_PROXY is not the address of a proxy.",
  );
});

Deno.test("this machine and what NO_PROXY lists are reached directly", () => {
  const isDirect = (host, NO_PROXY) => !through(`https://${host}/`, { ALL_PROXY: "p", NO_PROXY });
  for (const host of ["localhost:1", "app.localhost", "127.8.0.1", "[::1]", "0.0.0.0"]) {
    assert.ok(isDirect(host), host);
  }
  for (
    const [list, direct, proxied] of [
      ["*", "192.0.2.1"],
      ["x.test, A.test", "b.a.test", "ba.test"],
      [".a.test *.b.test", "a.test", "localhost.test"],
      ["a.test:443", "a.test", "a.test:8443"],
      ["192.0.2.0/25", "192.0.2.127", "192.0.2.128"],
      ["2001:db8::/32", "[2001:db8::5]", "[2001:db9::5]"],
      ["2001:db8::1,", "[2001:db8::1]", "[2001:db8::2]"],
    ]
  ) {
    assert.ok(isDirect(direct, list), list);
    if (proxied) assert.ok(!isDirect(proxied, list), list);
  }
});

Deno.test("loopback is not proxied, even when the variables may not be read", async () => {
  await using server = scripted();
  await using proxy = scripted();
  const env = { ...NONE, HTTP_PROXY: new URL(proxy.url).origin };
  for (const flags of [["-A"], ["--allow-net"]]) {
    assert.match((await cli(["inspect", "--url", server.url], { env, flags })).stdout, /scripted/);
  }
  assert.deepEqual(proxy.seen, []);
});

Deno.test("the same proxy is taken, with its password, with and without -k", async () => {
  const { cert, key } = await privateCertificate();
  await using server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, cert, key, onListen() {} },
    async (request) => {
      const message = await request.json();
      if (message.method !== "initialize") return new Response(null, { status: 202 });
      return Response.json(greeting(message, { capabilities: {} }));
    },
  );
  const args = ["inspect", "--url", "https://mcp.invalid/mcp", "--protocol-version", "legacy"];
  for (const [flags, shown] of [[[], /certificate/], [["-k"], /scripted/]]) {
    using proxy = proxyTo(server.addr.port);
    const env = { ...NONE, ALL_PROXY: `me:a%40b@${proxy.host}`, NO_PROXY: "cp.invalid" };
    const { stdout, stderr } = await cli([...args, ...flags], { env });
    assert.match(stdout + stderr, shown);
    assert.match(proxy.heads[0], /^CONNECT mcp.invalid:443 /);
    assert.ok(proxy.heads[0].includes(`Basic ${btoa("me:a@b")}`), proxy.heads[0]);
  }
});
