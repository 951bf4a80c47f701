/** A task that is called by hand or in a run, and never ends. */
import assert from "node:assert/strict";
import { cli, spawnCli } from "../support/cli.ts";
import { greeting, reply, scripted } from "../transport/targets.ts";

const TOOL = {
  name: "get_report",
  inputSchema: { type: "object" },
  execution: { taskSupport: "required" },
  annotations: { readOnlyHint: true },
};
const TASK = { taskId: "t", status: "working", pollInterval: 50 };

function endless() {
  const polled = Promise.withResolvers<void>();
  const capabilities = { tools: {}, tasks: { cancel: {}, requests: { tools: { call: {} } } } };
  const server = scripted((message) => {
    const { id, method, params } = message;
    if (method === "initialize") return greeting(message, { capabilities });
    if (method === "tools/list") return reply(id, { tools: [TOOL] });
    if (method === "tools/call" && params.task) return reply(id, { task: TASK });
    if (method === "tasks/get") polled.resolve();
    if (id !== undefined) return reply(id, method.startsWith("tasks/") ? TASK : {});
  });
  const target = ["--url", server.url, "--protocol-version", "2025-11-25"];
  return { ...server, polled: polled.promise, target };
}

for (const command of [["tools", "call", TOOL.name], ["test"]]) {
  Deno.test({
    name: `Ctrl+C cancels the task of ${command[0]}`,
    ignore: Deno.build.os === "windows",
  }, async () => {
    await using server = endless();
    const child = spawnCli([...command, ...server.target]);
    await server.polled;
    child.kill("SIGINT");
    await child.stdin.close();
    assert.equal((await child.output()).code, 5);
    assert.ok(server.methods().includes("tasks/cancel"));
  });
}

Deno.test("a task is polled as the server asks, and cancelled at the timeout", async () => {
  await using server = endless();
  const { code, stderr } = await cli([
    "tools",
    "call",
    TOOL.name,
    ...server.target,
    "--timeout",
    "1",
  ]);
  assert.equal(code, 1);
  assert.match(stderr, /the task had not ended after 1 s/);
  const asked = server.methods().filter((it) => it.startsWith("tasks/"));
  assert.ok(asked.length <= 1000 / TASK.pollInterval + 2, `${asked.length} requests`);
  assert.equal(asked.at(-1), "tasks/cancel");
});
