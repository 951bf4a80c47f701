/** A run harms nothing: what reaches the server is the proof. */
import assert from "node:assert/strict";
import { scratch } from "../support/cli.ts";
import { readOnlyTool } from "../support/fault_server/contract.ts";
import { scenario } from "../support/fault_server/scenario.ts";
import { type EraName, faultServer, type Twist } from "../support/fault_server/server.ts";
import { assumeSession, paginate } from "../support/fault_server/twists.ts";
import { type NewmanOptions, runNewman } from "../support/newman.ts";
import { type Generated, type Item, requestsIn } from "./runs.ts";
import { contractOf, ERAS, runBothWays } from "./scenarios.ts";
import { sideBySide, type Step } from "./side_by_side.ts";

/** The writing tool has attributes, so that it has negative tests and a mirrored header. */
const publish = {
  "tools.get_echo.inputSchema.properties.text.x-mcp-header": undefined,
  "tools.wipe.inputSchema.properties": { disk: { type: "string", "x-mcp-header": "Disk" } },
  "tools.wipe.inputSchema.required": ["disk"],
};
const ECHO_CALL = "get_echo - valid, required attributes only";

/** The names of the tools that a run of the collection asks the server for. */
async function toolsCalled(
  era: EraName,
  { collection, environment }: Generated,
  options: NewmanOptions = {},
  twist: Twist = {},
): Promise<Set<string>> {
  await using server = faultServer(era, { publish, around: [assumeSession], ...twist });
  const variables = { ...options.variables, baseUrl: server.url };
  await runNewman(collection, { ...options, environment, variables });
  return new Set(server.called);
}

function withScriptsThatThrow(collection: Item): Item {
  const event = collection.event!.map((it) => ({
    ...it,
    script: { exec: ["throw new Error('broken');", ...it.script.exec] },
  }));
  return { ...collection, event };
}

function withoutScripts(collection: Item): Item {
  return { ...collection, event: [], item: requestsIn(collection).map(({ item }) => item) };
}

for (const era of ERAS) {
  Deno.test(`no ${era} request names a switched-off tool`, async (context) => {
    const generated = await contractOf(era, { publish, flags: ["--body-variables"] });
    const { collection } = generated;
    const step = (
      name: string,
      changed: Item,
      options?: NewmanOptions,
    ): Step => [name, async () => {
      const called = await toolsCalled(era, { ...generated, collection: changed }, options);
      assert.ok(!called.has("wipe"));
      assert.ok(called.size > 0, "no call reached the server");
    }];
    const folder = ["tool: wipe", "tools/call unknown tool -> error"];
    await sideBySide(context, [
      step("in a whole run", collection),
      step("when its folder is run alone", collection, { folder }),
      step("when the scripts throw", withScriptsThatThrow(collection)),
      step("when the requests are copied into another collection", withoutScripts(collection)),
      ...["", "false", "0"].map((allowWrites) =>
        step(`with allowWrites="${allowWrites}"`, collection, {
          folder,
          variables: { allowWrites },
        })
      ),
    ]);
  });

  Deno.test(`each way of switching a ${era} tool on calls it`, (context) =>
    sideBySide(
      context,
      [["--allow-writes"], ["--allow-tool", "wi*"], []].map((flags) => [
        flags[0] ?? "allowWrites=true",
        async () => {
          // No record of the run's own is a disk, so the user has to name one.
          using dir = scratch();
          const values = ["--values", dir.write("v.json", '{"wipe": {"disk": "spare"}}')];
          const generated = await contractOf(era, { publish, flags: [...flags, ...values] });
          const variables: Record<string, string> = flags.length ? {} : { allowWrites: "true" };
          const called = await toolsCalled(era, generated, { folder: "tool: wipe", variables });
          assert.deepEqual([...called], ["wipe"]);
        },
      ]),
    ));

  Deno.test(`a ${era} tool that is no longer read-only is not called`, async (context) => {
    const generated = await contractOf(era, { publish });
    const writes = { "tools.get_echo.annotations.readOnlyHint": false };
    const destroys = { "tools.get_echo.annotations": { destructiveHint: true } };
    const step = (
      name: string,
      folder: string,
      twist: Twist,
      expected: boolean,
    ): Step => [name, async () => {
      const called = await toolsCalled(era, generated, { folder }, twist);
      assert.equal(called.has("get_echo"), expected);
    }];
    await sideBySide(context, [
      step("though it is while nothing has changed", ECHO_CALL, {}, true),
      step("when its request runs alone", ECHO_CALL, { drift: writes }, false),
      step("when its folder runs alone", "tool: get_echo", { drift: destroys }, false),
      step("when a later page says so", ECHO_CALL, { drift: writes, around: [paginate()] }, false),
      step("by the protocol checks", "90 Protocol", { drift: writes }, false),
    ]);
  });
}

Deno.test("a tool whose name leaves a doubt is not called, in either runner", async () => {
  const unannotated = (name: string) => ({ name, inputSchema: { type: "object" } });
  const doubtful = [
    ...["search_and_replace", "mark_notification_as_read", "frobnicate"].map(unannotated),
    readOnlyTool("communication_email_send", {}),
  ];
  const tools = [...doubtful, unannotated("list_things")];
  const { called } = await runBothWays("modern", scenario("doubtful", { publish: { tools } }));
  assert.ok(called.includes("list_things"));
  assert.deepEqual(doubtful.filter(({ name }) => called.includes(name)), []);
});
