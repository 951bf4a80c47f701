import assert from "node:assert/strict";
import { cli, scratch, spawnCli } from "../support/cli.ts";
import { demoHttp, demoStdio } from "../support/servers.ts";
import { browse, login } from "./person.ts";
import { CLIENT, isFor, protectedServer } from "./protected_server.ts";

const ADD = ["tools", "call", "add", "--arg", "a=1", "--arg", "b=2"];
const onWindows = Deno.build.os === "windows";

Deno.test("a sign-in is kept for the user alone, used at once, and ended by logout", async () => {
  await using server = protectedServer();
  const signIn = await server.signIn("--debug");
  assert.equal(signIn.page?.status, 200);
  if (!onWindows) {
    assert.equal(Deno.statSync(server.store).mode! & 0o777, 0o700);
    assert.equal(Deno.statSync(server.entryPath()).mode! & 0o777, 0o600);
  }

  server.seen.resource.length = 0;
  const call = await server.run(...ADD, "--debug");
  assert.equal(call.code, 0, call.stderr);
  assert.ok(server.seen.resource.every(({ headers }) => headers.has("authorization")));
  const { protection } = JSON.parse((await server.run("inspect", "--json")).stdout);
  assert.equal(protection.issuer, server.issuer);

  const { refresh } = server.entry().login.tokens;
  const logout = await server.run("logout", "--json");
  assert.deepEqual(JSON.parse(logout.stdout), { removed: true, revoked: true });
  assert.deepEqual(server.seen.revoked, [refresh]);
  assert.equal((await server.run(...ADD)).code, 3);
  assert.match((await server.run("logout")).stdout, /Nothing is stored/);
  server.assertNoSecretIn([signIn, call].map((run) => run.stdout + run.stderr).join());
});

Deno.test("a token goes neither to another path nor out for another client", async () => {
  await using server = protectedServer();
  await server.signIn();
  server.seen.resource.length = 0;
  const env = { XDG_CONFIG_HOME: server.home.path };
  assert.equal((await cli(["inspect", "--url", `${server.url}/other`], { env })).code, 3);
  assert.equal((await cli(["inspect", "--client-id", "x", ...server.target], { env })).code, 3);
  assert.ok(!server.seen.resource.some(({ headers }) => headers.has("authorization")));
});

Deno.test("two runs that refresh at once spend the refresh token once", async () => {
  await using server = protectedServer();
  await server.signIn();
  server.expireAccessTokens();
  // The first refresh is held up until both runs have been refused.
  const bothRefused = Promise.withResolvers<undefined>();
  const runs = new Set();
  server.behaviour.atResource = ({ headers }) => {
    if (runs.add(headers.get("x-run")).size === 2) bothRefused.resolve(undefined);
    return undefined;
  };
  server.behaviour.atAuthority = () => bothRefused.promise;
  server.seen.authority.length = 0;
  const results = await Promise.all([1, 2].map((run) => server.run(...ADD, "-H", `X-Run: ${run}`)));
  assert.deepEqual(results.map(({ code }) => code), [0, 0]);
  assert.equal(server.seen.authority.length, 1);

  server.expireAccessTokens();
  assert.equal((await server.run(...ADD)).code, 0, "the rotated token was stored");
});

Deno.test("Ctrl+C during a refresh keeps the rotated token", { ignore: onWindows }, async () => {
  await using server = protectedServer();
  await server.signIn();
  server.expireAccessTokens();
  const child = spawnCli([...ADD, ...server.target], {
    env: { XDG_CONFIG_HOME: server.home.path },
  });
  server.behaviour.atAuthority = () => {
    child.kill("SIGINT");
    return new Promise((resolve) => setTimeout(resolve, 300));
  };
  const before = server.entry().login.tokens.refresh;
  await child.stdin.close();
  assert.equal((await child.output()).code, 5);
  assert.notEqual(server.entry().login.tokens.refresh, before);
  server.behaviour.atAuthority = undefined;
  server.expireAccessTokens();
  assert.equal((await server.run(...ADD)).code, 0);
});

