import assert from "node:assert/strict";
import { resultRules } from "../../src/plan/result_rules.ts";
import { catalogOf, httpServer, runTest, stdioTarget, TOOLS_ONLY } from "../runner/servers.ts";
import { scratch } from "../support/cli.ts";
import { fc } from "../support/fast_check.ts";
import { CONTENT_FAULTS, CONTENT_VARIATIONS } from "../support/fault_server/content_faults.ts";
import { ENVELOPE_FAULTS, RESULT_FAULTS } from "../support/fault_server/result_faults.ts";
import { faultServer } from "../support/fault_server/server.ts";
import {
  AjvJsonSchemaValidator,
  Client,
  StreamableHTTPClientTransport,
} from "../support/sdk_client.ts";
import { testFaults, testVariations } from "./matrix.ts";
import { directly, generate, underNewman } from "./runs.ts";
import { contractOf } from "./scenarios.ts";
import { warmCli } from "./warm_cli.ts";

// These start processes, so they come before the warm command line gives up that permission.
Deno.test("a stdio server that outlives its input gets a warning", async () => {
  using dir = scratch();
  const only = ["--case", "exit when the input closes"];
  const [stays, ends] = await Promise.all([
    runTest(...only, ...stdioTarget(dir.path, "a", "clingy")),
    (async () => {
      using other = scratch();
      return await runTest(...only, ...stdioTarget(other.path, "a"));
    })(),
  ]);
  assert.deepEqual([stays.having("warning"), ends.having("pass")], [[only[1]], [only[1]]]);
});

Deno.test("a credential that comes back is named and not shown, in both runners", async () => {
  const [key, folder] = ["k-7f3a9c1e55d2", "/srv/team-notes"];
  const catalog = catalogOf("leaky", "tidy");
  const saying = (text) => ({ id }) => ({
    content: [{ type: "text", text }],
    isError: typeof id !== "string",
  });
  catalog.tools[0].call = saying(`id: see https://example.com/?key=${key}`);
  catalog.tools[1].call = saying(`id: in ${folder}`);
  await using server = httpServer(catalog);
  const args = [
    ...server.target,
    ...TOOLS_ONLY,
    "-H",
    `X-Api-Key: ${key}`,
    "-H",
    `X-Folder: ${folder}`,
  ];
  const variables = { header_x_api_key: key, header_x_folder: folder };
  for (
    const run of [await directly(args), await underNewman(await generate(args), { variables })]
  ) {
    assert.deepEqual(run.problems.map((it) => [it.check, it.case]), [[
      "result.credential",
      "leaky - valid, all attributes",
    ]]);
    assert.ok(!JSON.stringify(run).includes(key));
  }
});

Deno.test("no format is refused that the official client takes, and the usual slips are", () => {
  const GOOD = {
    date: "2026-02-28",
    time: "23:59:01.5Z",
    "date-time": "2026-02-28 23:59:01+0100",
    duration: "P1DT2H",
    uuid: "123e4567-e89b-12d3-a456-426614174000",
    email: "o'neil+x@mail.example.com",
    uri: "https://u@[::1]:80/a%20b?c=d&e#f",
    url: "https://example.com/a",
    hostname: "a-1.example.com.",
    ipv4: "192.0.2.10",
    ipv6: "2001:db8::192.0.2.1",
  };
  for (const [format, good] of Object.entries(GOOD)) {
    const schema = { type: "string", format };
    const takes = new AjvJsonSchemaValidator().getValidator(schema);
    const pattern = new RegExp(resultRules({ outputSchema: schema }).formats[0].pattern, "i");
    assert.deepEqual(
      [good, "", `${good} x`].map((it) => pattern.test(it)),
      [true, false, false],
      format,
    );
    const edits = fc.tuple(fc.nat(good.length), fc.nat(3), fc.string({ maxLength: 2 }));
    fc.assert(
      fc.property(edits, ([at, cut, put]) => {
        const text = good.slice(0, at) + put + good.slice(at + cut);
        assert.ok(!takes(text).valid || pattern.test(text), `${format}: ${text}`);
      }),
      { seed: 1, numRuns: 300 },
    );
  }
});

/** Whether the official client throws at any of the calls that the correct server answers. */
async function breaksOfficialClient(url) {
  const client = new Client({ name: "probe", version: "1" });
  const options = { timeout: 3_000 };
  try {
    await client.connect(new StreamableHTTPClientTransport(new URL(url)), options);
    await client.listTools({}, options);
    await client.callTool({ name: "get_media" }, undefined, options);
    await client.callTool({ name: "get_echo", arguments: { text: "x" } }, undefined, options);
    await client.callTool({ name: "get_echo", arguments: {} }, undefined, options);
    await client.readResource({ uri: "test://logo" }, options);
    await client.getPrompt({ name: "welcome", arguments: { guest: "Ada" } }, options);
    return false;
  } catch {
    return true;
  } finally {
    await client.close();
  }
}

Deno.test("whatever in a result makes the official client throw gets a finding", async () => {
  const servers = [...CONTENT_FAULTS, ...CONTENT_VARIATIONS, ...RESULT_FAULTS, ...ENVELOPE_FAULTS]
    .filter(({ era }) => era !== "modern");
  const breaking = await Promise.all(servers.map(async (twist) => {
    await using server = faultServer("legacy", twist);
    return await breaksOfficialClient(server.url) ? twist : [];
  }));
  const checks = new Set();
  for (const twist of breaking.flat()) {
    using dir = scratch();
    const snapshot = dir.write("s.json", (await contractOf("legacy", twist)).snapshot);
    await using server = faultServer("legacy", twist);
    const { problems } = await directly([...server.target, "--from-snapshot", snapshot], warmCli);
    assert.ok(problems.some(({ check }) => check === twist.check), twist.name);
    checks.add(twist.check);
  }
  for (
    const check of ["result.format", "result.error-structured", "call.no-arguments", "result.shape"]
  ) {
    assert.ok(checks.has(check), check);
  }
});

testFaults("in what a result says", CONTENT_FAULTS);
testVariations("in what a result says", CONTENT_VARIATIONS);
