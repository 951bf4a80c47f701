import { withStandIns } from "../common/exact_json.ts";
import { asString, getOwn, type Json, type JsonObject } from "../common/json.ts";
import type { Delivery } from "../engine/model/delivery.ts";
import { LONGEST_READ } from "../engine/wording/words.ts";
import type { Named } from "../protocol/snapshot.ts";
import { callsFor } from "../schema/calls/calls.ts";
import type { CallOptions, Calls } from "../schema/types.ts";
import {
  answerFor,
  type GivenCall,
  type LateValue,
  lateValuesIn,
  withLateValues,
} from "../values/given_call.ts";
import { bindingsFor, withPlaceholders } from "./given_values.ts";
import type { Planner } from "./planner.ts";

/** The calls for one tool. */
export interface ToolCalls extends Calls {
  /** By the `args` of a call: the bindings and the answer that the user's values add to it. */
  given: Map<JsonObject, Delivery>;
}

const ONLY_THE_CONTROL = {
  optionalVariants: false,
  missingRequired: false,
  wrongTypes: false,
  edges: false,
  violations: false,
};

/** The calls for one tool, with the kinds of case and the values that the user asked for. */
export function toolCalls(
  tool: Named,
  readOnly: boolean,
  planner: Planner,
  isAllowed = false,
): ToolCalls {
  const { options } = planner;
  const [first = { args: {} }, ...examples] = getOwn(options.values?.calls ?? {}, tool.name) ?? [];
  const kinds = {
    optionalVariants: options.optionalVariants,
    missingRequired: options.negativeTests,
    wrongTypes: options.negativeTests && options.wrongTypeTests,
    edges: options.constraintTests,
    violations: options.negativeTests && options.constraintTests,
  };
  const make = (given: GivenCall, mayWrite: boolean, wanted = kinds): ToolCalls =>
    callsFrom(given, tool, planner, {
      ...wanted,
      // A value such as "sandbox" may be what makes it safe to call a tool that writes.
      keepsGiven: !readOnly || mayWrite && !isAllowed,
      readOnly: !mayWrite,
      about: `${tool.name}: ${asString(tool.description)?.slice(0, LONGEST_READ) ?? ""}`,
    });

  let mayWrite = !readOnly || isAllowed;
  let calls = make(first, mayWrite);
  if (!mayWrite && !calls.control) {
    // A tool that cannot be called without asking for a change may write, whatever it says of itself.
    calls = make(first, mayWrite = true);
    if (calls.control) calls.control.writes = true;
  } else if (!mayWrite && options.allowWrites && calls.leftOut.some(({ why }) => why === "harm")) {
    addWritingCalls(calls, make(first, true));
  }
  if (calls.control) addExamples(calls, examples, (it) => make(it, mayWrite, ONLY_THE_CONTROL));
  return calls;
}

/** The calls that start from one given call. */
function callsFrom(
  call: GivenCall,
  { inputSchema: schema }: Named,
  { options, compile }: Planner,
  wanted: Omit<CallOptions, "given">,
): ToolCalls {
  const sources = options.values?.sources ?? new Map();
  const late = lateValuesIn(call.args, sources, { schema, compile });
  const { plain, exact } = withStandIns(withLateValues(call.args, late, (it) => it.standIn));
  const planned = callsFor(schema, { ...wanted, given: plain }, compile);
  const calls = {
    ...exact.size > 0 ? withExactIntegers(planned, exact) : planned,
    given: new Map(),
  };
  const answer = answerFor(call, sources);
  if (late.length > 0 || answer.answer !== undefined) addDeliveries(calls, late, answer);
  return calls;
}

function addDeliveries(calls: ToolCalls, late: LateValue[], answer: Delivery): void {
  const isLate = (name: string | undefined): boolean => late.some(({ into }) => into[0] === name);
  // Once one of two equal items is filled in, they differ.
  calls.violations = calls.violations.filter((it) =>
    it.keyword !== "uniqueItems" || !isLate(it.path[0])
  );
  calls.values = Object.fromEntries(Object.entries(calls.values).filter(([name]) => !isLate(name)));
  const { control, bare, everything, optionals, edges, missingRequired, wrongTypes, violations } =
    calls;
  for (
    const call of [
      control,
      bare,
      everything,
      optionals,
      edges,
      missingRequired,
      wrongTypes,
      violations,
    ].flat()
  ) {
    if (!call) continue;
    call.args = withPlaceholders(call.args, late);
    calls.given.set(call.args, { ...bindingsFor(call.args, late), ...answer });
  }
}

/** Each is marked, as a collection's user can switch writing off again and the rest still runs. */
function addWritingCalls(calls: ToolCalls, all: ToolCalls): void {
  const harmful = new Set(calls.leftOut.flatMap(({ what, why }) => why === "harm" ? what : []));
  const tried = new Set(calls.edges.map(({ label }) => label));
  // A lone optional attribute is tried by the call with all attributes.
  const { everything } = all;
  const lone = everything?.varies.length === 1
    ? [{ ...everything, attribute: everything.varies[0]! }]
    : [];
  const optionals = [...all.optionals, ...lone].filter((it) =>
    harmful.delete(`optional '${it.attribute}'`)
  );
  const edges = all.edges.filter(({ label }) => !tried.has(label) && harmful.delete(label));
  calls.optionals.push(...optionals.map((call) => ({ ...call, writes: true })));
  calls.edges.push(...edges.map((call) => ({ ...call, writes: true })));
  calls.leftOut = calls.leftOut.filter(({ what, why }) => why !== "harm" || harmful.has(what));
  for (const [args, delivery] of all.given) calls.given.set(args, delivery);
}

/** Which of the user's examples a case is, from 1. Baselines know a case by its name, so that holds. */
export function exampleOf(caseName: string): number {
  return Number(/ - valid, example (\d+)$/.exec(caseName)?.[1] ?? 1);
}

/** One valid call for each further example, ahead of the edges. */
function addExamples(
  calls: ToolCalls,
  examples: GivenCall[],
  make: (example: GivenCall) => ToolCalls,
): void {
  const made = examples.flatMap((example, index) => {
    const label = `example ${index + 2}`;
    const { control, given } = make(example);
    if (!control) calls.leftOut.push({ what: label, why: "unproved" });
    if (!control) return [];
    calls.given.set(control.args, given.get(control.args) ?? {});
    const varies = control.varies.filter((name) => !Object.hasOwn(example.args, name));
    return { ...control, varies, label };
  });
  calls.edges = [...made, ...calls.edges];
}

/** The validator needs ordinary numbers, but a 64-bit id must reach the server digit for digit. */
function withExactIntegers(calls: Calls, exact: Map<Json, Json>): Calls {
  // Cases that shared a value go on sharing it, which is how body variables find them.
  const restored = new Map<unknown, unknown>(exact);
  const restore = (value: unknown): unknown => {
    if (typeof value === "object" && value !== null && !restored.has(value)) {
      const entries = Object.entries(value as JsonObject).map(([key, it]) => [key, restore(it)]);
      restored.set(
        value,
        Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries),
      );
    }
    return restored.get(value) ?? value;
  };
  return restore(calls) as Calls;
}
