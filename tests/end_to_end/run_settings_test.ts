import assert from "node:assert/strict";
import { scenario } from "../support/fault_server/scenario.ts";
import { faultServer } from "../support/fault_server/server.ts";
import { before, edit, success } from "../support/fault_server/twists.ts";
import { assertClean, type Outcome, underNewman } from "./runs.ts";
import { contractOf, runBothWays } from "./scenarios.ts";

const anyOrigin = before(({ headers }) => headers.delete("Origin"));

function assertOriginFails({ problems, green }: Outcome): void {
  assert.deepEqual(problems.map((it) => [it.check, it.verdict]), [["http.origin", "fail"]]);
  assert.ok(!green);
}

Deno.test("--strict makes a warning a failure, in both runners", async () => {
  const strict = scenario("strict", anyOrigin, { flags: ["--strict"] });
  assertOriginFails((await runBothWays("modern", strict, { briefly: true })).newman);
});

Deno.test("the variable strict makes a warning a failure", async () => {
  await using server = faultServer("modern", { around: [anyOrigin] });
  const variables = { baseUrl: server.url, strict: "true" };
  const folder = "90 Protocol";
  assertOriginFails(await underNewman(await contractOf("modern"), { folder, variables }));
});

Deno.test("a second iteration opens a new session and gives the same verdicts", async () => {
  await using server = faultServer("legacy");
  const options = { iterationCount: 2, variables: { baseUrl: server.url } };
  const outcome = await underNewman(await contractOf("legacy"), options);
  assertClean(outcome, 50);
  const half = outcome.cases.length / 2;
  assert.deepEqual(outcome.cases.slice(half), outcome.cases.slice(0, half));
});

Deno.test("a second iteration reports a failure again", async () => {
  const broken = edit(success("tools/call", "get_media"), { jsonrpc: undefined });
  await using server = faultServer("modern", { around: [broken] });
  const options = {
    iterationCount: 2,
    folder: "tool: get_media",
    variables: { baseUrl: server.url },
  };
  const { cases } = await underNewman(await contractOf("modern"), options);
  assert.deepEqual(cases.map(({ verdict }) => verdict), ["fail", "skipped", "fail", "skipped"]);
});