Deno.test("a token that is due is renewed before it is refused", async () => {
  await using server = protectedServer();
  await server.signIn();
  const entry = server.entry();
  entry.login.tokens.renewAt = 1;
  Deno.writeTextFileSync(server.entryPath(), JSON.stringify(entry));
  server.seen.resource.length = 0;
  assert.equal((await server.run(...ADD)).code, 0);
  const sent = new Set(server.seen.resource.map(({ headers }) => headers.get("authorization")));
  assert.deepEqual([...sent], [`Bearer ${server.entry().login.tokens.access}`]);
  assert.deepEqual(server.grantTypes(), ["authorization_code", "refresh_token"]);
});

Deno.test("an outage keeps the sign-in, and a dead refresh token names the login", async () => {
  await using server = protectedServer();
  await server.signIn();
  server.expireAccessTokens();
  server.behaviour.atAuthority = () => new Response(null, { status: 503 });
  assert.match((await server.run(...ADD)).stderr, /answered HTTP 503/);
  assert.ok(server.entry().login.tokens);

  server.behaviour.atAuthority = undefined;
  server.revokeRefreshTokens();
  const { code, stderr } = await server.run(...ADD);
  assert.equal(code, 3);
  assert.match(stderr, /invalid_grant.*\n.*mcp2postman login --url/);
  assert.equal(server.entry().login.tokens, undefined);
});

Deno.test("a missing scope names a login, and that login keeps the earlier scopes", async () => {
  await using server = protectedServer({ toolScopes: { add: "$(sum)" } });
  await server.signIn();
  const { code, stderr } = await server.run(...ADD);
  assert.equal(code, 3);
  assert.ok(stderr.includes(`login --url ${server.url} --scope 'read $(sum)'`), stderr);
  await server.signIn("--scope", "$(sum)");
  assert.equal(server.seen.authorizations[1].scope, "read $(sum)");
  assert.equal((await server.run(...ADD)).code, 0);
});

Deno.test("a registered client is remembered for refreshing and for the next sign-in", async () => {
  await using server = protectedServer();
  await server.signIn("--client-id", CLIENT.id);
  server.expireAccessTokens();
  assert.equal((await server.run(...ADD)).code, 0);
  await server.signIn();
  assert.deepEqual(server.seen.authorizations.map((it) => it.client_id), [CLIENT.id, CLIENT.id]);
  assert.ok(!server.seen.authority.some((request) => isFor(request, "/register")));
});

Deno.test("a client that must have a secret is registered to send it in the body", async () => {
  const methods = ["client_secret_basic", "client_secret_post"];
  await using server = protectedServer({
    method: "post",
    metadata: { token_endpoint_auth_methods_supported: methods },
    atAuthority: async (request) =>
      isFor(request, "/register")
        ? Response.json({
          ...await request.json(),
          client_id: CLIENT.id,
          client_secret: CLIENT.secret,
        })
        : undefined,
  });
  await server.signIn();
  assert.equal(server.entry().login.client.method, "client_secret_post");
});

Deno.test("a callback port that is taken is named", async () => {
  await using server = protectedServer();
  const { port } = new URL(server.url);
  const { code, stderr } = await server.run("login", "--no-browser", "--callback-port", port);
  assert.equal(code, 1);
  assert.match(stderr, new RegExp(`port ${port}.*\n.*--callback-port`));
});

Deno.test("an answer with another state is turned away, and the sign-in goes on", async () => {
  await using server = protectedServer();
  const { code, page } = await login(server.target, { env: server.env }, async (url) => {
    const stray = await browse(`${new URL(url).searchParams.get("redirect_uri")}?code=x&state=y`);
    return [stray.status, (await browse(url)).status];
  });
  assert.equal(code, 0);
  assert.deepEqual(page, [400, 200]);
});

Deno.test("a connection that the browser opens ahead and never uses does not hold login up", async () => {
  await using server = protectedServer();
  using held = new DisposableStack();
  const { code } = await login(server.target, { env: server.env }, async (url, child) => {
    const { port } = new URL(new URL(url).searchParams.get("redirect_uri")!);
    held.use(await Deno.connect({ hostname: "127.0.0.1", port: Number(port) }));
    held.adopt(setTimeout(() => child.kill("SIGKILL"), 15_000), clearTimeout);
    return await browse(url);
  });
  assert.equal(code, 0);
});

