import { exactText } from "../../common/exact_json.ts";
import type { Task } from "../conversation/task.ts";
import type { SlotSource, TextSource, UniqueSource } from "../model/delivery.ts";
import { skip } from "../model/finding.ts";
import { resolve } from "../run/bind.ts";
import { makeCall } from "../run/call.ts";
import type { Resolution, Resolver } from "../run/run_state.ts";

/** What an earlier request captured. When none has, the call that would is made now. */
export const slot: Resolver<SlotSource> = function* (
  { slot, filledBy },
  _context,
  run,
): Task<Resolution> {
  if (!run.slots.has(slot) && filledBy) yield* makeCall(filledBy, run);
  const why = `not sent, since no earlier answer gave ${slot}`;
  return run.slots.get(slot) ?? { finding: skip("call.accepted", "not-callable", why) };
};

/** Text that nobody else can have. */
// deno-lint-ignore require-yield
export const unique: Resolver<UniqueSource> = function* (_source, _context, run): Task<Resolution> {
  return { value: run.unique() };
};

/** Text put together from pieces. */
export const text: Resolver<TextSource> = function* ({ pieces }, context, run): Task<Resolution> {
  let value = "";
  let origin: string | undefined;
  for (const piece of pieces) {
    const found = typeof piece === "string"
      ? { value: piece }
      : yield* resolve(piece, context, run);
    if (!found || "finding" in found) return found;
    value += typeof found.value === "string" ? found.value : exactText(found.value);
    origin ??= found.origin;
  }
  return { value, origin };
};
