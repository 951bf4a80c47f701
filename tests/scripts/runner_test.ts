import assert from "node:assert/strict";
import { Secrets } from "../../src/common/secrets.ts";
import { ScriptRunner } from "../../src/scripts/runner.ts";
import { Variables } from "../../src/target/variables.ts";

/** Runs scripts of one hook. `outcomes` has "status name: error" for each result. */
async function ran(codes, { hook = "beforeConnect", answer, limits, request, local = {} } = {}) {
  const secrets = new Secrets();
  const variables = new Variables(secrets);
  variables.replace({
    local,
    environment: { a: "environment", token: `secret-${"x".repeat(60)}`, team: "hidden-team" },
    collection: { a: "collection", b: "collection" },
  });
  const logs = [];
  const runner = new ScriptRunner(
    [codes].flat().map((code) => ({ hook, code, file: "f" })),
    request ?? { url: "http://localhost/", headers: [{ key: "X", value: "{{team}}" }], env: [] },
    { variables, secrets, signal: new AbortController().signal, log: (line) => logs.push(line) },
    { seconds: 60, memoryMiB: 32, outputMiB: 1, ...limits },
  );
  await runner.run(hook, answer);
  const outcomes = runner.tests.map(({ status, name, error }) =>
    `${status} ${name}${error ? `: ${error}` : ""}`
  );
  return { runner, outcomes, logs, variables };
}

async function assertBreaks(code, pattern, options) {
  const { runner, outcomes } = await ran(code, options);
  assert.match(outcomes.at(-1) ?? "nothing", pattern);
  assert.deepEqual([runner.broken, runner.failed], [true, true]);
}

Deno.test("pm.test records passes, failures and skips, with real chai", async () => {
  const { runner, outcomes } = await ran(`
    pm.test("deep", () => pm.expect({ a: [{ b: 1 }] }).to.have.deep.nested.property("a[0]", { b: 1 }))
      .test("wrong", () => pm.expect([1]).to.have.members([2]));
    pm.test("typo", () => pm.expect(1).to.be.ture);
    pm.test.skip("later", () => pm.expect.fail());
    pm.test("async", async () => pm.expect(await 1).to.equal(2));
    pm.test("done", (done) => done());
    pm.test("forgotten", (done) => {});
    await null;
    return;`);
  assert.deepEqual(outcomes, [
    "passed deep",
    "failed wrong: expected [ 1 ] to have the same members as [ 2 ]",
    'failed typo: Invalid Chai property: ture. Did you mean "true"?',
    "skipped later",
    "failed async: expected 1 to equal 2",
    "passed done",
    "failed forgotten: The test never finished.",
  ]);
  assert.deepEqual([runner.failed, runner.broken], [true, false]);
});

Deno.test("variables are found in the narrowest scope, and pass from script to script", async () => {
  const { logs } = await ran([
    `pm.globals.set("b", "global"); pm.globals.set("n", 1); pm.variables.set("c", "{{a}}");
     pm.collectionVariables.set("__proto__", "plain"); leaked = 1;`,
    `const { variables: v } = pm;
     console.log(v.get("a"), v.get("b"), v.get("n"), v.get("__proto__"), v.has("constructor"));
     pm.environment.unset("a");
     console.log(v.replaceIn("{{c}} {{none}}"), pm.globals.toObject(), typeof leaked);`,
  ]);
  assert.deepEqual(logs, [
    "environment collection 1 plain false",
    "collection {{none}} { b: 'global', n: 1 } undefined",
  ]);
});

Deno.test("pm.response holds the result or the error", async () => {
  const code =
    "console.log(pm.response.result, pm.response.error); pm.expect(pm.response).to.be.an('object')";
  const logsOf = async (answer) => {
    const { logs, outcomes } = await ran(code, { hook: "afterResponse", answer });
    return [...logs, ...outcomes];
  };
  assert.deepEqual(await logsOf({ result: { a: 1 } }), ["{ a: 1 } undefined"]);
  assert.deepEqual(await logsOf({ error: { code: -1 } }), ["undefined { code: -1 }"]);
});

Deno.test("a script error gives its line, and keeps the tests before it", async () => {
  const { outcomes } = await ran('pm.test("first", () => {});\nnull.a;');
  assert.equal(outcomes[0], "passed first");
  assert.match(outcomes[1], /^failed beforeConnect script of f: Line 2: TypeError/);
  await assertBreaks("\n\nlet = = 1", /Line 3: SyntaxError/);
  await assertBreaks('throw "text"', /The script threw "text"/);
  await assertBreaks("await new Promise(() => {})", /never settles/);
});

Deno.test("a member of pm that is not offered fails by name, even when the error is swallowed", async () => {
  await assertBreaks("pm.sendRequest('http://localhost/')", /pm\.sendRequest is not available/);
  await assertBreaks("pm.request.auth = {}", /pm\.request\.auth is not available/);
  await assertBreaks("(async () => pm.vault.get('a'))()", /pm\.vault is not available/);
  await assertBreaks(
    "pm.request.headers = { a: 1 }",
    /headers must be an array of \{ key, value \}/,
  );
  await assertBreaks("pm.request.command = 'sh'", /with a url cannot be given a command/);
  await assertBreaks("pm.execution.skipRequest()", /beforeConnect only/, { hook: "afterConnect" });
});

