/** The fault matrix of servers that hold records: what their read-only tools get wrong, and may do. */
import assert from "node:assert/strict";
import type { RecordServerOptions } from "../support/record_server/server.ts";
import type { Switch } from "../support/record_server/store.ts";
import { type StyleName, STYLES } from "../support/record_server/styles.ts";
import { assertNewmanAgrees, FULL, runDirectly } from "./real_data_runs.ts";
import { lines } from "./runs.ts";
import { sideBySide, type Step } from "./side_by_side.ts";

const NAMES = Object.keys(STYLES) as StyleName[];

/** Each switch in each style with `test`. newman takes the styles in turn. */
function steps(
  switches: Switch[],
  run: (name: Switch, options: RecordServerOptions, inNewman: boolean) => Promise<void>,
) {
  return switches.flatMap((name, at) =>
    NAMES.map((style, turn): Step => {
      const era = (at + turn) % 2 ? "legacy" : "modern";
      return [`${name} (${style})`, () =>
        run(name, { style, era, switches: [name] }, FULL || at % 4 === turn)];
    })
  );
}

/** The one problem that each fault gives. */
const FAULTS: Partial<Record<Switch, string>> = {
  "wrong-row": "fail data.same-record",
  "get-crashes": "fail data.fetch",
  "get-misses": "fail data.fetch",
  "search-finds-nothing": "warning data.found",
  "limit-ignored": "fail data.limit",
  "filter-ignored": "fail data.filter",
  "cursor-ignored": "fail data.pages",
  "cursor-refused": "fail data.pages",
  "pages-overlap": "fail data.pages",
};

Deno.test("each fault in reading records trips its own check once, in both runners", (context) =>
  sideBySide(
    context,
    steps(Object.keys(FAULTS) as Switch[], async (fault, options, inNewman) => {
      const direct = await runDirectly(options);
      // Plain lines do not say what their ids are, so a miss may be a wrong guess of ours.
      const expected = fault === "get-misses" && options.style === "lines" ? [] : [FAULTS[fault]];
      const found = direct.problems.map(({ verdict, check }) => `${verdict} ${check}`);
      assert.deepEqual(found, expected, lines(direct.problems).join("\n"));
      const tool = direct.problems[0]?.case.split(" - ")[0];
      if (inNewman && tool) await assertNewmanAgrees(options, direct, new RegExp(`^${tool} - `));
    }),
  ));

const ALLOWED: Switch[] = ["no-data", "any-order", "others-write", "counts-views"];

Deno.test("what a server that holds records may do is green, in both runners", (context) =>
  sideBySide(
    context,
    steps(ALLOWED, async (_, options, inNewman) => {
      const direct = await runDirectly(options);
      assert.deepEqual(lines(direct.problems), []);
      assert.ok(direct.green);
      if (inNewman) await assertNewmanAgrees(options, direct, /ticket/i);
    }),
  ));

Deno.test("a record that is deleted, and is still listed for a moment, is no fault", async () => {
  const prepare: RecordServerOptions["prepare"] = (_, store) => {
    store.delete("ticket", { id: store.rows.ticket[0]!.id as string });
  };
  const { problems } = await runDirectly({
    style: "structured",
    switches: ["listing-lags"],
    prepare,
  });
  assert.deepEqual(lines(problems), []);
});

Deno.test("a server with no data is red only when no tool answers", async () => {
  const flags = ["--no-protocol-tests", "--include-tool", "get_*"];
  const { problems } = await runDirectly({ style: "structured", switches: ["no-data"] }, flags);
  assert.deepEqual(problems.map(({ check }) => check), ["run.answered"]);
});
