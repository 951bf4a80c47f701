import type { CheckId } from "./catalog.ts";

/** The outcome of a check or of a whole case. */
export type Verdict = "pass" | "fail" | "warning" | "skipped";

/** Why a check was skipped; summaries count skips by these. */
export const SKIP_REASONS = {
  "switched-off": "the tool may write and is switched off",
  "not-callable": "the call cannot be made",
  "not-run": "the run ended early",
  "proves-nothing": "the answer proves nothing",
  "needs-input": "the server asked for input",
  "needs-values": "no real value was found; give one with --values",
  "already-reported": "the cause is already reported",
  "not-applicable": "the rule does not apply to this server",
  "known-failure": "known failure, listed in the baseline",
} as const;

/** A key of {@link SKIP_REASONS}. */
export type SkipReason = keyof typeof SKIP_REASONS;

/** What one check found. Its texts are redacted and short by the time a runner gets them. */
export interface Finding {
  check: CheckId;
  verdict: Verdict;
  /** What is wrong, or why the check was skipped. A pass has none. */
  message?: string;
  expected?: string;
  actual?: string;
  /** What the server said, word for word. */
  server?: string;
  /** What a stdio server wrote to stderr during the call. */
  stderr?: string;
  /** A digest of the server's words without ids and times, by which a baseline knows them again. */
  answer?: string;
  /** Tells apart several findings of one check in one case: the place of a change, a name. */
  at?: string;
  /** Set on every skip. */
  reason?: SkipReason;
  /** A failure that is skipped because its subject has had one like it. A baseline lists it too. */
  repeat?: true;
  /**
   * Set by a judge on a finding that is worth reporting once. Repeats are folded afterwards. Tools
   * run side by side, so which of them first meets a cause of the whole run is left to chance.
   */
  once?: "run" | "subject";
}

/** The optional parts of a finding. */
export type Details = Pick<Finding, "expected" | "actual" | "server" | "at" | "once">;

/** A check that held. */
export function pass(check: CheckId): Finding {
  return { check, verdict: "pass" };
}

/** A broken MUST, or a broken promise of the server's own contract. */
export function fail(check: CheckId, message: string, details?: Details): Finding {
  return { check, verdict: "fail", message, ...details };
}

/** A broken SHOULD, or a harmless slip. */
export function warn(check: CheckId, message: string, details?: Details): Finding {
  return { check, verdict: "warning", message, ...details };
}

/** A check that could prove nothing, or was switched off. */
export function skip(
  check: CheckId,
  reason: SkipReason,
  message: string,
  details?: Details,
): Finding {
  return { check, verdict: "skipped", reason, message, ...details };
}

/** The verdict of a case: its gravest finding. A skip outweighs a pass. */
export function verdictOf(findings: Finding[]): Verdict {
  const gravestFirst: Verdict[] = ["fail", "warning", "skipped", "pass"];
  return gravestFirst.find((verdict) => findings.some((it) => it.verdict === verdict)) ?? "skipped";
}

/** The first finding of each check. */
export function firstOfEachCheck(findings: Finding[]): Finding[] {
  const seen = new Set<CheckId>();
  return findings.filter(({ check }) => !seen.has(check) && seen.add(check));
}

const STRAY_CHECKS =
  /^(?:transport\.(?:stdout|utf8)|rpc\.message|progress\.token|cancellation\.sent|subscription\.unasked|meta\.(?:key|trace)|log\.(?!level).*)$/;

/** Stray output is found by whichever case is in flight, so its baseline entry holds for all. */
export function isStrayOutput({ check }: { check: CheckId }): boolean {
  return STRAY_CHECKS.test(check);
}