Deno.test("a script that reaches for files, processes or the network is stopped", async () => {
  for (
    const code of [
      'require("fs").readFileSync("deno.json")',
      'await import("node:fs")',
      'import("std").catch(() => {})',
      'Deno.readTextFileSync("deno.json")',
      'pm.test.constructor("return process.env")()',
      'fetch("http://localhost/")',
    ]
  ) await assertBreaks(code, /A script has no files, processes, network/);
});

Deno.test("a script that never ends is stopped at the time limit", async () => {
  for (
    const code of [
      "for (;;) try { while (true); } catch {}",
      "for (;;) pm.test('a', () => { while (true); })",
      "const spin = () => void Promise.resolve().then(spin, spin); spin()",
      "for (;;) (async () => { while (true); })()",
      "/(a+)+$/.test('a'.repeat(60) + '!')",
    ]
  ) await assertBreaks(code, /stopped at the time limit of 0\.05 s/, { limits: { seconds: 0.05 } });
});

Deno.test("a script that takes too much memory, stack or output is stopped", async () => {
  await assertBreaks(
    "const a = []; for (;;) a.push(new Uint8Array(1e6))",
    /memory limit of 32 MiB/,
  );
  await assertBreaks("const a = []; for (;;) a.push({ a })", /memory limit of 32 MiB/);
  await assertBreaks("(function f() { f(); })()", /stack/);
  await assertBreaks("JSON.parse('['.repeat(1e6))", /stack/);
  await assertBreaks("for (;;) console.log('x'.repeat(1e4))", /limit of 1 MiB of output/);
});

Deno.test("skipRequest ends the script and the hook, and keeps the tests that ran", async () => {
  const { runner, outcomes } = await ran([
    'pm.test("before", () => {}); try { pm.execution.skipRequest(); } catch {} pm.test("after")',
    'pm.test("next script")',
  ]);
  assert.deepEqual(outcomes, ["passed before"]);
  assert.deepEqual([runner.skipped, runner.failed], [true, false]);
});

Deno.test("console output and test results are redacted and harmless", async () => {
  const { outcomes, logs } = await ran(`
    const token = pm.environment.get("token");
    pm.environment.set("apiKey", "made-by-script");
    console.log("\\x1b[2J", token, pm.variables.get("team"), pm.variables.get("apiKey"));
    pm.test("a\\n\\x1b" + token, () => pm.expect(token).to.equal("b"));`);
  assert.deepEqual(logs, ["\\u001b[2J [redacted] [redacted] [redacted]"]);
  assert.deepEqual(outcomes, ["failed a \\u001b[redacted]: expected '[redacted]' to equal 'b'"]);
});

Deno.test("a secret is redacted where chai escapes it, and in a command that a script replaces", async () => {
  const { logs, outcomes } = await ran(
    `console.log({ password: pm.variables.get("password") }, pm.request.command);
    pm.request.command = "node b.js";
    pm.test("t", () => pm.expect(pm.variables.get("password")).to.equal("x"));`,
    {
      local: { password: "Zq81'Lm\\N0pXy" },
      request: { command: "node a.js --token sk9Zq81LmN0pXy {{a}}", headers: [], env: [] },
    },
  );
  assert.deepEqual(logs, ["{ password: '[redacted]' } node a.js --token [redacted] {{a}}"]);
  assert.deepEqual(outcomes, ["failed t: expected '[redacted]' to equal 'x'"]);
});

Deno.test("a large integer keeps its digits unless a script changes it", async () => {
  const large = JSON.rawJSON("12345678901234567890");
  const local = { id: large, nested: { id: large }, changed: large };
  const { variables } = await ran('pm.variables.set("changed", 1)', { local });
  assert.equal(
    variables.resolveJson("{{id}} {{nested}} {{changed}}", ""),
    '12345678901234567890 {"id":12345678901234567890} 1',
  );
});

Deno.test("the list methods of an HTTP request's headers fail by name", async () => {
  await assertBreaks("pm.request.headers.add({})", /pm\.request\.headers\.add is not .* push/);
  const { outcomes } = await ran('pm.test("t", () => pm.expect(pm.request.env).to.eql([]))');
  assert.deepEqual(outcomes, ["passed t"]);
});

Deno.test("replaceIn gives each dynamic variable a new value", async () => {
  const { logs } = await ran('console.log(pm.variables.replaceIn("{{$guid}} {{$guid}} {{$x}}"))');
  assert.match(logs[0], /^([\da-f-]{36}) (?!\1)[\da-f-]{36} \{\{\$x\}\}$/);
});

Deno.test("an import, and a message of the script's own, are refused with the reason", async () => {
  await assertBreaks('import fs from "fs"', /A script has no files/);
  await assertBreaks("pm.request.message = {}", /pm\.request\.message cannot be set/);
});

Deno.test("the password in a variable's URL is hidden, though the request does not use it", async () => {
  for (const scheme of ["postgres", "mongodb+srv", "jdbc:postgresql"]) {
    const local = { dsn: `${scheme}://u:Pw83kdlw0z@db/x` };
    const { logs } = await ran('console.log(pm.variables.get("dsn"))', { local });
    assert.doesNotMatch(logs[0], /Pw83kdlw0z/);
  }
});
