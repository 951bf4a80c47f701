import assert from "node:assert/strict";
import { cli, scratch, spawnCli } from "../support/cli.ts";
import { demoHttp, serve } from "../support/servers.ts";

const ADD = { method: "tools/call", params: { name: "add", arguments: { a: 2, b: 3 } } };

/** Saves a request; JSON is YAML too. Each of the scripts is a map from a type to code. */
function saved(dir, url, scripts, { collection = {}, folder = {} } = {}) {
  const write = (name, fields, byType) =>
    dir.write(`postman/collections/C/${name}`, {
      ...fields,
      scripts: Object.entries(byType).map(([type, code]) => ({ type, code })),
    });
  write(".resources/definition.yaml", { $kind: "collection" }, collection);
  write("F/.resources/definition.yaml", { $kind: "collection" }, folder);
  const fields = { $kind: "mcp-request", transport: "sse", url, message: JSON.stringify(ADD) };
  return ["--request", write("F/a.request.yaml", fields, scripts)];
}

const passes = (name, check = "") => `pm.test(${JSON.stringify(name)}, () => { ${check} });`;

async function testsOf(args, options) {
  const { code, stdout, stderr } = await cli([...args, "--json"], options);
  const tests = JSON.parse(stdout).tests?.map(({ status, name }) => `${status} ${name}`);
  return { code, tests, stderr };
}

Deno.test("the four hooks run in order, the collection's and the folder's first, with least permissions", async () => {
  using dir = scratch();
  await using server = demoHttp();
  const request = saved(dir, server.url, {
    afterDisconnect: passes("disconnected", "pm.expect(pm.variables.get('seen')).to.equal('add')"),
    afterResponse:
      passes("answered", "pm.expect(pm.response.result.content[0].text).to.include('5')") +
      "pm.variables.set('seen', pm.request.message.params.name)",
    afterConnect: passes(
      "connected",
      "pm.expect(pm.response.tools.map((t) => t.name)).to.include('add')",
    ),
    beforeConnect: passes("request"),
  }, {
    collection: { "mcp:beforeConnect": passes("collection"), "http:afterResponse": passes("no") },
    folder: { "mcp:beforeConnect": passes("folder") },
  });
  const flags = [`--allow-read=${dir.file("postman")}`, "--allow-net=127.0.0.1"];
  const { code, tests, stderr } = await testsOf(["tools", "call", "add", ...request], { flags });
  const names = ["collection", "folder", "request", "connected", "answered", "disconnected"];
  assert.deepEqual(tests, names.map((name) => `passed ${name}`), stderr);
  assert.equal(code, 0);
});

Deno.test("nothing is sent after skipRequest, a broken beforeConnect or an unset variable", async () => {
  using dir = scratch();
  let requests = 0;
  await using server = serve(() => new Response(String(++requests)));
  const skip = "pm.execution.skipRequest()";
  const run = (path, beforeConnect) =>
    testsOf(["tools", "list", ...saved(dir, server.url + path, { beforeConnect })]);
  const skipped = await run("/{{unset}}", passes("ran") + skip);
  assert.deepEqual([skipped.code, skipped.tests], [0, ["passed ran"]]);
  assert.match(skipped.stderr, /skipped the request/);
  assert.equal((await run("", passes("ran", "throw 1") + skip)).code, 1);
  assert.equal((await run("", "oops()")).code, 1);
  assert.equal((await run("/{{unset}}", "1")).code, 2);
  assert.equal(requests, 0);
});

Deno.test("generate and test run beforeConnect only, and cannot be skipped into success", async () => {
  using dir = scratch();
  await using server = demoHttp();
  const scripts = {
    beforeConnect: `pm.variables.set("at", "${server.url}")`,
    afterConnect: "oops()",
  };
  for (const command of ["generate", "test"]) {
    const ran = await cli([command, ...saved(dir, "{{at}}", scripts)], { cwd: dir.path });
    assert.equal(ran.code, 0, ran.stderr);
    assert.match(ran.stderr, /runs only beforeConnect/);
    const beforeConnect = "pm.execution.skipRequest()";
    const skipped = await cli([command, ...saved(dir, server.url, { beforeConnect })]);
    assert.equal(skipped.code, 1);
    assert.match(skipped.stderr, /skipped the request/);
  }
});

Deno.test("a variable that afterConnect sets reaches the call", async () => {
  using dir = scratch();
  await using server = demoHttp();
  const request = saved(dir, server.url, { afterConnect: 'pm.environment.set("a", 100)' });
  const args = ["--arg", "a={{a}}", "--arg", "b=3", "--env-var", "a=1"];
  assert.match((await cli(["tools", "call", "add", ...args, ...request])).stdout, /103/);
});

Deno.test("Ctrl+C during a script is exit 5, and no further script starts", async () => {
  using dir = scratch();
  await using server = demoHttp();
  const busy = "for (const start = Date.now(); Date.now() - start < 2000;);";
  const request = saved(dir, server.url, { beforeConnect: 'console.log("third")' }, {
    collection: { "mcp:beforeConnect": 'console.log("first")' },
    folder: { "mcp:beforeConnect": busy },
  });
  const child = spawnCli(["tools", "call", "add", ...request]);
  await child.stdin.close();
  let stderr = "";
  for await (const text of child.stderr.pipeThrough(new TextDecoderStream())) {
    if (stderr === "") setTimeout(() => child.kill("SIGINT"), 300);
    stderr += text;
  }
  await child.stdout.cancel();
  assert.equal((await child.status).code, 5);
  assert.doesNotMatch(stderr, /third/);
});
