import assert from "node:assert/strict";
import { projectPath, scratch, spawnCli } from "../support/cli.ts";
import { watch } from "../support/servers.ts";
import { mockTool } from "./mock.ts";

const ignore = Deno.build.os === "windows";

/** A process that has ended but has not been collected yet counts as gone. */
async function isRunning(pid: string) {
  const { stdout } = await new Deno.Command("ps", { args: ["-o", "stat=", "-p", pid] }).output();
  return /^\s*[^Z\s]/.test(new TextDecoder().decode(stdout));
}

Deno.test("Ctrl+C cancels a stdio call, and leaves no process behind", { ignore }, async () => {
  using folder = scratch();
  const server = ["run", "-A", projectPath("tests/cli/stubborn_server.ts"), folder.file("heard")];
  const child = spawnCli(
    ["tools", "call", "t", "--json", "--allow-stdio", "--", Deno.execPath(), ...server],
  );
  const { found, ended } = watch(child.stderr, /pids=([\d,]+);/);
  const pids = (await found).split(",");
  child.kill("SIGINT");
  const [{ error }, { code }] = await Promise.all(
    [new Response(child.stdout).json(), child.status, ended, child.stdin.close()],
  );
  assert.deepEqual([code, error.kind], [5, "cancelled"]);
  assert.match(folder.read("heard"), /notifications\/cancelled/);
  assert.deepEqual(await Promise.all(pids.map(isRunning)), [false, false]);
});

for (const signal of ["SIGINT", "SIGTERM"] as const) {
  Deno.test(`${signal} ends a call over HTTP with exit 5`, { ignore }, async () => {
    await using server = mockTool(() => {
      child.kill(signal);
      return child.status.then(() => ({}));
    });
    const child = spawnCli(["tools", "call", "t", ...server.target]);
    const [{ code, stdout }] = await Promise.all([child.output(), child.stdin.close()]);
    assert.deepEqual([code, stdout.length], [5, 0]);
  });
}

Deno.test("Ctrl+C is heard while --args - waits for its input", { ignore }, async () => {
  await using server = mockTool({});
  const child = spawnCli(["tools", "call", "t", "--args", "-", ...server.target]);
  const writer = child.stdin.getWriter();
  // More than a pipe holds, so this returns only once the command is reading.
  await writer.write(new Uint8Array(1024 * 1024).fill(32));
  child.kill("SIGINT");
  assert.equal((await child.output()).code, 5);
  await writer.close();
});
