import { clip, oneLine } from "../../common/text.ts";
import type { KnownFailure } from "../model/expectation.ts";
import type { Finding } from "../model/finding.ts";
import { answerKind } from "../wording/answer_kind.ts";
import type { RunState } from "./run_state.ts";

const LONGEST_TEXT = 500;

/** The findings of a case as they are reported: strict, held to the baseline, and safe to show. */
export function settle(
  findings: Finding[],
  { settings, facts }: RunState,
  known: KnownFailure[] = [],
  request?: string,
): Finding[] {
  if (findings.every(({ verdict }) => verdict === "pass")) return findings;
  const secrets = settings.secrets();
  const listed = new Map<string, KnownFailure[]>();
  const placeOf = ({ check, at }: KnownFailure): string => `${check} ${at ?? ""}`;
  for (const entry of known) {
    for (const check of checksOf(entry)) {
      const place = placeOf({ ...entry, check });
      listed.set(place, [...listed.get(place) ?? [], entry]);
    }
  }

  const settled = findings.map((finding): Finding => {
    if (finding.verdict === "pass") return finding;
    const shown: Finding = { ...finding };
    for (const key of ["message", "expected", "actual", "server", "stderr", "at"] as const) {
      const text = finding[key];
      if (text !== undefined) shown[key] = oneLine(clip(secrets.redact(text), LONGEST_TEXT));
    }
    // Servers often send indented JSON as their message.
    if (shown.server) shown.server = shown.server.replace(/ {2,}/g, " ");
    // A server that has no tool to remove a record is not at fault.
    const mayFail = settings.strict && shown.check !== "cleanup.left";
    if (shown.verdict === "warning" && mayFail) shown.verdict = "fail";
    if (shown.server && (shown.verdict === "fail" || shown.repeat)) {
      shown.answer = answerKind(shown.server, request);
    }
    if (shown.verdict !== "fail") return shown;
    const entries = mayBeKnown(shown) ? listed.get(placeOf(shown)) : undefined;
    if (entries?.some(({ answer }) => answer === undefined || answer === shown.answer)) {
      return { ...shown, verdict: "skipped", reason: "known-failure" };
    }
    facts.failed = true;
    if (entries) shown.message += "; the baseline lists this for another kind of answer";
    return shown;
  });
  // A skipped case shows no pass, or a report would count it as one.
  const skipped = settled.some(({ verdict }) => verdict === "skipped");
  return skipped ? settled.filter(({ verdict }) => verdict !== "pass") : settled;
}

/** An entry of 2.0.0 holds no answer, and says "needs values" of a crash or a given value too. */
function checksOf({ check, answer }: KnownFailure): KnownFailure["check"][] {
  return check === "call.needs-values" && answer === undefined ? [check, "call.accepted"] : [check];
}

/** Whether a baseline may list a failure. None may make a run green that tested no tool. */
export function mayBeKnown({ check }: Finding): boolean {
  return check !== "run.answered";
}

/** Whether the settled findings of its case show that a known failure is gone. */
export function passesNow(entry: KnownFailure, findings: Finding[]): boolean {
  const { at } = entry;
  const ofCheck = findings.filter(({ check }) => checksOf(entry).includes(check));
  // A check may be missing because an earlier one ended the case.
  if (ofCheck.length === 0) {
    const mayHaveEnded = ({ verdict, reason }: Finding): boolean =>
      verdict === "fail" || (verdict === "skipped" && reason !== "known-failure");
    return findings.length > 0 && !findings.some(mayHaveEnded);
  }
  return ofCheck.every((it) => it.verdict === "pass" || (it.at !== at && it.at !== undefined));
}