Deno.test("what a server says of a denied sign-in stays text", async () => {
  await using server = protectedServer();
  const { code, stderr, page } = await login(server.target, { env: server.env }, (url) => {
    const { redirect_uri, state } = Object.fromEntries(new URL(url).searchParams);
    const said = { state, error: "access_denied", error_description: "<b>no</b>\x1b[2J" };
    return browse(`${redirect_uri}?${new URLSearchParams(said)}`);
  });
  assert.equal(code, 3);
  assert.match(stderr, /access_denied, <b>no<\/b>\\u001b/);
  assert.match(page!.type!, /^text\/plain/);
});

Deno.test("Ctrl+C ends a sign-in that is waiting", { ignore: onWindows }, async () => {
  await using server = protectedServer();
  const { code } = await login(
    server.target,
    { env: server.env },
    (_url, child) => Promise.resolve(child.kill("SIGINT")),
  );
  assert.equal(code, 5);
});

Deno.test(
  "the browser gets the URL as one word, and no secret",
  { ignore: onWindows },
  async () => {
    await using server = protectedServer();
    const script = "await fetch(Deno.args[0] + Deno.env.get('MCP2POSTMAN_CLIENT_SECRET'))";
    const BROWSER = server.home.write(
      "my browser",
      `#!/bin/sh\nexec "${Deno.execPath()}" eval "${script}" "$@"\n`,
    );
    Deno.chmodSync(BROWSER, 0o755);
    const { code, stdout, stderr } = await cli(["login", "--json", ...server.target], {
      env: { ...server.env, BROWSER },
    });
    assert.equal(code, 0, stderr);
    assert.deepEqual(JSON.parse(stdout).scopes, ["read"]);
    assert.equal(server.seen.authorizations[0].scope, "read");
  },
);

Deno.test("with --json the sign-in URL is whole, though its host comes from a variable", async () => {
  await using server = protectedServer();
  const { origin, pathname } = new URL(server.url);
  const target = ["--url", `{{host}}${pathname}`, "--env-var", `host=${origin}`];
  const child = spawnCli(["login", "--no-browser", "--json", ...target], { env: server.env });
  await child.stdin.close();
  let stderr = "";
  for await (const text of child.stderr.pipeThrough(new TextDecoderStream())) {
    const url = /(http\S+)\n$/.exec(stderr += text)?.[1];
    if (url) await browse(url);
  }
  await child.stdout.cancel();
  await child.status;
  assert.equal(server.seen.authorizations[0].resource, server.url);
});

Deno.test("a damaged token file is named without being quoted, and login replaces it", async () => {
  await using server = protectedServer();
  await server.signIn();
  Deno.writeTextFileSync(server.entryPath(), `{"access": ${server.entry().login.tokens.access}`);
  const { code, stderr } = await server.run(...ADD, "--debug");
  assert.equal(code, 3);
  assert.match(stderr, /is damaged.*\n.*mcp2postman logout/);
  server.assertNoSecretIn(stderr);
  await server.signIn();
  assert.equal((await server.run(...ADD)).code, 0);
});

Deno.test("login says why it cannot work", async () => {
  using home = scratch();
  await using open = demoHttp();
  await using noPkce = protectedServer({ metadata: { code_challenge_methods_supported: null } });
  await using closed = protectedServer({ metadata: { registration_endpoint: null } });
  const cases: [string[], number, RegExp][] = [
    [open.target, 1, /asks for no sign-in/],
    [demoStdio().target, 2, /Only a server with a URL/],
    [noPkce.target, 3, /PKCE/],
    [closed.target, 3, /does not register clients.*\n.*--client-id/],
    [[...closed.target, "--client-metadata-url", "https://localhost"], 2, /with a path/],
  ];
  for (const [args, expected, words] of cases) {
    const { code, stderr } = await login(args, { env: { XDG_CONFIG_HOME: home.path } });
    assert.equal(code, expected, stderr);
    assert.match(stderr, words);
  }
});
