import assert from "node:assert/strict";
import { scratch } from "../support/cli.ts";
import { everythingHttp } from "../support/servers.ts";
import { catalogOf, httpServer, runTest, stdioTarget, TOOLS_ONLY } from "./servers.ts";

Deno.test("readers run side by side, writers alone, and the report keeps suite order", async () => {
  const names = ["a", "b", "c", "write_one", "write_two", "d"];
  const inFlight = [];
  const overlaps = [];
  const together = Promise.withResolvers();
  await using server = httpServer(catalogOf(...names), async ({ method, name }, answer) => {
    if (method !== "tools/call") return answer();
    overlaps.push([...inFlight, name]);
    // No call is answered until two are in flight, so a run in single file would never end.
    if (inFlight.push(name) === 2) together.resolve();
    await together.promise;
    await new Promise((resolve) => setTimeout(resolve, 3));
    inFlight.splice(inFlight.indexOf(name), 1);
    return answer();
  });
  const run = await runTest(...server.target, ...TOOLS_ONLY, "--allow-writes", "--concurrency=2");

  assert.equal(run.code, 0);
  assert.equal(Math.max(...overlaps.map((it) => it.length)), 2);
  for (const overlap of overlaps.filter((it) => it.length > 1)) {
    assert.ok(overlap.every((name) => "abcd".includes(name)));
  }
  const thrice = (list) => list.flatMap((name) => [name, name, name]);
  assert.deepEqual(
    server.seen.filter((name) => names.includes(name)).slice(9),
    // A writer is not called without its key, and the second gets a record from the first.
    ["write_one", "write_one", "write_two", ...thrice(["d"])],
  );
  assert.deepEqual(
    run.cases.slice(4, -2).map((it) => it.folders[1]),
    thrice(names.map((it) => `tool: ${it}`)),
  );
});

Deno.test("--case runs a case with its control, in one session that is then closed", async () => {
  await using server = httpServer(catalogOf("a", "b", "c"));
  const wanted = ["a", "c"].map((name) => `${name} - missing required 'id' -> error`);
  const run = await runTest(...server.target, ...wanted.flatMap((name) => ["--case", name]));
  assert.deepEqual(run.having("pass"), [
    "a - valid, all attributes",
    wanted[0],
    "c - valid, all attributes",
    wanted[1],
  ]);
  // Discovery has one of each too.
  for (const step of ["initialize", "tools/list", "DELETE"]) {
    assert.equal(server.seen.filter((it) => it === step).length, 2, step);
  }
});

Deno.test("a wrong --case is a usage error with a suggestion", async () => {
  await using server = httpServer(catalogOf("a"));
  const { code, stdout } = await runTest(...server.target, "--case", "tools/lsit");
  assert.equal(code, 2);
  assert.match(stdout, /Did you mean \\"tools\/list\\"/);
});

Deno.test("a session that the server drops is opened again once, not once in each lane", async () => {
  let dropped;
  await using server = httpServer(catalogOf("a", "b", "c", "d"), ({ method, headers }, answer) => {
    const session = headers.get("Mcp-Session-Id");
    if (method === "tools/call") dropped ??= session;
    return session && session === dropped ? new Response(null, { status: 404 }) : answer();
  });
  assert.equal((await runTest(...server.target, ...TOOLS_ONLY)).code, 0);
  assert.equal(server.seen.filter((it) => it === "initialize").length, 3);
});

Deno.test("two copies of a stdio server never run at once", async () => {
  using dir = scratch();
  const run = await runTest(...stdioTarget(dir.path, "a"));
  assert.equal(run.code, 0);
  assert.ok(run.having("pass").includes("initialize with 2025-06-18"));
  assert.ok(dir.read("log").match(/start/g).length > 3);
  assert.doesNotMatch(dir.read("log"), /second copy/);
});

Deno.test("a server on HTTP+SSE gets a stream for each version, and no HTTP checks", async () => {
  await using server = await everythingHttp("sse");
  const run = await runTest(...server.target, "--include-tool=echo");
  assert.equal(run.code, 0);
  assert.ok(run.having("pass").includes("initialize with 2025-06-18"));
  assert.ok(!run.cases.some(({ name }) => /Origin|DELETE/.test(name)));
});

Deno.test("a lone tool's calls share the room after its control, and are judged in order", async () => {
  const catalog = catalogOf("a");
  const [tool] = catalog.tools;
  tool.definition.inputSchema.properties.size = { enum: ["s", "m", "l", "xl"] };
  tool.call = ({ id, size }) => ({ content: size ? 1 : [], isError: typeof id !== "string" });
  const inFlight = [];
  let now = 0;
  await using server = httpServer(catalog, async ({ method }, answer) => {
    if (method !== "tools/call") return answer();
    // Later calls are answered sooner.
    await new Promise((resolve) => setTimeout(resolve, 60 - 12 * inFlight.push(++now)));
    now--;
    return answer();
  });
  const verdicts = async (width) =>
    (await runTest(...server.target, ...TOOLS_ONLY, `--concurrency=${width}`)).cases
      .map((it) => `${it.name}: ${it.verdict}`);
  const together = await verdicts(3);
  assert.deepEqual([inFlight[0], inFlight[1], Math.max(...inFlight)], [1, 1, 3]);
  assert.deepEqual(together, await verdicts(1));
});
