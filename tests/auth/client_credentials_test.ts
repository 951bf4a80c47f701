import assert from "node:assert/strict";
import { generateKeyPairSync, verify } from "node:crypto";
import { cli } from "../support/cli.ts";
import { demoHttp, serve } from "../support/servers.ts";
import { CLIENT, isFor, protectedServer } from "./protected_server.ts";

const AS_CLIENT = ["--client-id", CLIENT.id];
const ADD = ["tools", "call", "add", "--arg", "a=1", "--arg", "b=2"];

Deno.test("an open server needs no permission but the network, even with a client id", async () => {
  await using server = demoHttp();
  const flags = [`--allow-net=${new URL(server.url).host}`];
  const { code, stderr } = await cli(["inspect", ...AS_CLIENT, ...server.target], { flags });
  assert.equal(code, 0, stderr);
});

Deno.test("a refusal without credentials is exit 3 and names the login", async () => {
  await using server = protectedServer();
  const flags = [`--allow-net=${new URL(server.url).host}`];
  const [full, confined] = await Promise.all([
    server.run("inspect"),
    cli(["inspect", ...server.target], { flags }),
  ]);
  for (const { code, stderr } of [full, confined]) {
    assert.equal(code, 3);
    assert.ok(stderr.includes(`mcp2postman login --url ${server.url}\n`), stderr);
  }
  assert.match(confined.stderr, /--allow-env --allow-read/);
  assert.equal(server.seen.authority.length, 0);
});

Deno.test("client credentials get one token, and the snapshot says how", async () => {
  await using server = protectedServer({ method: "post" });
  const { code, stdout, stderr } = await server.run("inspect", "--json", "--debug", ...AS_CLIENT);
  assert.equal(code, 0, stderr);
  assert.deepEqual(JSON.parse(stdout).protection, {
    resource: server.url,
    issuer: server.issuer,
    authorization_endpoint: `${server.issuer}/authorize`,
    token_endpoint: `${server.issuer}/token`,
    scope: "read",
    token_endpoint_auth_method: "client_secret_post",
  });
  assert.deepEqual(server.grantTypes(), ["client_credentials"]);
  server.assertNoSecretIn(stdout + stderr + JSON.stringify(server.entry()));
});

Deno.test("a config's oauth block gives the client, its secret and its scope", async () => {
  await using server = protectedServer();
  const oauth = { clientId: CLIENT.id, clientSecret: CLIENT.secret, scope: "a b" };
  const config = server.home.write("mcp.json", { mcpServers: { s: { url: server.url, oauth } } });
  const { code, stderr } = await cli(["tools", "list", "--config", config], {
    env: { XDG_CONFIG_HOME: server.home.path },
  });
  assert.equal(code, 0, stderr);
  assert.equal(server.seen.grants[0].scope, "a b");
});

Deno.test("a missing scope is added to those held, and a denied one is named", async () => {
  await using server = protectedServer({ toolScopes: { add: "sum" } });
  assert.equal((await server.run(...ADD, ...AS_CLIENT)).code, 0);
  assert.deepEqual(server.seen.grants.map(({ scope }) => scope), ["read", "read sum"]);

  server.behaviour.toolScopes = { add: "forbidden" };
  const { code, stderr } = await server.run(...ADD, ...AS_CLIENT);
  assert.equal(code, 3);
  assert.match(stderr, /invalid_scope.*\n.*"read forbidden"/);
});

Deno.test("a denial is exit 3, and cannot show the secret or steer the terminal", async () => {
  const error_description = `no such secret: ${CLIENT.secret} \x1b[2J`;
  await using server = protectedServer({
    atAuthority: (request) =>
      isFor(request, "/token")
        ? Response.json({ error: "invalid_client", error_description }, { status: 401 })
        : undefined,
  });
  const { code, stdout, stderr } = await server.run("inspect", "--json", ...AS_CLIENT);
  assert.equal(code, 3);
  assert.match(stderr, /HTTP 401, invalid_client, no such secret.*\n.*MCP2POSTMAN_CLIENT_SECRET/);
  assert.ok(!stderr.includes("\x1b"));
  server.assertNoSecretIn(stdout + stderr);
});

