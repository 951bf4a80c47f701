import type { CheckId } from "../model/catalog.ts";
import type { Expectation } from "../model/expectation.ts";
import { type Finding, skip } from "../model/finding.ts";
import { isNews, type RunState } from "./run_state.ts";

/** Faults that one cause repeats in many cases of a subject, most of them in an answer's form. */
const REPEATING_CHECKS = /^(?:http|rpc|result|auth)\.|^call\.(?:rejection-code|needs-values)$/;

/** Of those, the faults of a layer that every answer of the server passes through. */
const ENVELOPE_CHECKS = new Set<CheckId>([
  "auth.accepted",
  "auth.bad-token",
  "http.content-type",
  "http.sse-data",
  "result.cache",
  "result.type",
  "rpc.error-shape",
  "rpc.id",
  "rpc.outcome",
  "rpc.version",
]);

const ANOTHER_VALUE = "another sample value is refused; see the 'needs values' failure";

/** A failure that an earlier case has reported becomes a skip. */
export function foldRepeat(finding: Finding, expect: Expectation, state: RunState): Finding {
  const { check, verdict, message, server } = finding;
  if (verdict !== "fail" && !(verdict === "warning" && state.settings.strict)) return finding;
  const wantsValues = check === "call.needs-values";
  const cause = wantsValues ? check : `${check} ${message}`;
  const reported = state.reported.has(cause) ? state.reported : reachOf(check, expect, state);
  // Two crashes of one tool may have two causes, so a known one must not hide a new one.
  const isOfItsCase = reported !== state.reported && !ENVELOPE_CHECKS.has(check);
  if (isOfItsCase && expect.known?.some((known) => known.check === check)) return finding;
  if (!reported || isNews(reported, cause)) return finding;
  const skipped = wantsValues
    ? skip(check, "already-reported", ANOTHER_VALUE, { server })
    : skip(check, "already-reported", `as in an earlier case, ${message}`);
  return isOfItsCase ? { ...skipped, repeat: true } : skipped;
}

/** Where a fault is remembered: for the whole run, for its subject, or not at all. */
function reachOf(check: CheckId, expect: Expectation, state: RunState): Set<string> | undefined {
  const subject = "subject" in expect ? expect.subject : undefined;
  // Tools may run side by side, so which of them meets a fault first is left to chance.
  const isServerWide = ENVELOPE_CHECKS.has(check) && subject?.kind !== "tool";
  if (isServerWide || expect.kind === "opening") return state.reported;
  return subject && REPEATING_CHECKS.test(check) ? state.subject(subject).reported : undefined;
}
