import assert from "node:assert/strict";
import { cli, scratch } from "../support/cli.ts";
import { mock, mockTool, Refusal, textResult } from "./mock.ts";

const SCHEMA = { properties: { a: { type: "integer" } }, required: ["a"] };

/** Runs a command on a saved request, written as JSON, which is YAML too. */
async function withSaved(
  line: string,
  url: string,
  { message, scripts = {} }: { message?: object; scripts?: Record<string, string> },
) {
  using folder = scratch();
  const path = folder.write("postman/collections/C/r.request.yaml", {
    $kind: "mcp-request",
    transport: "sse",
    url,
    message: message && JSON.stringify(message),
    scripts: Object.entries(scripts).map(([type, code]) => ({ type, code })),
  });
  return await cli([...line.split(" "), "--request", path], { cwd: folder.path });
}

const passing = (name: string) => `pm.test("${name}", () => {});`;
const ALL_HOOKS = Object.fromEntries(
  ["beforeConnect", "afterConnect", "afterResponse", "afterDisconnect"]
    .map((hook) => [hook, passing(hook)]),
);

Deno.test("a saved message is sent as written, unless arguments are given", async () => {
  await using server = mockTool(textResult("ok"), SCHEMA);
  const params = { name: "t", arguments: { a: null }, _meta: { trace: "x", progressToken: 7 } };
  const saved = { message: { method: "tools/call", params } };
  assert.equal((await withSaved("tools call t", server.url, saved)).code, 0);
  assert.equal((await withSaved("tools call t --arg a=1", server.url, saved)).code, 0);
  const [asWritten, replaced] = server.calls().map((call) => call.params);
  assert.partialDeepStrictEqual(asWritten, params);
  assert.deepEqual([replaced.arguments, Object(replaced._meta).trace], [{ a: 1 }, undefined]);
});

Deno.test("a message saved for another tool is not used", async () => {
  await using server = mockTool(textResult("ok"), SCHEMA);
  const message = { method: "tools/call", params: { name: "other", arguments: { a: 1 } } };
  assert.equal((await withSaved("tools call t", server.url, { message })).code, 2);
  assert.deepEqual(server.calls(), []);
});

Deno.test("hooks run in order, and afterResponse only after a call, a get or a read", async () => {
  await using server = mock({
    "tools/list": { tools: [{ name: "t" }] },
    "tools/call": textResult("ok"),
    "resources/read": { contents: [{ uri: "r", text: "no line break" }] },
  });
  const run = (line: string) => withSaved(line, server.url, { scripts: ALL_HOOKS });
  const [call, list, read] = await Promise.all(
    ["tools call t --json", "tools list --json", "resources read r"].map(run),
  );
  const names = (stdout: string) => JSON.parse(stdout).tests.map(({ name }) => name);
  assert.deepEqual(names(call.stdout), Object.keys(ALL_HOOKS));
  assert.equal(JSON.parse(call.stdout).content[0].text, "ok");
  assert.deepEqual(names(list.stdout), ["beforeConnect", "afterConnect", "afterDisconnect"]);
  assert.match(read.stdout, /^no line break\n+Tests\n {2}✓ beforeConnect\n[^]* {2}4 passed\n$/);
  assert.deepEqual([call.code, list.code, read.code], [0, 0, 0]);
});

Deno.test("a failed test or a script error is exit 1, and the result still prints", async () => {
  await using server = mockTool(textResult("ok"));
  const run = (afterResponse: string) =>
    withSaved("tools call t", server.url, { scripts: { afterResponse } });
  const [failed, broken] = await Promise.all(
    ['pm.test("sum", () => pm.expect(1).to.equal(2))', 'throw new Error("oops")'].map(run),
  );
  assert.deepEqual([failed.code, broken.code], [1, 1]);
  assert.match(failed.stdout, /^ok\n\nTests\n {2}✗ sum\n {4}.*expected 1 to equal 2\n {2}1 failed/);
  assert.match(broken.stdout, /^ok\n[^]*oops/);
});

Deno.test("the tests join the error document when the server refuses", async () => {
  await using server = mockTool(new Refusal(-32602, "no"));
  const { code, stdout } = await withSaved("tools call t --json", server.url, {
    scripts: { afterResponse: passing("heard"), afterDisconnect: passing("closed") },
  });
  const { error, tests } = JSON.parse(stdout);
  assert.deepEqual([code, error.rpc.code, tests.length], [1, -32602, 2]);
});

Deno.test("skipRequest sends nothing, prints the tests, and exits by them", async () => {
  await using server = mockTool(textResult("ok"));
  const run = (line: string, test: string) =>
    withSaved(line, server.url, {
      scripts: { beforeConnect: `${test} pm.execution.skipRequest();` },
    });
  const [green, red] = await Promise.all([
    run("tools call t", passing("ran")),
    run("inspect --json", 'pm.test("ran", () => { throw new Error("no"); });'),
  ]);
  assert.deepEqual([green.code, red.code, server.seen], [0, 1, []]);
  assert.match(green.stdout, /^Tests\n {2}✓ ran/);
  assert.match(green.stderr, /skipped the request/);
  assert.partialDeepStrictEqual(JSON.parse(red.stdout), {
    skipped: true,
    tests: [{ name: "ran", status: "failed" }],
  });
});
