import assert from "node:assert/strict";
import { warmCli } from "../end_to_end/warm_cli.ts";
import { scratch } from "../support/cli.ts";
import { runNewman } from "../support/newman.ts";
import { serve } from "../support/servers.ts";
import { flagsFor, LIFE, notes } from "./notes.ts";

async function direct(server, file, ...more) {
  const { code, stdout, stderr } = await warmCli([
    "test",
    ...flagsFor(server, file),
    "--json",
    ...more,
  ]);
  const { cases } = JSON.parse(stdout);
  assert.ok(cases, stdout);
  return { code, cases, stderr, verdicts: cases.map((it) => it.verdict).join(" ") };
}

async function collection(server, file, folder) {
  const output = folder.file("c.json");
  const flags = ["--only-scenarios", "-o", output, "--environment-out", folder.file("e.json")];
  const { code, stderr } = await warmCli(["generate", ...flagsFor(server, file), ...flags]);
  assert.equal(code, 0, stderr);
  return output;
}

async function underNewman(path, options) {
  const run = await runNewman(path, { variables: { tenant: "acme", id: '"' }, ...options });
  assert.deepEqual(run.scriptErrors, []);
  return run.requests.map(({ assertions }) => {
    const has = (status) => assertions.some((it) => it.status === status);
    return has("failed") ? "fail" : has("skipped") ? "skipped" : "pass";
  }).join(" ");
}

for (const era of ["modern", "legacy"]) {
  Deno.test(`test and newman agree on a scenario, which cleans up after itself (${era})`, async () => {
    using folder = scratch();
    await using server = notes(era);
    const file = folder.write("life.mcp.yaml", LIFE);
    const path = await collection(server, file, folder);
    assert.deepEqual(server.called(), []);
    assert.match(folder.read("c.json"), /\\"owner\\": \\"\{\{tenant\}\}\\"/);
    assert.doesNotMatch(folder.read("e.json"), /acme/);

    for (
      const [fault, verdicts, calls] of [
        ["none", "pass pass pass pass pass pass", "make close get get get drop"],
        ["noupdate", "pass pass fail skipped skipped pass", "make close get get get drop"],
        ["no-id", "fail skipped skipped skipped skipped skipped", "make"],
        ["full", "fail skipped skipped skipped skipped skipped", "make"],
      ].slice(0, era === "modern" ? 4 : 1)
    ) {
      server.faults.add(fault);
      assert.equal((await direct(server, file, "--only-scenarios")).verdicts, verdicts);
      assert.equal(server.called().join(" "), calls);
      assert.equal(await underNewman(path, { folder: "Life" }), verdicts);
      assert.equal(server.called().join(" "), calls);
      assert.equal(server.rows.size, 0);
    }
  });
}

Deno.test("what an earlier iteration saved is not used again, and a lone step is skipped", async () => {
  using folder = scratch();
  await using server = notes();
  const path = await collection(server, folder.write("life.mcp.yaml", LIFE), folder);
  server.faults.add("once");
  await underNewman(path, { iterationCount: 2, folder: ["Life - make", "Life - clean-up: drop"] });
  assert.deepEqual(server.called(), ["make", "drop", "make"]);
  assert.equal(await underNewman(path, { folder: "Life - clean-up: drop" }), "skipped");
  assert.deepEqual(server.called(), []);
});

Deno.test("within fails a slow answer in both runners", async () => {
  using folder = scratch();
  await using server = notes();
  const step = (time) => `\n  - { call: get, args: { id: 1 }, within: ${time} }`;
  const file = folder.write("a.mcp.yaml", `steps:\n  - call: make${step("1m")}${step("20ms")}`);
  server.faults.add("slow");
  assert.equal((await direct(server, file, "--only-scenarios")).verdicts, "pass pass fail");
  assert.equal(await underNewman(await collection(server, file, folder)), "pass pass fail");
});

Deno.test("a failure has its line and diff, can be run again by name, and can be baselined", async () => {
  using folder = scratch();
  await using server = notes();
  const file = folder.write("life.mcp.yaml", LIFE);
  server.faults.add("noupdate");
  const { code, cases } = await direct(server, file, "--case", "Life - get");
  assert.equal(code, 1);
  assert.deepEqual(cases.map((it) => it.name.slice(7)), ["make", "close", "get", "clean-up: drop"]);
  const { message, expected, actual } = cases[2].findings.find((it) => it.verdict === "fail");
  assert.equal(message, `${file}:8: the answer differs at $.status, after 3 tries`);
  assert.deepEqual([expected, actual], ['"closed"', '"open"']);
  assert.match(cases[2].reproduce, /--scenarios .* --case 'Life - get'$/);

  const baseline = ["--baseline", folder.file("b.json")];
  await direct(server, file, "--case", "Life", "--update-baseline", ...baseline);
  // Every other tool may write, so the scenario's are the only answers of this run.
  assert.equal((await direct(server, file, "--exclude-tool", "get", ...baseline)).code, 0);
  const other = folder.write("other.mcp.yaml", "steps: [call: make]");
  await direct(server, other, "--only-scenarios", "--update-baseline", ...baseline);
  assert.match(folder.read("b.json"), /"Life - get".*"step.expect".*"\$.status"/);
});

