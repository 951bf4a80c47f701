import assert from "node:assert/strict";
import { updatedEntries } from "../../src/baseline/update.ts";
import { formatBaseline, parseBaseline } from "../../src/baseline/baseline.ts";
import { cli, scratch } from "../support/cli.ts";
import { runNewman } from "../support/newman.ts";
import { catalogOf, httpServer, runTest, TOOLS_ONLY } from "../runner/servers.ts";

const format = "mcp2postman/baseline@1";
const NO_SUCH_RECORD = { code: -32602, message: "No such record" };
const needsValues = (tool) => ({
  case: `${tool} - valid, all attributes`,
  check: "call.needs-values",
});
// Stored baselines hold this digest of "Not found", so it must never change.
const notFound = (tool) => ({ ...needsValues(tool), answer: "528a1e54" });

Deno.test("a baseline is written sorted, one entry to a line, and reads back", () => {
  const drift = { case: "tools/list", check: "drift.tools", at: "tool a" };
  const text = formatBaseline([drift, needsValues("__proto__"), drift]);
  assert.equal(
    text,
    `{
  "format": "${format}",
  "failures": [
    { "case": "__proto__ - valid, all attributes", "check": "call.needs-values" },
    { "case": "tools/list", "check": "drift.tools", "at": "tool a" }
  ]
}
`,
  );
  assert.deepEqual(parseBaseline(JSON.parse(text), "b.json").get("tools/list"), [
    { check: "drift.tools", at: "tool a" },
  ]);
});

Deno.test("a file that is no baseline is refused with the reason", () => {
  for (
    const [document, message] of [
      [{ format: "mcp2postman/baseline@2", failures: [] }, /"format" is "mcp2postman\/baseline@2"/],
      [{ format }, /no "failures" array/],
      [{ format, failures: [needsValues("a"), { case: 1 }] }, /Entry 2 of b.json is malformed/],
      [{ format, failures: [{ case: "a", check: "constructor" }] }, /unknown check "constructor"/],
    ]
  ) assert.throws(() => parseBaseline(document, "b.json"), { kind: "usage", message });
});

Deno.test("known failures are skipped, and a new one fails the run", async () => {
  using dir = scratch();
  await using server = httpServer(catalogOf("picky_a", "picky_b"));
  const flags = [...server.target, ...TOOLS_ONLY, "--baseline", dir.file("known.json")];
  assert.equal((await runTest(...flags)).code, 2);
  assert.equal((await runTest(...flags, "--update-baseline", "--include-tool=picky_a")).code, 0);
  assert.deepEqual(dir.json("known.json").failures, [notFound("picky_a")]);

  const run = await runTest(...flags);
  assert.deepEqual([run.code, run.having("fail")], [1, [needsValues("picky_b").case]]);
  assert.equal(run.summary.skippedByReason["known-failure"], 1);
});

Deno.test("stale entries are reported and dropped, and those that were not judged are kept", async () => {
  using dir = scratch();
  await using server = httpServer(catalogOf("fixed", "picky_excluded", "picky_still", "write_off"));
  const kept = ["picky_excluded", "picky_still", "write_off"].map(needsValues);
  const file = dir.write("known.json", {
    format,
    failures: [needsValues("fixed"), needsValues("gone"), ...kept],
  });
  const flags = [...server.target, ...TOOLS_ONLY, "--exclude-tool=*excluded", "--baseline", file];

  const { code, stdout } = await cli(["test", ...flags]);
  assert.equal(code, 0);
  assert.match(stdout, /that now pass\n {2}fixed - .*\n\n.*no longer exists\n {2}gone - .*\n\n/);
  await runTest(...flags, "--update-baseline");
  assert.deepEqual(dir.json("known.json").failures, kept.with(1, notFound("picky_still")));
});

Deno.test("a collection skips a known failure, and names one that now passes", async () => {
  using dir = scratch();
  await using server = httpServer(catalogOf("fixed", "picky_still"));
  const file = dir.write("known.json", {
    format,
    failures: ["fixed", "picky_still"].map(needsValues),
  });
  const flags = [...server.target, ...TOOLS_ONLY, "--baseline", file];
  assert.equal(
    (await cli(["generate", ...flags, "-o", "c.postman_collection.json"], { cwd: dir.path })).code,
    0,
  );
  const run = await runNewman(dir.file("c.postman_collection.json"), {
    environment: dir.file("c.postman_environment.json"),
  });
  const saying = (words) =>
    run.requests.filter((it) => it.assertions.some(({ name }) => name.includes(words))).map((it) =>
      it.name
    );
  assert.ok(run.green);
  assert.deepEqual(saying("skipped: known failure"), [needsValues("picky_still").case]);
  assert.deepEqual(saying("a known failure now passes"), [needsValues("fixed").case]);
});

