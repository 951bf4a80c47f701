import { withStandIns } from "../common/exact_json.ts";
import { LONGEST_READ } from "../engine/wording/words.ts";
import { asString, getOwn, type Json, type JsonObject } from "../common/json.ts";
import type { Named } from "../protocol/snapshot.ts";
import { callsFor } from "../schema/calls/calls.ts";
import type { Calls } from "../schema/types.ts";
import type { Planner } from "./planner.ts";

/** The calls for one tool, with the kinds of case and the values that the user asked for. */
export function toolCalls(
  tool: Named,
  readOnly: boolean,
  planner: Planner,
  isAllowed = false,
): Calls {
  const { options, compile } = planner;
  const given = getOwn(options.values?.tools ?? {}, tool.name) ?? {};
  const { plain, exact } = withStandIns(given);
  const make = (mayWrite: boolean): Calls =>
    callsFor(tool.inputSchema, {
      given: plain,
      // A value such as "sandbox" may be what makes it safe to call a tool that writes.
      keepsGiven: !readOnly || mayWrite && !isAllowed,
      readOnly: !mayWrite,
      about: `${tool.name}: ${asString(tool.description)?.slice(0, LONGEST_READ) ?? ""}`,
      optionalVariants: options.optionalVariants,
      missingRequired: options.negativeTests,
      wrongTypes: options.negativeTests && options.wrongTypeTests,
      edges: options.constraintTests,
      violations: options.negativeTests && options.constraintTests,
    }, compile);
  let calls = make(!readOnly || isAllowed);
  if (readOnly && !isAllowed) {
    if (!calls.control) calls = asWriter(make(true));
    else if (options.allowWrites && calls.leftOut.some(({ why }) => why === "harm")) {
      addWritingCalls(calls, make(true));
    }
  }
  return exact.size > 0 ? withExactIntegers(calls, exact) : calls;
}

/** A tool that cannot be called without asking for a change may write, whatever it says of itself. */
function asWriter(calls: Calls): Calls {
  return { ...calls, control: calls.control && { ...calls.control, writes: true } };
}

/** Each is marked, as a collection's user can switch writing off again and the rest still runs. */
function addWritingCalls(calls: Calls, all: Calls): void {
  const harmful = new Set(calls.leftOut.flatMap(({ what, why }) => why === "harm" ? what : []));
  const tried = new Set(calls.edges.map(({ label }) => label));
  const added = new Set<string>();
  // A lone optional attribute is tried by the call with all attributes.
  const { everything } = all;
  const lone = everything?.varies.length === 1
    ? [{ ...everything, attribute: everything.varies[0]! }]
    : [];
  for (const call of [...all.optionals, ...lone]) {
    const what = `optional '${call.attribute}'`;
    if (!harmful.has(what) || added.has(what)) continue;
    calls.optionals.push({ ...call, writes: true });
    added.add(what);
  }
  for (const call of all.edges.filter(({ label }) => harmful.has(label) && !tried.has(label))) {
    calls.edges.push({ ...call, writes: true });
    added.add(call.label);
  }
  calls.leftOut = calls.leftOut.filter(({ what }) => !added.has(what));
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
