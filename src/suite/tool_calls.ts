import { isLargeInteger } from "../common/exact_json.ts";
import { getOwn, type Json, type JsonObject } from "../common/json.ts";
import type { Named } from "../protocol/snapshot.ts";
import { callsFor } from "../schema/calls.ts";
import type { Calls } from "../schema/types.ts";
import type { Planner } from "./planner.ts";

/** The calls for one tool, with the kinds of case and the values that the user asked for. */
export function toolCalls(tool: Named, { options, compile }: Planner): Calls {
  const given = getOwn(options.values?.tools ?? {}, tool.name) ?? {};
  const { plain, exact } = withStandIns(given);
  const calls = callsFor(tool.inputSchema, {
    given: plain,
    optionalVariants: options.optionalVariants,
    missingRequired: options.negativeTests,
    wrongTypes: options.negativeTests && options.wrongTypeTests,
    edges: options.constraintTests,
    violations: options.negativeTests && options.constraintTests,
  }, compile);
  return exact.size > 0 ? withExactIntegers(calls, exact) : calls;
}

/** The values with an ordinary number for each large integer, and what each stands for. */
function withStandIns(given: JsonObject): { plain: JsonObject; exact: Map<Json, Json> } {
  const exact = new Map<Json, Json>();
  const standIns = new Map<string, number>();
  const text = JSON.stringify(given, (_key, value) => {
    if (!isLargeInteger(value)) return value;
    const digits = JSON.stringify(value);
    let standIn = standIns.get(digits) ?? Number(digits);
    // Two ids that differ only in their last digits round to one number.
    while (!standIns.has(digits) && exact.has(standIn)) standIn *= 1 + Number.EPSILON;
    standIns.set(digits, standIn);
    exact.set(standIn, value);
    return standIn;
  });
  return { plain: exact.size > 0 ? JSON.parse(text) : given, exact };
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
