import assert from "node:assert/strict";
import { RpcError } from "../../src/client/replies.ts";
import { Secrets } from "../../src/common/secrets.ts";
import { clientOf, failureOf, httpTarget, refusal, reply, scripted } from "../transport/targets.ts";

function modern(script) {
  return scripted((message) =>
    reply(
      message.id,
      message.method === "server/discover"
        ? { supportedVersions: ["2026-07-28"] }
        : script(message.params),
    )
  );
}

Deno.test("a notification answered 200 or 204 does not stop the client, which ends its session", async () => {
  for (const status of [200, 204]) {
    await using server = scripted(({ method }) =>
      method?.startsWith("notif") ? new Response(null, { status }) : undefined
    );
    const client = await clientOf(httpTarget(server.url));
    assert.deepEqual(await client.request("ping"), {});
    await client.close();
    await client.close();
    const endings = server.seen.filter(({ verb }) => verb === "DELETE");
    assert.deepEqual(endings.map(({ headers }) => headers["mcp-session-id"]), ["s1"]);
  }
});

Deno.test("a session that is gone is opened again once, for all requests that found it gone", async () => {
  let gone = /^$/;
  await using server = scripted((_, { headers }) =>
    gone.test(headers.get("mcp-session-id") ?? "none")
      ? new Response("gone", { status: 404 })
      : undefined
  );
  await using client = await clientOf(httpTarget(server.url));
  const openings = () => server.methods().filter((method) => method === "initialize").length;
  gone = /s1/;
  assert.deepEqual(await Promise.all([client.request("ping"), client.request("ping")]), [{}, {}]);
  assert.equal(openings(), 2);
  gone = /s\d/;
  assert.match((await failureOf(client.request("ping"))).message, /HTTP 404/);
  assert.equal(openings(), 3);
  const ids = server.seen.flatMap(({ id }) => id ?? []);
  assert.equal(new Set(ids).size, ids.length);
});

Deno.test("an error keeps its object, and a long one is not cut within a secret", async () => {
  const secret = "sk-0123456789abcdef";
  await using server = scripted(({ id, method }) =>
    method === "m" ? refusal(id, -32602, `x ${`${secret} `.repeat(500)}`, 7) : undefined
  );
  await using client = await clientOf(httpTarget(server.url));
  const failure = await failureOf(client.request("m"));
  assert.ok(failure instanceof RpcError);
  assert.deepEqual([failure.error.code, failure.error.data], [-32602, 7]);
  const secrets = new Secrets();
  secrets.add(secret);
  assert.doesNotMatch(secrets.redact(failure.message), /sk-/);
});

Deno.test("a modern call mirrors its parameters, and returns the state that it is handed", async () => {
  await using server = modern(({ requestState }) =>
    requestState === "ss"
      ? { done: true }
      : { resultType: "input_required", requestState: `${requestState ?? ""}s` }
  );
  await using client = await clientOf(httpTarget(server.url));
  const mirrors = [{ name: "Region", path: ["region"] }];
  assert.deepEqual(
    await client.request("tools/call", { name: "t", arguments: { region: "eu" } }, { mirrors }),
    { done: true },
  );
  const { headers, params } = server.seen.at(-1);
  assert.deepEqual([headers["mcp-name"], headers["mcp-param-region"], params.arguments], [
    "t",
    "eu",
    { region: "eu" },
  ]);
});

Deno.test("a modern call that wants input, or never finishes, fails and says why", async () => {
  await using server = modern(({ inputRequests }) => ({
    resultType: "input_required",
    requestState: "s",
    inputRequests,
  }));
  await using client = await clientOf(httpTarget(server.url));
  const asking = client.request("tools/call", {
    inputRequests: { a: { method: "elicitation/create" } },
  });
  assert.match(
    (await failureOf(asking)).message,
    /asks for elicitation\/create, which was declined/,
  );
  assert.match((await failureOf(client.request("tools/call"))).message, /after 10 rounds/);
});
