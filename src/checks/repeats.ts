import type { CheckId } from "./catalog.ts";
import type { Expectation } from "./expectation.ts";
import { type Finding, skip } from "./finding.ts";
import { isNews, type RunState } from "./run_state.ts";

/** Faults in the form of an answer, which one cause repeats in every case of a subject. */
const FORM_CHECKS = /^(?:http|rpc|result|auth)\.|^call\.rejection-code$/;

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

/** A failure that an earlier case has reported becomes a skip. */
export function foldRepeat(finding: Finding, expect: Expectation, state: RunState): Finding {
  const { check, verdict, message } = finding;
  if (verdict !== "fail" && !(verdict === "warning" && state.settings.strict)) return finding;
  const cause = `${check} ${message}`;
  const reported = state.reported.has(cause) ? state.reported : reachOf(check, expect, state);
  if (!reported || isNews(reported, cause)) return finding;
  return skip(check, "already-reported", `as in an earlier case, ${message}`);
}

/** Where a fault is remembered: for the whole run, for its subject, or not at all. */
function reachOf(check: CheckId, expect: Expectation, state: RunState): Set<string> | undefined {
  const subject = "subject" in expect ? expect.subject : undefined;
  // Tools may run side by side, so which of them meets a fault first is left to chance.
  const isServerWide = ENVELOPE_CHECKS.has(check) && subject?.kind !== "tool";
  if (isServerWide || expect.kind === "opening") return state.reported;
  return subject && FORM_CHECKS.test(check) ? state.subject(subject).reported : undefined;
}
