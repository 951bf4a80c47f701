import { withStandIns } from "../common/exact_json.ts";
import { getOwn, type Json, type JsonObject } from "../common/json.ts";
import type { Named } from "../protocol/snapshot.ts";
import { callsFor } from "../schema/calls/calls.ts";
import type { Calls } from "../schema/types.ts";
import type { Planner } from "./planner.ts";

/** The calls for one tool, with the kinds of case and the values that the user asked for. */
export function toolCalls(tool: Named, readOnly: boolean, { options, compile }: Planner): Calls {
  const given = getOwn(options.values?.tools ?? {}, tool.name) ?? {};
  const { plain, exact } = withStandIns(given);
  const calls = callsFor(tool.inputSchema, {
    given: plain,
    // A value such as "sandbox" may be what makes it safe to call a tool that writes.
    keepsGiven: !readOnly,
    optionalVariants: options.optionalVariants,
    missingRequired: options.negativeTests,
    wrongTypes: options.negativeTests && options.wrongTypeTests,
    edges: options.constraintTests,
    violations: options.negativeTests && options.constraintTests,
  }, compile);
  return exact.size > 0 ? withExactIntegers(calls, exact) : calls;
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
