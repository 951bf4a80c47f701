import assert from "node:assert/strict";
import { cli, scratch } from "../support/cli.ts";
import { runNewman } from "../support/newman.ts";
import { catalogOf, httpServer, runTest, TOOLS_ONLY } from "./servers.ts";

/** Stores a server's contract and its collection. Gives the flags that test it against the former. */
async function stored(dir, server) {
  const files = ["-o", dir.file("c.json"), "--snapshot-out", dir.file("s.json")];
  await cli(["generate", ...server.target, ...TOOLS_ONLY, ...files]);
  return [...server.target, ...TOOLS_ONLY, "--from-snapshot", dir.file("s.json")];
}

Deno.test("a run whose own listing switches off its last tool is red, in either runner", async () => {
  using dir = scratch();
  const catalog = catalogOf("get_item");
  const { definition } = catalog.tools[0];
  delete definition.annotations;
  await using server = httpServer(catalog);
  const flags = await stored(dir, server);
  assert.equal((await runTest(...flags)).code, 0);

  definition.description = "Updates its cache, then returns an item";
  const run = await runTest(...flags);
  assert.deepEqual(run.having("fail"), ["tools/list"]);
  assert.match(run.stdout, /listing\.callable/);
  assert.ok(!(await runNewman(dir.file("c.json"))).green);
  // Its cases hold a made-up id, which a writer must not get.
  server.seen.length = 0;
  assert.equal((await runTest(...flags, "--allow-writes")).code, 1);
  assert.ok(!server.seen.includes("get_item"));
});

Deno.test("a tool that the contract says writes stays off in a revision without annotations", async () => {
  using dir = scratch();
  const catalog = catalogOf("get_item", "get_ticket");
  catalog.tools[1].definition.annotations = { readOnlyHint: false };
  await using server = httpServer(catalog);
  const flags = await stored(dir, server);
  for (const { definition } of catalog.tools) delete definition.annotations;
  const run = await runTest(...flags, "--protocol-version", "2024-11-05");
  assert.deepEqual(run.having("fail"), []);
  assert.ok(server.seen.includes("get_item") && !server.seen.includes("get_ticket"));
});

Deno.test("a field that the tested revision lacks is no change when the server still sends it", async () => {
  using dir = scratch();
  const catalog = catalogOf("a");
  Object.assign(catalog.tools[0].definition, { title: "A", outputSchema: { type: "object" } });
  const listing = { tools: [catalog.tools[0].definition] };
  await using server = httpServer(
    catalog,
    ({ id, method }, answer) =>
      method === "tools/list" ? Response.json({ jsonrpc: "2.0", id, result: listing }) : answer(),
  );
  const flags = [...await stored(dir, server), "--drift", "all"];
  assert.deepEqual((await runTest(...flags, "--protocol-version=2025-03-26")).having("fail"), []);
});

Deno.test("an outputSchema that an older contract could not hold is a change", async () => {
  using dir = scratch();
  const catalog = catalogOf("a");
  await using server = httpServer(catalog);
  const flags = await stored(dir, { target: [...server.target, "--protocol-version=2025-03-26"] });
  catalog.tools[0].definition.outputSchema = { type: "object" };
  const run = await runTest(...flags, "--protocol-version=2025-11-25");
  assert.deepEqual(run.having("fail"), ["tools/list"]);
});
