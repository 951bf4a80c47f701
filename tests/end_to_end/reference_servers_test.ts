/** The official reference servers are healthy: a failure on one of them is a false alarm. */
import assert from "node:assert/strict";
import { scratch } from "../support/cli.ts";
import {
  everythingHttp,
  filesystemStdio,
  memoryStdio,
  sequentialThinkingStdio,
} from "../support/servers.ts";
import { assertClean, directly, generate, type Outcome, underNewman } from "./runs.ts";

/** The SDK they are built on answers a read without a URI with -32603. */
const NO_URI = "warning call.rejection-code in resources/read missing 'uri' -> error";

function problemsOf({ problems }: Outcome): string[] {
  return problems.map((it) => `${it.verdict} ${it.check} in ${it.case}`);
}

Deno.test("server-everything over HTTP has only the SDK's slips, in both runners", async () => {
  await using server = await everythingHttp();
  // This tool sleeps for ten seconds a call.
  const args = [...server.target, "--exclude-tool", "trigger-long-running-operation"];
  const newman = await underNewman(await generate(args));
  assert.deepEqual(problemsOf(newman), [
    NO_URI,
    "warning http.origin in foreign Origin -> error",
    "warning session.ended in session used after DELETE -> error",
  ]);
  assert.ok(newman.cases.filter(({ verdict }) => verdict === "pass").length >= 70);
  // It lists more tools for a client that can answer it.
  const direct = await directly(args);
  const shared = new Set(newman.cases.map(({ name }) => name));
  assert.deepEqual(direct.cases.filter(({ name }) => shared.has(name)), newman.cases);
  assert.deepEqual(problemsOf(direct), problemsOf(newman));
});

Deno.test("server-filesystem is green, and each tool that reads gets a real path", async () => {
  using folder = scratch();
  folder.write(".env", "A=1");
  folder.write("notes.txt", "Milk");
  const { cases, green } = await directly((await filesystemStdio(folder.path)).target);
  assert.ok(green);
  const controls = cases.filter(({ name }) =>
    /^(?:read|list|get|search|directory)_.* - valid, required attributes only/.test(name)
  );
  assert.deepEqual([...new Set(controls.map(({ verdict }) => verdict))], ["pass"]);
  assert.deepEqual([...Deno.readDirSync(folder.path)].map(({ name }) => name).sort(), [
    ".env",
    "notes.txt",
  ]);
});

Deno.test("server-memory has no failure, and its graph is not written", async () => {
  using folder = scratch();
  const outcome = await directly((await memoryStdio(folder.path)).target);
  assert.deepEqual(problemsOf(outcome), [NO_URI]);
  assert.ok(outcome.green);
  assert.throws(() => folder.read("memory.jsonl"), Deno.errors.NotFound);
});

Deno.test("server-sequential-thinking passes every case", async () => {
  const outcome = await directly((await sequentialThinkingStdio()).target);
  // It does not repeat what it is sent, so there is no echo to check.
  assertClean(outcome, Math.max(30, outcome.cases.length - 1));
});
