import type { CheckId } from "../model/catalog.ts";
import type { Expectation, Subject } from "../model/expectation.ts";
import { keyOf } from "../model/facts.ts";
import { type Finding, isStrayOutput, skip } from "../model/finding.ts";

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

/** The causes that have had their one finding. One cause gives one failure. */
export class Repeats {
  private readonly ofRun = new Set<string>();
  private readonly ofSubjects = new Map<string, Set<string>>();

  /** Forgets what was reported of a subject, or of the run as a whole, which then starts again. */
  forget(subject?: Subject): void {
    if (subject) this.ofSubjects.delete(keyOf(subject));
    else this.ofRun.clear();
  }

  /** A failure that an earlier case has reported becomes a skip. A warning given `once` goes. */
  fold({ once, ...finding }: Finding, expect: Expectation, strict: boolean): Finding | undefined {
    const { check, verdict, message, server } = finding;
    const fails = verdict === "fail" || (verdict === "warning" && strict);
    if (!fails && !(once && verdict === "warning")) return finding;
    const wantsValues = check === "call.needs-values";
    const stray = isStrayOutput(finding);
    const cause = wantsValues || stray ? check : `${check} ${message}`;
    const reported = this.ofRun.has(cause) || stray
      ? this.ofRun
      : this.scopeOf(check, expect, once);
    // Two crashes of one tool may have two causes, so a known one must not hide a new one.
    const isOfItsCase = reported !== this.ofRun && !ENVELOPE_CHECKS.has(check);
    const isKnown = isOfItsCase && expect.known?.some((known) => known.check === check);
    if (isKnown && verdict === "fail") return finding;
    if (!reported?.has(cause)) {
      reported?.add(cause);
      return finding;
    }
    // These say nothing against the case that met them.
    if (stray || (once && verdict === "warning")) return undefined;
    if (isKnown) return finding;
    const why = wantsValues ? ANOTHER_VALUE : `as in an earlier case, ${message}`;
    const skipped = skip(check, "already-reported", why, { server });
    return isOfItsCase ? { ...skipped, repeat: true } : skipped;
  }

  /** Where a fault is remembered: for the whole run, for its subject, or not at all. */
  private scopeOf(
    check: CheckId,
    expect: Expectation,
    once: Finding["once"],
  ): Set<string> | undefined {
    const subject = "subject" in expect ? expect.subject : undefined;
    // Tools may run side by side, so which of them meets a fault first is left to chance.
    const isServerWide = ENVELOPE_CHECKS.has(check) && subject?.kind !== "tool";
    if (once === "run" || isServerWide || expect.kind === "opening") return this.ofRun;
    if (!subject) return once && this.ofRun;
    if (!once && !REPEATING_CHECKS.test(check)) return undefined;
    const key = keyOf(subject);
    if (!this.ofSubjects.has(key)) this.ofSubjects.set(key, new Set());
    return this.ofSubjects.get(key);
  }
}