Deno.test("a saved call passes, fails when the server changes, and passes once updated", async () => {
  using folder = scratch();
  await using server = notes();
  const file = folder.file("new/saved.mcp.yaml");
  const call = (...args) =>
    warmCli(["tools", "call", ...args, "--url", server.url, "--save-to", file]);
  await call(
    "make",
    "--arg",
    "title={{$braces}",
    "--arg",
    "owner={{tenant}}",
    "--env-var",
    "tenant=acme",
  );
  await call("get", "--arg", "id=1");
  await call("get", "--arg", "id=1");
  assert.equal((await call("get", "--arg", "id=x", "--unchecked")).code, 1);
  assert.match(
    folder.read("new/saved.mcp.yaml"),
    /owner: "\{\{tenant\}\}"[^]*id: \{ \$type: number/,
  );
  assert.equal((await direct(server, file, "--only-scenarios")).verdicts, "pass pass pass pass");

  server.rows.get(1).status = "lost";
  folder.write("new/saved.mcp.yaml", `\ufeff${folder.read("new/saved.mcp.yaml")}`);
  assert.equal(
    (await direct(server, file, "--only-scenarios")).verdicts,
    "pass fail skipped skipped",
  );
  assert.equal((await direct(server, file, "--only-scenarios", "--update-expected")).code, 0);
  assert.equal(folder.read("new/saved.mcp.yaml").match(/status: lost/g).length, 2);
  assert.equal(Deno.readFileSync(file)[0], 0xef);
  assert.equal((await direct(server, file, "--only-scenarios")).code, 0);
});

Deno.test("a values file uses what the setup saved, and the teardown removes it", async () => {
  using folder = scratch();
  await using server = notes();
  folder.write("values.json", { get: { id: "{{note}}" } });
  const project = folder.write(
    "mcp2postman.yaml",
    `url: ${server.url}
values: values.json
include-tool: get
allow-tool: get
no-negative-tests: true
no-protocol-tests: true
setup:
  - { call: make, save: { note: $.id } }
teardown:
  - { call: drop, args: { id: "{{note}}" } }
`,
  );
  await warmCli(["test", "--project", project]);
  const sent = server.calls.map(({ name, args }) => `${name} ${args.id}`);
  assert.deepEqual([...new Set(sent)].filter((it) => it !== "get undefined"), [
    "make undefined",
    "get 1",
    "drop 1",
  ]);
});

Deno.test("a token that a step saves is no leak of the server's, and is never shown", async () => {
  using folder = scratch();
  await using server = notes();
  const file = folder.write(
    "a.mcp.yaml",
    `steps:
  - { call: login, save: { t: $.token } }
  - { call: whoami, args: { bearer: "{{t}}" } }
`,
  );
  const html = ["--report-html", folder.file("r.html")];
  const { verdicts, cases } = await direct(server, file, "--only-scenarios", ...html);
  assert.equal(verdicts, "pass fail");
  const postman = await runNewman(await collection(server, file, folder));
  for (const shown of [JSON.stringify(cases), folder.read("r.html"), JSON.stringify(postman)]) {
    assert.match(shown, /\[redacted\] has expired/);
    assert.doesNotMatch(shown, /Zx81/);
  }
});

/** A modern server in front of another, which asks before each `drop`. */
function asking(server) {
  const requestedSchema = { type: "object", properties: { sure: { type: "boolean" } } };
  const sure = { method: "elicitation/create", params: { message: "Sure?", requestedSchema } };
  return serve(async (request) => {
    const body = await request.text();
    const { id, params } = JSON.parse(body);
    const action = params?.inputResponses?.sure.action;
    if (params?.name !== "drop" || action === "accept") {
      return fetch(server.url, { method: "POST", headers: request.headers, body });
    }
    const result = action
      ? { resultType: "complete", content: [{ type: "text", text: "Kept" }] }
      : { resultType: "input_required", inputRequests: { sure } };
    return Response.json({ jsonrpc: "2.0", id, result });
  });
}

const ASKED = `steps:
  - { call: make, save: { id: $.id } }
  - { call: drop, args: { id: "{{id}}" }, answer: decline, expect: Kept }
  - { call: drop, args: { id: "{{id}}" } }
cleanup:
  - { call: drop, args: { id: "{{id}}" }, answer: accept, expect: Dropped }
`;

Deno.test("a step answers a server that asks back, and fails when it has no answer", async () => {
  using folder = scratch();
  await using inner = notes();
  await using server = asking(inner);
  const file = folder.write("a.mcp.yaml", ASKED);
  assert.equal((await direct(server, file, "--only-scenarios")).verdicts, "pass pass fail pass");
  assert.equal(await underNewman(await collection(server, file, folder)), "pass pass fail pass");
  assert.equal(inner.rows.size, 0);
});

Deno.test("a legacy collection skips a step with an answer, and the steps after it", async () => {
  using folder = scratch();
  await using server = notes("legacy");
  const path = await collection(server, folder.write("a.mcp.yaml", ASKED), folder);
  assert.equal(await underNewman(path), "pass skipped skipped skipped");
  assert.deepEqual(server.called(), ["make"]);
});

Deno.test("a mistake sends no call, and no report is written over a scenario file", async () => {
  using folder = scratch();
  await using server = notes();
  const text = `${LIFE}  - call: dorp\n`;
  const flags = ["test", ...flagsFor(server, folder.write("a.mcp.yaml", text)), "--allow-writes"];
  const { code, stderr } = await warmCli(flags);
  assert.equal(code, 2);
  assert.match(stderr, /a.mcp.yaml, line 21,.*"dorp"[^]*Did you mean "drop"/);
  assert.deepEqual(server.called(), []);
  assert.equal((await warmCli([...flags, "--report-junit", folder.file("a.mcp.yaml")])).code, 2);
  assert.equal(folder.read("a.mcp.yaml"), text);
});
