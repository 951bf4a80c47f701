/** A server that refuses everything proves nothing by refusing a bad call. */
import assert from "node:assert/strict";
import { toolError } from "../support/fault_server/catalog.ts";
import { scenario } from "../support/fault_server/scenario.ts";
import { faultServer } from "../support/fault_server/server.ts";
import { raw, refuse, succeed, type When } from "../support/fault_server/twists.ts";
import { type Generated, type Outcome, requestsIn, underNewman } from "./runs.ts";
import { contractOf, ERAS, runBothWays } from "./scenarios.ts";
import { sideBySide } from "./side_by_side.ts";

const DOWN = "database down";
const anyCall: When = ({ message }) => /\/(call|read|get)$/.test(String(message.method));
const toolCall: When = ({ message }) => message.method === "tools/call";

const REFUSING = [
  scenario("isError", succeed(toolCall, toolError(DOWN)), refuse(anyCall, -32603, 200, DOWN)),
  scenario("-32603", refuse(anyCall, -32603, 200, DOWN)),
  scenario("-32602", refuse(anyCall, -32602, 200, DOWN)),
  scenario("-32601", refuse(anyCall, -32601, 200, "Method not found")),
  scenario("403", refuse(anyCall, -32602, 403, "Forbidden")),
];

const UNAUTHORIZED = [
  scenario("401 to every call", refuse(anyCall, -32602, 401, "Unauthorized")),
  scenario("401 to every request", raw(() => true, 401, "text/plain", "Unauthorized")),
];

/** The cases about tools, resources and prompts that must be refused. */
function negativeCases({ collection }: Generated): string[] {
  return requestsIn(collection)
    .filter(({ item, path }) => /^0[1-3] /.test(path[0]!) && item.name.endsWith("-> error"))
    .map(({ item }) => item.name);
}

function assertNonePassed({ cases, green }: Outcome, names: string[]): void {
  assert.ok(names.length >= 8);
  const passed = cases.filter(({ name, verdict }) => verdict === "pass" && names.includes(name));
  assert.deepEqual(passed, []);
  assert.ok(!green);
}

for (const era of ERAS) {
  Deno.test(`a ${era} server whose database is down passes no negative test`, (context) =>
    sideBySide(
      context,
      REFUSING.map((server) => [server.name, async () => {
        const { newman } = await runBothWays(era, server);
        assertNonePassed(newman, negativeCases(await contractOf(era)));
      }]),
    ));

  Deno.test(`a ${era} server that answers 401 passes no negative test`, (context) =>
    sideBySide(
      context,
      UNAUTHORIZED.map((twist) => [twist.name, async () => {
        const generated = await contractOf(era);
        await using server = faultServer(era, twist);
        const outcome = await underNewman(generated, { variables: { baseUrl: server.url } });
        assertNonePassed(outcome, negativeCases(generated));
        const nothingWorks = twist === UNAUTHORIZED[1];
        if (nothingWorks) assertNonePassed(outcome, outcome.cases.map(({ name }) => name));
      }]),
    ));

  Deno.test(`a ${era} negative test run alone does not pass on "${DOWN}"`, async () => {
    await using server = faultServer(era, REFUSING[0]);
    const folder = "get_echo - missing required 'text' -> error";
    const variables = { baseUrl: server.url };
    const { cases } = await underNewman(await contractOf(era), { folder, variables });
    assert.deepEqual(cases, [{ name: folder, verdict: "skipped" }]);
  });
}
