import { INPUT_FAULTS, INPUT_VARIATIONS } from "../support/fault_server/input_faults.ts";
import type { Scenario } from "../support/fault_server/scenario.ts";
import { TASK_FAULTS, TASK_VARIATIONS } from "../support/fault_server/task_faults.ts";
import { testDirectly, testFaults, testVariations } from "./matrix.ts";

const FULL = Boolean(Deno.env.get("MCP2POSTMAN_FULL_MATRIX"));
const FLAGS = [
  "--include-tool",
  "get_media",
  "--include-tool",
  "get_echo",
  "--no-resources",
  "--no-prompts",
];

/** A legacy collection declares nothing, so it is neither asked nor able to see these. */
const NEEDS_STREAMING = /related-task outranks|a request does not name/;

/** Each scenario in every era that it fits. By default newman runs only one in eight. */
function split<T extends Scenario>(scenarios: T[], inCollections: (it: T) => boolean) {
  const all = scenarios.flatMap((it) =>
    (it.era ? [it.era] : ["modern", "legacy"] as const).map((era) => ({ flags: FLAGS, ...it, era }))
  );
  const both = all.filter(inCollections).filter((_, at) => FULL || at % 8 === 0);
  return { both, direct: all.filter((it) => !both.includes(it)) };
}

const isModern = ({ era }: Scenario) => era === "modern";
const isClosed = ({ name }: Scenario) => !NEEDS_STREAMING.test(name);
const faults = [split(INPUT_FAULTS, isModern), split(TASK_FAULTS, isClosed)];
const variations = [split(INPUT_VARIATIONS, isModern), split(TASK_VARIATIONS, isClosed)];

testFaults("in asking or in a task", faults.flatMap(({ both }) => both));
testVariations("of asking or of a task", variations.flatMap(({ both }) => both));
testDirectly("in asking or in a task", [...faults, ...variations].flatMap(({ direct }) => direct));
