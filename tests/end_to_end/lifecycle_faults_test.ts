/** The fault matrix of servers that hold records: what their writing tools get wrong, and may do. */
import assert from "node:assert/strict";
import type { Switch } from "../support/record_server/store.ts";
import {
  BRIEF,
  inStyles,
  problemsOf,
  STYLE_NAMES,
  writeDirectly,
  writeInNewman,
} from "./lifecycle_runs.ts";
import { FULL } from "./real_data_runs.ts";
import { lines } from "./runs.ts";
import { sideBySide } from "./side_by_side.ts";

const VALID = [...BRIEF, "--no-negative-tests", "--no-constraint-tests"];
const TICKETS = ["record: ticket"];

Deno.test("every tool is tried on records of our own, and none is left", (context) =>
  sideBySide(
    context,
    STYLE_NAMES.slice(FULL ? 0 : 2).map((style) => [style, async () => {
      const direct = await writeDirectly({ style }, ["--protocol-versions", "none"]);
      assert.deepEqual([lines(direct.problems), direct.left], [[], []]);
      const passed = direct.findings.filter(({ verdict }) => verdict === "pass");
      for (
        const check of "read listed found fields distinct updated kept deleted unchanged".split(" ")
      ) {
        assert.ok(passed.some((it) => it.check === `record.${check}`), check);
      }
      const controls = direct.cases.filter(({ name }) =>
        /valid, (?:all|required) attributes/.test(name)
      );
      assert.deepEqual(controls.filter(({ verdict }) => verdict !== "pass"), []);
      if (!FULL && style !== "lines") return;
      const newman = await writeInNewman({ style }, FULL ? undefined : ["04 Records"], [
        "--protocol-versions",
        "none",
      ]);
      const ran = new Set(newman.cases.map(({ name }) => name));
      assert.deepEqual([newman.cases, newman.left], [
        direct.cases.filter(({ name }) => ran.has(name)),
        [],
      ]);
    }]),
  ));

/** The one problem that each fault gives. */
const FAULTS: Partial<Record<Switch, string>> = {
  "get-writes": "fail record.unchanged",
  "create-lost": "fail record.read",
  "create-overwrites": "fail record.distinct",
  "create-mangles": "fail record.fields",
  "update-lost": "fail record.updated",
  "update-clears": "fail record.kept",
  "delete-lost": "fail record.deleted",
  "search-finds-nothing": "warning record.found",
};

Deno.test("each fault in writing records trips its own check once, in both runners", (context) =>
  sideBySide(
    context,
    inStyles(Object.keys(FAULTS) as Switch[], async (fault, style, at) => {
      // A get that writes would change the seeded tickets when it is given their keys.
      const options = { ...style, switches: [fault, "no-data" as const] };
      const [direct, newman] = await Promise.all([
        writeDirectly(options, VALID),
        FULL || at === 0 ? writeInNewman(options, TICKETS, VALID) : undefined,
      ]);
      assert.deepEqual(problemsOf(direct), [FAULTS[fault]], lines(direct.problems).join("\n"));
      if (newman) assert.deepEqual(problemsOf(newman), [FAULTS[fault]]);
    }),
  ));

Deno.test("a delete that crashes fails once, and what it leaves is listed", async () => {
  const { problems, left } = await writeDirectly({
    style: "markdown",
    switches: ["delete-crashes"],
  }, VALID);
  const ofWriters = problems.filter((it) =>
    !/_(?:view|list) - /.test(it.case) && !it.check.startsWith("data.")
  );
  assert.deepEqual(
    ofWriters.filter(({ verdict }) => verdict === "fail").map((it) => `${it.case} ${it.check}`),
    [
      "acme_ticket_delete - valid, all attributes call.accepted",
    ],
  );
  const listed = problems.find(({ check }) => check === "cleanup.left");
  assert.match(
    listed!.text,
    new RegExp(
      `${left.filter((it) => "project_id" in it).length} ticket records.*acme_ticket_delete`,
    ),
  );
});

const ALLOWED: Switch[] = [
  "soft-delete",
  "listing-lags",
  "folds-text",
  "counts-views",
  "any-order",
  "others-write",
  "no-data",
];

Deno.test("what a server may do with our records is no fault, in both runners", (context) =>
  sideBySide(
    context,
    inStyles(FULL ? ALLOWED : ["all at once"], async (allowed, style) => {
      const options = { ...style, switches: FULL ? [allowed as Switch] : ALLOWED };
      const runs = await Promise.all([
        writeDirectly(options, VALID),
        writeInNewman(options, TICKETS, VALID),
      ]);
      for (const { problems, left } of runs) {
        // Without real data, the tools that read need values.
        assert.deepEqual([
          lines(problems.filter(({ check }) => check !== "call.needs-values")),
          left,
        ], [[], []]);
      }
    }),
  ));
