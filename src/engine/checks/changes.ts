import { show } from "../../common/text.ts";
import type { CheckId } from "../model/catalog.ts";
import { type Change, failsAt } from "../drift/listings.ts";
import type { DriftLevel } from "../model/expectation.ts";
import { fail, type Finding, pass, warn } from "../model/finding.ts";

/**
 * One finding for each change that the level does not allow, so that a baseline can list each.
 * Those that `onlyWarns` picks are warnings.
 */
export function judgeChanges(
  check: CheckId,
  changes: Change[],
  level: DriftLevel,
  onlyWarns?: (change: Change) => boolean,
): Finding[] {
  const findings = changes.filter((change) => failsAt(change, level)).map((change) => {
    const verdict = onlyWarns?.(change) ? warn : fail;
    return verdict(check, `${change.place}: ${change.summary} (${change.class})`, {
      at: change.place,
      expected: show(change.before),
      actual: show(change.after),
    });
  });
  return findings.length > 0 ? findings : [pass(check)];
}
