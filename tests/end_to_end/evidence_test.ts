import assert from "node:assert/strict";
import { catalogOf, httpServer, runTest, stdioTarget, TOOLS_ONLY } from "../runner/servers.ts";
import { cli, scratch } from "../support/cli.ts";
import { directly, generate, underNewman } from "./runs.ts";
import { runNewman } from "../support/newman.ts";

const said = (text, isError = false) => ({ content: [{ type: "text", text }], isError });
const failures = ({ findings }) =>
  findings.filter((it) => it.verdict === "fail").map((it) => `${it.check} in ${it.case}`);

/** Runs both ways, each against a new server, which must give the same verdicts. */
async function bothWays(makeCatalog, ...flags) {
  const outcomes = [];
  for (const collection of [false, true]) {
    await using server = httpServer(makeCatalog());
    const args = [...server.target, ...TOOLS_ONLY, "--no-constraint-tests", ...flags];
    outcomes.push(
      collection ? await underNewman(await generate(args)) : await directly(args),
    );
  }
  assert.deepEqual(outcomes[1].cases, outcomes[0].cases);
  assert.equal(outcomes[1].green, outcomes[0].green);
  return outcomes;
}

/** One tool, with this behaviour. It is told how many calls came before. */
function oneTool(name, call) {
  return () => {
    const catalog = catalogOf(name);
    let calls = 0;
    catalog.tools[0].call = (args) => call(args, calls++);
    return catalog;
  };
}

Deno.test("a server that validates nothing and then breaks gets one failure and no pass", async () => {
  const breaks = oneTool(
    "a",
    (_, calls) => calls === 0 ? said("ok") : said("the disk is gone", true),
  );
  for (const run of await bothWays(breaks)) {
    assert.deepEqual(failures(run), ["call.repeatable in a - missing required 'id' -> error"]);
    assert.ok(!run.findings.some((it) => it.check === "call.rejected" && it.verdict === "pass"));
  }
});

Deno.test("a vague refusal counts for a reader whose control still works, and not for a writer", async () => {
  const vague = ({ id }) => typeof id === "string" ? said("ok") : said("No.", true);
  for (const [name, verdict] of [["a", "pass"], ["write", "skipped"]]) {
    using dir = scratch();
    const values = ["--values", dir.write("values.json", { [name]: { id: "mine" } })];
    const [run] = await bothWays(oneTool(name, vague), "--allow-writes", ...values);
    const invalid = run.cases.filter((it) => it.name.endsWith("error"));
    assert.deepEqual(invalid.map((it) => it.verdict), [verdict, verdict]);
  }
});

Deno.test("a run in which no tool answers is red, whatever its baseline lists", async () => {
  using dir = scratch();
  const known = [
    { case: "picky - valid, all attributes", check: "call.needs-values" },
    { case: "some tool gave a real answer", check: "run.answered" },
  ];
  const file = dir.write("known.json", { format: "mcp2postman/baseline@1", failures: known });
  for (const run of await bothWays(() => catalogOf("picky"), "--baseline", file)) {
    assert.deepEqual(failures(run), ["run.answered in some tool gave a real answer"]);
  }
});

Deno.test("a baseline entry holds for its kind of answer, whatever the ids and times", async () => {
  using dir = scratch();
  const saying = (words) => () => {
    const catalog = catalogOf("a", "b");
    catalog.tools[0].call = () => said(words, true);
    return catalog;
  };
  const baseline = ["--baseline", dir.file("known.json")];
  await using first = httpServer(saying("No order 17 (trace 9f3a-c2, 2026-01-05T10:00:00Z)")());
  await runTest(...first.target, ...TOOLS_ONLY, ...baseline, "--update-baseline");
  assert.doesNotMatch(dir.read("known.json"), /order/);

  const [same] = await bothWays(
    saying("No order 203 (trace 77b1-0e, 2027-03-09T23:59:01Z)"),
    ...baseline,
  );
  assert.ok(same.green);
  for (const run of await bothWays(saying("NullPointerException in the mapper"), ...baseline)) {
    assert.deepEqual(failures(run), ["call.accepted in a - valid, all attributes"]);
  }
});

