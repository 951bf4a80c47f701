import { show } from "../common/text.ts";
import type { CheckId } from "./catalog.ts";
import { type Change, failsAt } from "./drift.ts";
import type { DriftLevel } from "./expectation.ts";
import { fail, type Finding, pass } from "./finding.ts";

/** One failure for each change that the level does not allow, so that a baseline can list each. */
export function judgeChanges(check: CheckId, changes: Change[], level: DriftLevel): Finding[] {
  const failures = changes.filter((change) => failsAt(change, level)).map((change) =>
    fail(check, `${change.place}: ${change.summary} (${change.class})`, {
      at: change.place,
      expected: show(change.before),
      actual: show(change.after),
    })
  );
  return failures.length > 0 ? failures : [pass(check)];
}
