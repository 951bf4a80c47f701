import { rounded } from "../common/exact_json.ts";
import type { Json, JsonObject } from "../common/json.ts";
import type { UnusualExpectation } from "../engine/model/expectation.ts";
import type { Calls, Compile } from "../schema/types.ts";

/** A valid call that no sample would make. Without `args`, it has no `arguments` at all. */
export interface UnusualCall {
  what: string;
  args?: JsonObject;
  check: UnusualExpectation["check"];
  /** The arguments that it was made from. */
  like?: JsonObject;
}

/** For a tool that only reads: its call without `arguments`, and one with empty text. */
export function unusualCalls(
  inputSchema: Json | undefined,
  calls: Calls,
  compile: Compile,
): UnusualCall[] {
  const unusual: UnusualCall[] = [];
  if (calls.control && Object.keys(calls.control.args).length === 0) {
    unusual.push({ what: "without arguments", check: "call.no-arguments" });
  }
  // Only free text gets this edge. One attribute is enough to show how a tool takes it.
  const free = calls.edges.find(({ label, varies: [name], writes }) =>
    !writes && label === `'${name}' with non-ASCII text`
  );
  if (!free) return unusual;
  const name = free.varies[0]!;
  const args = { ...free.args, [name]: "" };
  if (compile(inputSchema!)(rounded(args)).length === 0) {
    unusual.push({
      what: `'${name}' as empty text`,
      args,
      check: "call.empty-text",
      like: free.args,
    });
  }
  return unusual;
}