Deno.test("the user's own header is never replaced, and its server is described", async () => {
  await using server = protectedServer();
  const refused = await server.run("inspect", "-H", "Authorization: Bearer stale", ...AS_CLIENT);
  assert.equal(refused.code, 3);
  assert.match(refused.stderr, /Authorization header that you gave/);
  assert.equal(server.seen.authority.length, 0);

  const own = ["-H", `authorization: Bearer ${server.tokenByHand()}`, "-H", "X-Team: blue"];
  const described = await server.run("inspect", "--json", ...own);
  assert.equal(JSON.parse(described.stdout).protection.token_endpoint, `${server.issuer}/token`);
  assert.deepEqual(server.seen.grants, []);
  for (const { headers } of server.seen.authority) {
    assert.ok(!headers.has("authorization") && !headers.has("x-team"));
  }

  server.behaviour.atAuthority = () => new Response(null, { status: 500 });
  const undescribed = await server.run("inspect", "--json", ...own);
  assert.deepEqual(JSON.parse(undescribed.stdout).protection, {});
});

Deno.test("a Bearer header does not make an open server a protected one", async () => {
  await using server = demoHttp();
  const args = ["inspect", "--json", "-H", "Authorization: Bearer unneeded", ...server.target];
  const { code, stdout } = await cli(args);
  assert.equal(code, 0);
  assert.equal(JSON.parse(stdout).protection, undefined);
});

Deno.test("a secret stays with the authorization server that it belongs to", async () => {
  await using server = protectedServer();
  await using other = protectedServer();
  assert.equal((await server.run("tools", "list", ...AS_CLIENT)).code, 0);
  server.behaviour.resourceMetadata = { authorization_servers: [other.issuer] };
  const remembered = await server.run("tools", "list", ...AS_CLIENT);
  const pinned = await cli(["tools", "list", ...AS_CLIENT, ...server.target], {
    env: { ...other.env, MCP2POSTMAN_CLIENT_ISSUER: server.issuer },
  });
  for (const { code, stderr } of [remembered, pinned]) {
    assert.equal(code, 3);
    assert.ok(stderr.includes(`belongs to ${server.issuer}`), stderr);
  }
  assert.ok(!other.seen.authority.some((request) => request.method === "POST"));

  server.behaviour.resourceMetadata = { authorization_servers: [other.issuer, server.issuer] };
  assert.equal((await server.run("tools", "list", ...AS_CLIENT)).code, 0);
});

Deno.test("a redirect from the token endpoint is not followed", async () => {
  let reached = false;
  await using elsewhere = serve(() => new Response(String(reached = true)));
  await using server = protectedServer({
    atAuthority: (request) =>
      isFor(request, "/token") ? Response.redirect(elsewhere.url, 307) : undefined,
  });
  const { code, stderr } = await server.run("inspect", ...AS_CLIENT);
  assert.equal(code, 3);
  assert.match(stderr, /HTTP 307/);
  assert.ok(!reached);
});

Deno.test("an RSA key signs an assertion, and a key that is none is explained", async () => {
  const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  let assertion = "";
  await using server = protectedServer({
    atAuthority: async (request) => {
      if (!isFor(request, "/token")) return undefined;
      assertion = new URLSearchParams(await request.text()).get("client_assertion")!;
      return Response.json({ access_token: server.tokenByHand(), token_type: "bearer" });
    },
  });
  const withKey = (key: string) =>
    cli(["tools", "list", ...AS_CLIENT, ...server.target], {
      env: { ...server.env, MCP2POSTMAN_CLIENT_KEY: key },
    });
  const pem = String(privateKey.export({ type: "pkcs8", format: "pem" }));
  const signed = await withKey(pem.replaceAll("\n", "\\n"));
  assert.equal(signed.code, 0, signed.stderr);
  const [header, payload, signature] = assertion.split(".");
  const bytes = Uint8Array.fromBase64(signature, { alphabet: "base64url" });
  assert.ok(verify("sha256", new TextEncoder().encode(`${header}.${payload}`), publicKey, bytes));

  const { code, stderr } = await withKey("./key.pem");
  assert.equal(code, 3);
  assert.match(stderr, /MCP2POSTMAN_CLIENT_KEY does not hold/);
});
