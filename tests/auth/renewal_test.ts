import assert from "node:assert/strict";
import { createAuthorizer } from "../../src/auth/authorizer.ts";
import { contextFor } from "./context.ts";
import { type Behaviour, CLIENT, isFor, protectedServer } from "./protected_server.ts";

/** An authorizer with client credentials, and `refuse`, which plays a request that is refused. */
function setUp(behaviour?: Behaviour) {
  const server = protectedServer(behaviour);
  const before = Deno.env.get("XDG_CONFIG_HOME");
  Deno.env.set("XDG_CONFIG_HOME", server.home.path);
  const context = contextFor(server.url, { clientId: CLIENT.id, clientSecret: CLIENT.secret });
  const authorizer = createAuthorizer(context.target, context);
  return {
    ...server,
    authorizer,
    refuse: async (status = 401, challenge = "Bearer") =>
      authorizer.recover({ status, challenge, sent: await authorizer.header() }),
    [Symbol.asyncDispose]() {
      if (before === undefined) Deno.env.delete("XDG_CONFIG_HOME");
      else Deno.env.set("XDG_CONFIG_HOME", before);
      return server[Symbol.asyncDispose]();
    },
  };
}

Deno.test("requests that are refused together share one new token", async () => {
  await using it = setUp();
  for (const tokens of [1, 2]) {
    const sent = await Promise.all([1, 2, 3, 4].map(() => it.authorizer.header()));
    const again = await Promise.all(
      sent.map((sent) => it.authorizer.recover({ status: 401, sent })),
    );
    assert.deepEqual(again, [true, true, true, true]);
    assert.equal(it.seen.grants.length, tokens);
    it.authorizer.accepted((await it.authorizer.header())!);
  }
});

Deno.test("a token that has never been accepted is not replaced", async () => {
  await using it = setUp();
  assert.deepEqual([await it.refuse(), await it.refuse(), await it.refuse()], [true, false, false]);
  assert.match(it.authorizer.advice()!, /has just issued/);
  it.authorizer.accepted((await it.authorizer.header())!);
  assert.equal(await it.refuse(), true, "it has served one request, and may have expired since");
});

Deno.test("a plain 403 is an answer, and each missing scope is asked for once", async () => {
  await using it = setUp();
  await it.refuse();
  const lacking = (scope: string) =>
    it.refuse(403, `Bearer error="insufficient_scope", scope="${scope}"`);
  assert.equal(await it.refuse(403), false);
  assert.deepEqual([await lacking("forbidden"), await lacking("forbidden")], [false, false]);
  assert.deepEqual([await lacking("more"), await lacking("more")], [true, false]);
  assert.equal(it.seen.authority.filter((request) => isFor(request, "/token")).length, 3);
  assert.equal(it.seen.grants.at(-1)!.scope, "read more");
});

Deno.test("a denied client does not ask again, but one that met an outage does", async () => {
  for (const [status, requests] of [[400, 1], [503, 2]]) {
    await using it = setUp({
      atAuthority: (request) => isFor(request, "/token") ? new Response("", { status }) : undefined,
    });
    assert.deepEqual([await it.refuse(), await it.refuse()], [false, false]);
    assert.equal(it.seen.authority.filter((request) => isFor(request, "/token")).length, requests);
  }
});

Deno.test("the lifetime of a token decides whether it is replaced unasked", async () => {
  for (const [expires_in, grants] of [[1e-9, 2], ["3600", 1], [null, 1], [0, 1]] as const) {
    await using it = setUp({ tokenFields: { expires_in, refresh_token: null, id_token: "?" } });
    await it.refuse();
    assert.equal(await it.authorizer.header(), `Bearer ${it.seen.secrets.at(-1)}`);
    assert.equal(it.seen.grants.length, grants);
  }
});

Deno.test("a token that cannot go into a Bearer header is refused", async () => {
  for (const tokenFields of [{ access_token: "a\r\nX-Evil: 1" }, { token_type: "DPoP" }]) {
    await using it = setUp({ tokenFields });
    assert.equal(await it.refuse(), false);
    assert.match(it.authorizer.advice()!, /did not answer with a Bearer access_token/);
  }
});