Deno.test("each change from a stored contract is its own entry, judged in the contract's era", async () => {
  using dir = scratch();
  await using old = httpServer(catalogOf("a", "b", "c"));
  await using now = httpServer(catalogOf("a"), undefined, "both");
  await runTest(...old.target, ...TOOLS_ONLY, "--snapshot-out", dir.file("contract.json"));
  const file = dir.write("known.json", {
    format,
    failures: [{ case: "tools/list", check: "drift.tools", at: "tool b" }],
  });
  const run = await runTest(
    ...now.target,
    ...TOOLS_ONLY,
    "--baseline",
    file,
    "--from-snapshot",
    dir.file("contract.json"),
  );
  const failures = run.cases.flatMap((it) => it.findings).filter((it) => it.verdict === "fail");
  assert.deepEqual(failures.map((it) => it.at), ["tool c"]);
  assert.deepEqual([run.protocolVersion, run.baseline.passing], ["2025-11-25", []]);
});

Deno.test("options that would write nowhere, or over another file, are refused", async () => {
  const target = ["--url", "http://127.0.0.1:1/mcp"];
  assert.equal((await runTest(...target, "--update-baseline")).code, 2);
  assert.equal((await runTest(...target, "--values=a.json", "--report-junit=./a.json")).code, 2);
});

for (
  const [what, refuse] of [
    ["crash", () => new Response("", { status: 500 })],
    ["refused value", (id) => Response.json({ jsonrpc: "2.0", id, error: NO_SUCH_RECORD })],
  ]
) {
  Deno.test(`a known ${what} hides no new one of the same tool, in either runner`, async () => {
    using dir = scratch();
    const catalog = catalogOf("a");
    const { properties } = catalog.tools[0].definition.inputSchema;
    for (const name of ["x_id", "y_id", "z_id"]) properties[name] = { type: "string" };
    const broken = ["x_id", "y_id"];
    await using server = httpServer(
      catalog,
      ({ id, params }, answer) =>
        broken.some((name) => name in (params?.arguments ?? {})) ? refuse(id) : answer(),
    );
    const flags = [...server.target, ...TOOLS_ONLY, "--no-negative-tests", "--no-constraint-tests"];
    assert.equal((await runTest(...flags)).having("fail").length, 1);
    flags.push("--baseline", dir.file("known.json"));
    await runTest(...flags, "--update-baseline");
    await cli(["generate", ...flags, "-o", dir.file("c.json")]);
    assert.equal((await runTest(...flags)).code, 0);
    assert.ok((await runNewman(dir.file("c.json"))).green);

    broken.push("z_id");
    const failed = (await runTest(...flags)).having("fail");
    assert.deepEqual(failed, ["a - valid, required + optional 'z_id'"]);
    assert.ok(!(await runNewman(dir.file("c.json"))).green);
  });
}

Deno.test("the entry for stray output stays put when another case meets it", () => {
  const stray = { check: "transport.stdout", verdict: "skipped", reason: "known-failure" };
  const result = (name, ...findings) => ({ case: { name }, findings, verdict: "pass", sent: {} });
  const baseline = new Map([["a", [{ check: stray.check }]]]);
  const after = (...results) => updatedEntries(baseline, results, { passing: [], orphaned: [] });
  assert.deepEqual(after(result("a"), result("b", stray)), [{ case: "a", check: stray.check }]);
  assert.deepEqual(after(result("a"), result("b")), []);
});

Deno.test("an entry of 2.0.0 still holds for the refusal of a given value", async () => {
  using dir = scratch();
  await using server = httpServer(catalogOf("picky_a", "b"));
  const tool = catalogOf("picky_a").tools[0].definition;
  const [name] = Object.keys(tool.inputSchema.properties);
  const values = dir.write("values.json", { picky_a: { [name]: "mine" } });
  const known = dir.write("known.json", { format, failures: [needsValues("picky_a")] });
  const run = await runTest(
    ...server.target,
    ...TOOLS_ONLY,
    "--values",
    values,
    "--baseline",
    known,
  );
  assert.deepEqual(run.having("fail"), []);
  assert.equal(run.summary.skippedByReason["known-failure"], 1);
  assert.deepEqual(run.baseline.passing, []);
});