Deno.test("no finding quotes a success", async () => {
  using dir = scratch();
  const secret = "hunter2-the-master-key";
  const leaky = () => {
    const catalog = catalogOf("lax", "misshapen", "off_schema");
    const [lax, misshapen, offSchema] = catalog.tools;
    lax.call = () => said(secret);
    misshapen.call = () => ({ content: secret });
    offSchema.definition.outputSchema = {
      type: "object",
      properties: { key: { type: "integer" } },
    };
    offSchema.call = () => ({ ...said(secret), structuredContent: { key: secret } });
    return catalog;
  };
  const [, collection] = await bothWays(leaky);
  assert.deepEqual(
    [...new Set(collection.problems.map((it) => it.check))].filter((it) =>
      /rejected|shape|schema/.test(it)
    ),
    ["call.rejected", "result.shape", "result.output-schema"],
  );
  await using server = httpServer(leaky());
  const reports = ["--report-junit", dir.file("j.xml"), "--report-html", dir.file("r.html")];
  const { stdout, stderr } = await cli(["test", ...server.target, ...TOOLS_ONLY, ...reports]);
  assert.match(stdout, /success, with 1 content block, in \d+ characters/);
  const everything = [
    stdout,
    stderr,
    dir.read("j.xml"),
    dir.read("r.html"),
    JSON.stringify(collection),
  ];
  assert.ok(!everything.join().includes("hunter2"));
});

Deno.test("a refusal of the user's own value is the server's failure, shown with its stderr", async () => {
  using dir = scratch();
  const values = ["--values", dir.write("values.json", { a_faulty: { id: "mine" } })];
  const run = await runTest(
    ...TOOLS_ONLY,
    ...values,
    ...stdioTarget(dir.path, "a_faulty", "b", "c"),
  );
  const failed = run.cases.flatMap((it) => it.findings).filter((it) => it.verdict === "fail");
  assert.deepEqual(failed.map((it) => [it.check, it.stderr]), [[
    "call.accepted",
    "KeyError: 'owner'",
  ]]);

  const given = ["--values", dir.write("picky.json", { picky: { id: "mine" } })];
  for (const run of await bothWays(() => catalogOf("picky", "b"), ...given)) {
    assert.deepEqual(failures(run), ["call.accepted in picky - valid, all attributes"]);
  }
});

Deno.test("a server that does one thing at a time gets one warning, and no failure", async () => {
  for (const status of [200, 503]) {
    let busy = false;
    const catalog = catalogOf("a", "b", "c", "d", "e", "f");
    await using server = httpServer(catalog, async ({ id, method }, answer) => {
      if (method !== "tools/call") return answer();
      if (busy) {
        return Response.json({ jsonrpc: "2.0", id, result: said("Try later", true) }, { status });
      }
      busy = true;
      await new Promise((resolve) => setTimeout(resolve, 15));
      return await answer().finally(() => busy = false);
    });
    const run = await directly([...server.target, ...TOOLS_ONLY]);
    assert.deepEqual(run.problems.map((it) => [it.verdict, it.check]), [[
      "warning",
      "call.concurrent",
    ]]);
    assert.ok(!run.cases.some(({ verdict }) => verdict === "skipped"));
  }
});

Deno.test("when every tool hangs, the run stops after a few and says so", async () => {
  const over = Promise.withResolvers();
  const names = Array.from({ length: 40 }, (_, n) => `t${n}`);
  await using server = httpServer(catalogOf(...names), async ({ method }, answer) => {
    if (method === "tools/call") await over.promise;
    return answer();
  }, "modern");
  const args = [...server.target, ...TOOLS_ONLY, "--no-negative-tests"];
  try {
    const run = await runTest(...args, "--timeout=0.8");
    assert.equal(run.code, 1);
    assert.match(run.problems[0], /3 tools in a row did not answer/);
    assert.ok(new Set(server.seen.filter((it) => names.includes(it))).size <= 4);

    const { collection, environment } = await generate(args);
    const { requests } = await runNewman(collection, { environment, timeoutRequest: 400 });
    assert.equal(requests.filter((it) => it.sent && /^t\d/.test(it.name)).length, 3);
    assert.match(requests.at(-2).assertions[0].name, /3 tools in a row timed out/);
  } finally {
    over.resolve();
  }
});

Deno.test("by hand too, a round that holds only a state is followed to the crash behind it", async () => {
  await using server = httpServer(catalogOf("a"), ({ id, method, params }, answer) => {
    if (method !== "tools/call") return answer();
    const outcome = params.requestState
      ? { error: { code: -32603, message: "crashed in round two" } }
      : { result: { resultType: "input_required", requestState: "s" } };
    return Response.json({ jsonrpc: "2.0", id, ...outcome });
  }, "modern");
  const { code, stderr } = await cli(["tools", "call", "a", "--arg", "id=x", ...server.target]);
  assert.deepEqual([code, /crashed in round two/.test(stderr)], [1, true]);
});
