import assert from "node:assert/strict";
import { projectPath } from "../support/cli.ts";
import { ARGUMENT_FAULTS } from "../support/fault_server/argument_faults.ts";
import { ARRIVAL_FAULTS, LOGGED_CREDENTIAL } from "../support/fault_server/arrival_faults.ts";
import { AUTH_FAULTS } from "../support/fault_server/auth_faults.ts";
import { INPUT_FAULTS } from "../support/fault_server/input_faults.ts";
import { LISTING_FAULTS } from "../support/fault_server/listing_faults.ts";
import { PROTOCOL_FAULTS } from "../support/fault_server/protocol_faults.ts";
import { ENVELOPE_FAULTS, RESULT_FAULTS } from "../support/fault_server/result_faults.ts";
import { RULE_FAULTS } from "../support/fault_server/rule_faults.ts";
import { STDIO_FAULTS } from "../support/fault_server/stdio_faults.ts";
import { STREAM_FAULTS } from "../support/fault_server/stream_faults.ts";
import { TASK_FAULTS } from "../support/fault_server/task_faults.ts";
import { CHECKED, UNCHECKED } from "./specification_rules.ts";

/** The tests of the matrix show that each of these trips its check. */
const FAULTS = [
  ARGUMENT_FAULTS,
  ARRIVAL_FAULTS,
  AUTH_FAULTS,
  ENVELOPE_FAULTS,
  INPUT_FAULTS,
  LISTING_FAULTS,
  LOGGED_CREDENTIAL,
  PROTOCOL_FAULTS,
  RESULT_FAULTS,
  RULE_FAULTS,
  STDIO_FAULTS,
  STREAM_FAULTS,
  TASK_FAULTS,
].flat();

for (
  const [revision, letter, era, total] of [["2025-11-25", "L", "legacy", 87], [
    "2026-07-28",
    "M",
    "modern",
    102,
  ]]
) {
  Deno.test(`each checked rule of ${revision} has a seeded fault, and the manual has the count`, () => {
    const [checked, unchecked] = [CHECKED, UNCHECKED].map((rows) =>
      rows.filter(([it]) => it.includes(letter))
    );
    const unseeded = checked.filter(([, , check, ...names]) =>
      !FAULTS.some((it) => it.check === check && names.includes(it.name) && (it.era ?? era) === era)
    );
    assert.deepEqual(unseeded, []);
    assert.equal(checked.length + unchecked.length, total);

    const manual = Deno.readTextFileSync(projectPath("docs/checks.md"));
    assert.ok(
      manual.includes(`${checked.length} of ${total} in ${revision}`),
      `${checked.length} are checked`,
    );
    for (const [, rule] of unchecked) assert.ok(manual.includes(`| ${rule}`), rule);
  });
}
