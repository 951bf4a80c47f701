import { isLargeInteger, rounded } from "../common/exact_json.ts";
import { getOwn, isObject, type Json, type JsonObject } from "../common/json.ts";
import type { Named } from "../protocol/snapshot.ts";
import { callsFor } from "../schema/calls.ts";
import type { Calls } from "../schema/types.ts";
import type { Planner } from "./planner.ts";

/** The calls for one tool, with the kinds of case and the values that the user asked for. */
export function toolCalls(tool: Named, { options, compile }: Planner): Calls {
  const given = getOwn(options.values?.tools ?? {}, tool.name) ?? {};
  const exact = new Map(largeIntegersIn(given).map((integer) => [rounded(integer), integer]));
  const calls = callsFor(tool.inputSchema, {
    given: exact.size > 0 ? rounded(given) : given,
    optionalVariants: options.optionalVariants,
    missingRequired: options.negativeTests,
    wrongTypes: options.negativeTests && options.wrongTypeTests,
    edges: options.constraintTests,
    violations: options.negativeTests && options.constraintTests,
  }, compile);
  return exact.size > 0 ? withExactIntegers(calls, exact) : calls;
}

function largeIntegersIn(value: Json | undefined): Json[] {
  if (isLargeInteger(value)) return [value!];
  const members = isObject(value) ? Object.values(value) : Array.isArray(value) ? value : [];
  return members.flatMap(largeIntegersIn);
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
