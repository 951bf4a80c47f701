import { clip, oneLine } from "../../common/text.ts";
import type { KnownFailure } from "../model/expectation.ts";
import type { Finding } from "../model/finding.ts";
import type { RunState } from "./run_state.ts";

const LONGEST_TEXT = 500;

/** The findings of a case as they are reported: strict, held to the baseline, and safe to show. */
export function settle(
  findings: Finding[],
  state: RunState,
  known: KnownFailure[] = [],
): Finding[] {
  if (findings.every(({ verdict }) => verdict === "pass")) return findings;
  const secrets = state.settings.secrets();
  const fit = (text: string | undefined): string | undefined =>
    text === undefined ? undefined : oneLine(clip(secrets.redact(text), LONGEST_TEXT));
  const listed = new Set(known.map(({ check, at }) => `${check} ${at ?? ""}`));

  const settled = findings.map((finding): Finding => {
    if (finding.verdict === "pass") return finding;
    const shown: Finding = { ...finding };
    for (const key of ["message", "expected", "actual", "server", "at"] as const) {
      if (finding[key] !== undefined) shown[key] = fit(finding[key]);
    }
    // Servers often send indented JSON as their message.
    if (shown.server) shown.server = shown.server.replace(/ {2,}/g, " ");
    if (shown.verdict === "warning" && state.settings.strict) shown.verdict = "fail";
    if (shown.verdict !== "fail" || !listed.has(`${shown.check} ${shown.at ?? ""}`)) return shown;
    return { ...shown, verdict: "skipped", reason: "known-failure" };
  });
  // A skipped case shows no pass, or a report would count it as one.
  const skipped = settled.some(({ verdict }) => verdict === "skipped");
  return skipped ? settled.filter(({ verdict }) => verdict !== "pass") : settled;
}

/** Whether the settled findings of its case show that a known failure is gone. */
export function passesNow({ check, at }: KnownFailure, findings: Finding[]): boolean {
  const ofCheck = findings.filter((finding) => finding.check === check);
  // A check may be missing because an earlier one ended the case.
  if (ofCheck.length === 0) {
    const mayHaveEnded = ({ verdict, reason }: Finding): boolean =>
      verdict === "fail" || (verdict === "skipped" && reason !== "known-failure");
    return findings.length > 0 && !findings.some(mayHaveEnded);
  }
  return ofCheck.every((it) => it.verdict === "pass" || (it.at !== at && it.at !== undefined));
}

/** Stray output is found by whichever case is in flight, so its entry holds for every case. */
export function isStrayOutput({ check }: KnownFailure): boolean {
  return check === "transport.stdout";
}
