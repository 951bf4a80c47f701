import assert from "node:assert/strict";
import { cli, scratch } from "../support/cli.ts";
import { demoStdio, serve } from "../support/servers.ts";
import { mock, mockTool, Refusal, textResult } from "./mock.ts";

async function failing(args: string[], code: number, kind: string) {
  const result = await cli(["--json", ...args]);
  const { error } = JSON.parse(result.stdout);
  assert.deepEqual([result.code, error.exitCode, error.kind], [code, code, kind], result.stderr);
  assert.ok(result.stderr.includes(error.message));
  assert.doesNotMatch(result.stderr, /^\s+at /m);
  return error;
}

Deno.test("a server that cannot be reached, or that returns an error, is exit 1", async () => {
  const gone = serve(() => new Response());
  await gone[Symbol.asyncDispose]();
  assert.match((await failing(["inspect", ...gone.target], 1, "failed")).message, /refused/);

  await using server = mockTool(new Refusal(-32603, "database down", { retry: true }));
  const { rpc } = await failing(["tools", "call", "t", ...server.target], 1, "failed");
  assert.deepEqual(rpc, { code: -32603, message: "database down", data: { retry: true } });
});

Deno.test("a result with isError is printed, with exit 1", async () => {
  await using server = mockTool({ ...textResult("no such order"), isError: true });
  const { code, stdout } = await cli(["tools", "call", "t", ...server.target]);
  assert.deepEqual([code, stdout], [1, "no such order\n"]);
});

Deno.test("usage errors are exit 2, with one JSON document too", async () => {
  await using server = mock({});
  await Promise.all([
    ["tools", "lsit"],
    ["tools", "list"],
    ["tools", "list", "--nope"],
    ["tools", "list", ...server.target, "--stdio", "node x.js"],
    ["tools", "list", ...server.target, "--transport", "stdio"],
    ["tools", "list", "--request", "no-such-request"],
    ["inspect", ...server.target, "--from-snapshot", "x.json"],
  ].map((args) => failing(args, 2, "usage")));
  assert.deepEqual(server.seen, []);
});

Deno.test("HTTP 401 and 403 are exit 3, at the opening or later", async () => {
  await using locked = serve(() => new Response("", { status: 401 }));
  await failing(["inspect", ...locked.target], 3, "credentials");
  await using forbidding = mockTool(() => new Response("", { status: 403 }));
  await failing(["tools", "call", "t", ...forbidding.target], 3, "credentials");
});

Deno.test("a listing that breaks off is printed and marked, with exit 4", async () => {
  await using server = mock({
    "tools/list": ({ cursor }) =>
      cursor ? new Refusal(-32603, "page lost") : { tools: [{ name: "a" }], nextCursor: "2" },
  });
  const [list, listJson, inspect, inspectJson] = await Promise.all(
    ["tools list", "tools list --json", "inspect", "inspect --json"]
      .map((line) => cli([...line.split(" "), ...server.target])),
  );
  for (const { code, stderr } of [list, listJson, inspect, inspectJson]) {
    assert.equal(code, 4);
    assert.match(stderr, /page lost/);
  }
  assert.equal(list.stdout, "a()\n");
  assert.match(JSON.parse(listJson.stdout).partial, /page lost/);
  assert.match(inspect.stdout, /Tools \(1, partial\):\n- a\(\)\n\nResources: not advertised/);
  const { partial, counts } = JSON.parse(inspectJson.stdout);
  assert.match(partial.tools, /page lost/);
  assert.deepEqual([counts.tools, counts.prompts], [1, null]);
});

Deno.test("a list that fails outright is exit 1, and one that is not offered is empty", async () => {
  await using server = mock({ "resources/list": new Refusal(-32603, "disk gone") });
  assert.match(
    (await failing(["resources", "list", ...server.target], 1, "failed")).message,
    /disk/,
  );
  const prompts = await cli(["prompts", "list", "--json", ...server.target]);
  assert.deepEqual([prompts.code, JSON.parse(prompts.stdout)], [0, { prompts: [] }]);
  assert.match(prompts.stderr, /does not advertise prompts/);
  const templates = await cli(["resources", "templates", "list", ...server.target]);
  assert.deepEqual([templates.code, templates.stdout], [0, ""]);
  assert.match(templates.stderr, /does not implement/);
});

Deno.test("a tool with an invalid x-mcp-header is left out of the list and not called", async () => {
  const schema = { properties: { a: { type: "string", "x-mcp-header": "not a name" } } };
  await using server = mockTool(textResult("ok"), schema);
  const list = await cli(["tools", "list", ...server.target]);
  assert.deepEqual([list.code, list.stdout], [0, ""]);
  assert.match(list.stderr, /"t" is left out: x-mcp-header/);
  await failing(["tools", "call", "t", "--unchecked", ...server.target], 1, "failed");
  assert.deepEqual(server.calls(), []);
});

Deno.test("--command and -- start nothing without --allow-stdio: exit 8", async () => {
  using folder = scratch();
  const write = [Deno.execPath(), "eval", `Deno.createSync(Deno.args[0])`, folder.file("ran")];
  await failing(["tools", "list", "--", ...write], 8, "refused");
  await failing(["tools", "list", "--command", `"${write.join('" "')}"`], 8, "refused");
  assert.deepEqual([...Deno.readDirSync(folder.path)], []);

  const { argv, command } = demoStdio();
  for (const target of [["--", ...argv], ["--command", command, "--transport", "stdio"]]) {
    const sum = ["tools", "call", "add", "--arg", "a=2", "--arg", "b=3", "--allow-stdio"];
    const { code, stdout } = await cli([...sum, ...target]);
    assert.equal(code, 0);
    assert.match(stdout, /5/);
  }
});
