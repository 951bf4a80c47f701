import assert from "node:assert/strict";
import { bearerChallenge } from "../../src/auth/challenge.ts";
import { discoverAuthority } from "../../src/auth/discovery.ts";
import { secureUrl } from "../../src/auth/http.ts";
import { storeFolder } from "../../src/auth/store.ts";
import { fc } from "../support/fast_check.ts";
import { serve } from "../support/servers.ts";
import { contextFor } from "./context.ts";

const RESOURCE = "/.well-known/oauth-protected-resource";
const SERVER = "/.well-known/oauth-authorization-server";

/** Discovers at a server that has these documents, and a web page at every other path. */
async function discoverAmong(documents: (origin: string) => Record<string, object>) {
  const paths: string[] = [];
  await using server = serve((request) => {
    const { origin, pathname } = new URL(request.url);
    paths.push(pathname);
    const found = {
      [SERVER]: { issuer: origin, token_endpoint: `${origin}/t` },
      ...documents(origin),
    }[pathname];
    if (found instanceof Response) return found;
    return found ? Response.json(found) : new Response("<!doctype html>");
  });
  const { origin } = new URL(server.url);
  const challenge = { metadataUrl: `${origin}/named`, scopes: [] };
  return { ...await discoverAuthority(contextFor(server.url), challenge), origin, paths };
}

Deno.test("metadata is looked for at the challenge's URL, with the path, then at the root", async () => {
  const { resource, origin, paths } = await discoverAmong((origin) => ({
    [RESOURCE]: { resource: origin, authorization_servers: [`${origin}/`] },
  }));
  assert.deepEqual(paths, ["/named", `${RESOURCE}/mcp`, RESOURCE, SERVER]);
  assert.equal(resource, origin);
});

Deno.test("metadata may be behind a redirect, and a loop ends", async () => {
  const { scopes } = await discoverAmong((origin) => ({
    "/named": Response.redirect(`${origin}/named`),
    [RESOURCE]: Response.redirect(`${origin}/moved`),
    "/moved": { resource: `${origin}/mcp/`, scopes_supported: ["a", 1] },
  }));
  assert.deepEqual(scopes, ["a"]);
});

Deno.test("a resource must be the server's URL or lie above it", async () => {
  for (
    const tail of ["/m", "/mcp/deeper", "/other", "/mcp#part", ".example/mcp", "@localhost/mcp"]
  ) {
    await assert.rejects(
      discoverAmong((origin) => ({ "/named": { resource: origin + tail } })),
      /is for the resource/,
    );
  }
});

Deno.test("a server that is its own issuer may give it a path, but no other origin", async () => {
  const claiming = (issuer: (origin: string) => string, more = (_: string) => ({})) =>
    discoverAmong((origin) => ({
      [SERVER]: { issuer: issuer(origin), token_endpoint: `${origin}/t` },
      ...more(origin),
    }));
  const { server, origin } = await claiming((origin) => `${origin}/oauth`);
  assert.equal(server.issuer, `${origin}/oauth`);
  await assert.rejects(claiming(() => "https://a.example"), /names another issuer/);
  const named = (resource: string) => ({
    [RESOURCE]: { resource, authorization_servers: [resource] },
  });
  await assert.rejects(claiming((origin) => `${origin}/oauth`, named), /names another issuer/);
});

Deno.test("an outage is not taken for a server without metadata", async () => {
  await assert.rejects(
    discoverAmong(() => ({ "/named": new Response(null, { status: 502 }) })),
    /answered HTTP 502/,
  );
});

Deno.test("an endpoint that is no web address is refused", async () => {
  await assert.rejects(
    discoverAmong((issuer) => ({
      [SERVER]: { issuer, token_endpoint: `${issuer}/t`, authorization_endpoint: "file:///x" },
    })),
    /authorization_endpoint is file:\/\/\/x, which is not an https URL/,
  );
});

Deno.test("plain http is only for loopback, and only when the server is there too", () => {
  const [local, remote] = [contextFor("http://localhost:1/"), contextFor("https://a.example/")];
  for (const url of ["http://localhost:2/", "http://127.0.0.2/", "http://[::1]/"]) {
    assert.equal(secureUrl(local, url, "URL").href, url);
    assert.throws(() => secureUrl(remote, url, "URL"), /not an https URL/);
  }
  for (const url of ["http://a.example/", "http://127.0.0.1.example/", "javascript:1", "/t"]) {
    assert.throws(() => secureUrl(local, url, "URL"), /not an https URL/);
  }
});

Deno.test("the Bearer challenge is found among others, however it is quoted", () => {
  const cases: [string | undefined, string[] | undefined, string?][] = [
    [undefined, undefined],
    ["bearer", []],
    ['Basic realm="Bearer scope=x"', undefined],
    ['Basic scope="x", Bearer Scope = "a  b a", DPoP scope="y"', ["a", "b"]],
    ["Negotiate YQ==, Bearer resource_metadata=https://a/b?c=d,scope=a", ["a"], "https://a/b?c=d"],
    ['Bearer error_description="say \\"hi\\", scope=x" scope="a"', ["a"]],
  ];
  for (const [header, scopes, metadataUrl] of cases) {
    assert.deepEqual(bearerChallenge(header)?.scopes, scopes, header);
    assert.equal(bearerChallenge(header)?.metadataUrl, metadataUrl, header);
  }
});

Deno.test("no text in a quoted value leaks into another parameter", async () => {
  const quote = (text: string) => `"${text.replace(/["\\]/g, "\\$&")}"`;
  const text = fc.string({ unit: fc.constantFrom('"', "\\", ",", " ", "=", "scope", "Bearer") });
  await fc.assert(
    fc.property(text, text, (realm, error) => {
      const header = `Basic realm=${quote(realm)}, Bearer error=${quote(error)}, scope="a"`;
      assert.deepEqual(bearerChallenge(header), { metadataUrl: undefined, scopes: ["a"], error });
    }),
    { seed: 1 },
  );
});

Deno.test("the store is in the config folder of each system", () => {
  const folder = (os: typeof Deno.build.os, variables: Record<string, string>) =>
    storeFolder((name) => variables[name], os)?.replace("/mcp2postman/auth", "");
  assert.equal(folder("linux", { HOME: "/h", XDG_CONFIG_HOME: "relative" }), "/h/.config");
  assert.equal(folder("darwin", { HOME: "/h", XDG_CONFIG_HOME: "/x" }), "/x");
  assert.equal(folder("darwin", { HOME: "/h" }), "/h/Library/Application Support");
  assert.equal(folder("windows", { APPDATA: "C:\\a" }), "C:\\a\\mcp2postman\\auth");
  assert.equal(folder("windows", { APPDATA: "C:relative" }), undefined);
  assert.equal(folder("linux", {}), undefined);
});
