/** The fault matrix: each twisted server is run with `test` and under newman. */
import assert from "node:assert/strict";
import type { Fault, Scenario } from "../support/fault_server/scenario.ts";
import type { EraName } from "../support/fault_server/server.ts";
import { assertClean, lines, type Outcome } from "./runs.ts";
import { ERAS, runBothWays, runDirectly } from "./scenarios.ts";
import { sideBySide, type Step } from "./side_by_side.ts";

/**
 * MCP2POSTMAN_FULL_MATRIX runs every scenario in each era that it fits, and the whole collection
 * for every fault. Without it, scenarios take the eras in turn, and newman runs every third.
 */
export const FULL = Boolean(Deno.env.get("MCP2POSTMAN_FULL_MATRIX"));

function steps<T extends Scenario>(
  scenarios: T[],
  run: (era: EraName, it: T, withNewman: boolean) => Promise<void>,
) {
  return scenarios.flatMap((scenario, index) => {
    const eras = FULL ? ERAS : [ERAS[index % 2]!];
    return (scenario.era ? [scenario.era] : eras).map((era): Step => [
      `${scenario.name} (${era})`,
      () => run(era, scenario, FULL || index % 3 === 0),
    ]);
  });
}

/** Asserts that a run reports a fault, and nothing else. */
export function assertCaught({ problems, green }: Outcome, fault: Fault): void {
  const found = `found:\n${lines(problems).join("\n") || "nothing"}`;
  const meant = problems.filter((it) => it.check === fault.check && it.verdict === fault.severity);
  assert.ok(meant.length > 0, `expected ${fault.severity} ${fault.check}, ${found}`);
  const unrelated = problems.filter((it) =>
    !meant.includes(it) && !fault.also?.some((check) => check === it.check)
  );
  assert.ok(unrelated.length === 0, `expected only ${fault.check}, ${found}`);
  if (fault.only) {
    const cases = [...new Set(meant.map((it) => it.case))];
    const right = cases.length === 1 && fault.only.test(cases[0]!);
    assert.ok(right, `expected one case like ${fault.only}, ${found}`);
  }
  assert.equal(green, fault.severity === "warning");
}

/** Declares the test of a group of faults. */
export function testFaults(group: string, faults: Fault[]): void {
  Deno.test(`each fault ${group} trips its own check and no other`, (context) =>
    sideBySide(
      context,
      steps(faults, async (era, fault, withNewman) => {
        const { newman, direct, called } = await runBothWays(era, fault, {
          briefly: !FULL,
          withNewman,
        });
        if (newman) assertCaught(newman, fault);
        assertCaught(direct, fault);
        assert.ok(!called.some((tool) => tool === fault.uncalled), `${fault.uncalled} was called`);
      }),
    ));
}

/** Declares the test of a group of servers that are right in another way. */
export function testVariations(group: string, variations: Scenario[]): void {
  Deno.test(`each allowed variation ${group} is green without a warning`, (context) =>
    sideBySide(
      context,
      steps(variations, async (era, variation, withNewman) => {
        const { newman, direct } = await runBothWays(era, variation, { withNewman });
        assert.deepEqual(lines(direct.problems), []);
        const judged = newman ?? direct;
        assertClean(judged, judged.cases.length * 0.7);
      }),
    ));
}

/** Declares the test of faults and variations with `test` alone. */
export function testDirectly(group: string, scenarios: (Fault | Scenario)[]): void {
  Deno.test(`test tells each fault ${group} from what is allowed`, (context) =>
    sideBySide(
      context,
      steps(scenarios, async (era, scenario) => {
        const direct = await runDirectly(era, scenario);
        if ("check" in scenario) assertCaught(direct, scenario);
        else assertClean(direct, direct.cases.length * 0.7);
      }),
    ));
}
