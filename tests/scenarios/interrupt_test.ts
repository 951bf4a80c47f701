import assert from "node:assert/strict";
import { scratch, spawnCli } from "../support/cli.ts";
import { flagsFor, LIFE, notes, stall } from "./notes.ts";

Deno.test("clean-up runs after Ctrl+C", { ignore: Deno.build.os === "windows" }, async () => {
  using folder = scratch();
  await using server = notes();
  server.faults.add("noupdate");
  const file = folder.write("life.mcp.yaml", LIFE.replace("times: 2", "for: 1m"));
  const child = spawnCli(["test", ...flagsFor(server, file), "--only-scenarios"]);
  const ended = child.output();
  while (server.calls.length < 4) await new Promise((resolve) => setTimeout(resolve, 10));
  child.kill("SIGINT");
  await Promise.all([ended, child.stdin.close()]);
  assert.equal(server.called().at(-1), "drop");
  assert.equal(server.rows.size, 0);
});

Deno.test(
  "so it does for what the interrupted call made",
  { ignore: Deno.build.os === "windows" },
  async () => {
    using folder = scratch();
    await using server = notes("legacy", () => {
      child.kill("SIGINT");
      stall(150);
    });
    const file = folder.write("life.mcp.yaml", LIFE);
    const child = spawnCli(["test", ...flagsFor(server, file), "--only-scenarios"]);
    await Promise.all([child.output(), child.stdin.close()]);
    assert.deepEqual(server.called(), ["make", "drop"]);
  },
);
