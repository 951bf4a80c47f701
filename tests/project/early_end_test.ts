import assert from "node:assert/strict";
import { catalogOf, httpServer, TOOLS_ONLY } from "../runner/servers.ts";
import { cli, scratch, spawnCli } from "../support/cli.ts";

const REPORTS = ["--report-junit=r.xml", "--report-html=r.html", "--report-markdown=r.md"];
const ignore = Deno.build.os === "windows";

/** A folder that holds the reports of an earlier run. */
function afterGreenRun() {
  const dir = scratch();
  for (const name of ["r.xml", "r.html", "r.md"]) dir.write(name, "green");
  return dir;
}

function assertIncomplete(dir, why: RegExp) {
  assert.match(dir.read("r.xml"), /<testsuites [^>]*errors="1".*<error [^>]*type="incomplete"/s);
  for (const name of ["r.html", "r.md"]) assert.match(dir.read(name), /Incomplete/);
  for (const name of ["r.xml", "r.html", "r.md"]) assert.match(dir.read(name), why);
}

Deno.test("a run that ends before its first case leaves incomplete reports that say why", async () => {
  await using unlisting = httpServer(
    catalogOf("read"),
    ({ method, id }, answer) =>
      method === "tools/list"
        ? Response.json({
          jsonrpc: "2.0",
          id,
          error: { code: -32603, message: "no list, key s3cr3t-value" },
        })
        : answer(),
  );
  const gone = httpServer(catalogOf());
  await gone[Symbol.asyncDispose]();
  for (
    const [args, code, why] of [
      [gone.target, 1, /refused/],
      [[...unlisting.target, "-H", "X-Key: s3cr3t-value"], 4, /no list, key \[redacted]/],
      [[...unlisting.target, "--baseline=absent.json"], 2, /absent.json does not exist/],
    ]
  ) {
    using dir = afterGreenRun();
    const run = await cli(["test", "--json", ...args, ...REPORTS], { cwd: dir.path });
    assert.deepEqual([run.code, JSON.parse(run.stdout).error.exitCode], [code, code]);
    assertIncomplete(dir, why);
  }
});

Deno.test("a report is not written over another file of the run, even to mark it", async () => {
  using dir = afterGreenRun();
  const { code } = await cli(["test", "--url=x", "--baseline=r.xml", ...REPORTS], {
    cwd: dir.path,
  });
  assert.deepEqual([code, dir.read("r.xml")], [2, "green"]);
});

for (const signal of ["SIGTERM", "SIGINT", "SIGKILL"] as const) {
  Deno.test(`after ${signal} the reports are incomplete, and the baseline is not written`, {
    ignore,
  }, async () => {
    using dir = afterGreenRun();
    await using server = httpServer(catalogOf("first", "second"), ({ name }, answer) => {
      if (name !== "second") return answer();
      child.kill(signal);
      return child.status.then(answer);
    });
    const flags = [
      "--json",
      "--concurrency=1",
      "--baseline=b.json",
      "--update-baseline",
      ...REPORTS,
    ];
    const child = spawnCli(["test", ...server.target, ...TOOLS_ONLY, ...flags], { cwd: dir.path });
    const [{ code, stdout }] = await Promise.all([child.output(), child.stdin.close()]);
    assert.throws(() => dir.read("b.json"));
    if (signal === "SIGKILL") return assertIncomplete(dir, /did not come to its end/);
    assertIncomplete(dir, /cancelled/);
    const { ok, complete, error, coverage } = JSON.parse(new TextDecoder().decode(stdout));
    assert.deepEqual([code, ok, complete, error.kind], [5, false, false, "cancelled"]);
    assert.deepEqual(coverage, { tools: 2, answered: 1 });
  });
}

Deno.test("four shards that update one baseline at once keep all four entries", async () => {
  using dir = scratch();
  const shards = ["a", "b", "c", "d"].map((it) => `lax_${it}`);
  const catalog = catalogOf(...shards);
  for (const tool of catalog.tools) tool.call = () => ({ content: [{ type: "text", text: "ok" }] });
  // No shard ends before all of them have read the baseline.
  const [seen, together] = [new Set(), Promise.withResolvers()];
  await using server = httpServer(catalog, ({ name }, answer) => {
    if (!shards.includes(name)) return answer();
    if (seen.add(name).size === shards.length) together.resolve();
    return together.promise.then(answer);
  });
  const flags = [...server.target, ...TOOLS_ONLY, "--baseline=b.json", "--update-baseline"];
  const runs = await Promise.all(
    shards.map((tool) =>
      cli(["test", ...flags, "--no-wrong-type-tests", "--include-tool", tool], { cwd: dir.path })
    ),
  );
  assert.deepEqual(runs.map(({ code }) => code), [0, 0, 0, 0]);
  assert.deepEqual(dir.json("b.json").failures.map((it) => it.case.split(" ")[0]), shards);
  assert.deepEqual([...Deno.readDirSync(dir.path)].map(({ name }) => name), ["b.json"]);
});
