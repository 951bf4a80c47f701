import assert from "node:assert/strict";
import { discover } from "../../src/client/discover.ts";
import { Secrets } from "../../src/common/secrets.ts";
import {
  clientOf,
  failureOf,
  greeting,
  httpTarget,
  quirky,
  refusal,
  reply,
  scripted,
  stdioTarget,
} from "../transport/targets.ts";

const EMPTY = { tools: [], resources: [], resourceTemplates: [], prompts: [] };
const named = (...names) => names.map((name) => ({ name }));

/** Discovers a server whose methods give these results, or these whole answers. */
async function snapshotOf(methods, { secrets = new Secrets(), query = "", ...settings } = {}) {
  await using server = scripted((message) => {
    const answer = methods[message.method]?.(message.params ?? {}, message);
    if (answer instanceof Response || answer?.jsonrpc) return answer;
    if (answer || message.method?.endsWith("/list")) return reply(message.id, answer ?? EMPTY);
  });
  await using client = await clientOf(httpTarget(server.url + query, settings));
  return await discover(client, { completions: true, secrets });
}

Deno.test("only what is advertised is listed", async () => {
  const snapshot = await snapshotOf({
    initialize: (_, message) => greeting(message, { capabilities: { tools: {}, prompts: null } }),
    "tools/list": () => ({ tools: named("t") }),
    "prompts/list": () => ({ prompts: named("p") }),
  });
  assert.deepEqual([snapshot.tools, snapshot.prompts], [named("t"), []]);
});

Deno.test("every page is followed, an empty cursor too, and one that never advances is a warning", async () => {
  const snapshot = await snapshotOf({
    "tools/list": ({ cursor }) =>
      cursor === "" ? { tools: named("b") } : { tools: named("a"), nextCursor: "" },
    "prompts/list": () => ({ prompts: [{ name: "p" }, { title: "nameless" }], nextCursor: "same" }),
    "resources/list": ({ cursor }, { id }) =>
      cursor === ""
        ? refusal(id, -32602)
        : { resources: [{ uri: "a:" }, { uri: "a:" }], nextCursor: "" },
  });
  assert.deepEqual([snapshot.tools, snapshot.prompts, snapshot.partial], [
    named("a", "b"),
    named("p"),
    undefined,
  ]);
  assert.deepEqual(snapshot.warnings, [
    'resources/list repeats a uri; the first of each is kept: "a:".',
    "prompts/list gave the same cursor twice, so the listing ends there.",
    'prompts/list has 1 entry without a "name", left out.',
  ]);
});

Deno.test("templates that are not implemented are recorded; any other failed listing is partial", async () => {
  const snapshot = await snapshotOf({
    "resources/templates/list": (_, { id }) => refusal(id, -32601),
    "prompts/list": (_, { id }) => refusal(id, -32601),
    "tools/list": ({ cursor }) =>
      cursor
        ? new Response("database down", { status: 500 })
        : { tools: named("a"), nextCursor: "2" },
  });
  assert.deepEqual(snapshot.unsupported, ["resource_templates"]);
  assert.deepEqual(Object.keys(snapshot.partial), ["tools", "prompts"]);
  assert.match(snapshot.partial.tools, /HTTP 500.*database down/);
  assert.deepEqual(snapshot.tools, named("a"));
});

Deno.test("an endless listing ends at the limit on entries, or on size", async () => {
  let page = 0;
  const description = "x".repeat(2 ** 23);
  const { partial } = await snapshotOf({
    "tools/list": () => ({
      tools: named(...Array(5_000).keys().map((n) => `${page}.${n}`)),
      nextCursor: `${page++}`,
    }),
    "prompts/list": () => ({ prompts: [], description, nextCursor: `${page++}` }),
  });
  assert.match(partial.tools, /20000 entries/);
  assert.match(partial.prompts, /64 MiB/);
});

Deno.test("a listing that wants credentials is a credentials failure, not a partial snapshot", async () => {
  const refused = snapshotOf({ "tools/list": () => new Response(null, { status: 401 }) });
  assert.equal((await failureOf(refused)).kind, "credentials");
});

Deno.test("completions give real values, with the earlier ones as context", async () => {
  const { completions } = await snapshotOf({
    "prompts/list": () => ({
      prompts: [{ name: "__proto__", arguments: named("team", "broken", "member") }],
    }),
    "resources/templates/list": () => ({
      resourceTemplates: [{ uriTemplate: "a://{id}" }, { uriTemplate: "a://{" }],
    }),
    "completion/complete": ({ argument, context }, { id }) =>
      argument.name === "broken" ? refusal(id, -32603) : {
        completion: { values: [`${argument.name} of ${context?.arguments.team ?? "all"}`, "x"] },
      },
  });
  assert.equal(
    JSON.stringify(completions),
    '{"prompts":{"__proto__":{"team":"team of all","member":"member of team of all"}},"templates":{"a://{id}":{"id":"id of all"}}}',
  );
});

Deno.test("no secret reaches the snapshot, even one that the server echoes", async () => {
  const token = "tok-0123456789";
  const secrets = new Secrets();
  secrets.add(token, "token");
  const snapshot = await snapshotOf({
    "tools/list": () => ({ tools: [{ name: "t", description: `for ${token}` }] }),
    "prompts/list": (_, { id }) => refusal(id, 1, `bad ${token}`),
  }, { secrets, query: `?key=${token}`, headers: { "X-Key": token } });
  assert.doesNotMatch(JSON.stringify(snapshot), /tok-/);
  assert.match(snapshot.source.url, /\?key=\{\{query_key\}\}$/);
  assert.deepEqual(snapshot.source.headers, ["X-Key"]);
});

Deno.test("a banner on stdout is a warning, and the source names only the program", async () => {
  await using client = await clientOf(
    stdioTarget(quirky("banner"), { shownWords: ["deno", "run"] }),
  );
  const { warnings, source } = await discover(client, {
    completions: true,
    secrets: new Secrets(),
  });
  assert.match(warnings.join(), /not MCP to stdout.*Starting up…$/);
  assert.deepEqual(source, { stdio: "deno" });
});
