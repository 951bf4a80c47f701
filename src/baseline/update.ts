import type { Finding } from "../engine/model/finding.ts";
import { mayBeKnown, passesNow } from "../engine/run/settle.ts";
import { isStrayOutput } from "../engine/model/finding.ts";
import { type Baseline, type BaselineEntry, lineOf } from "./baseline.ts";
import type { CaseResult } from "../engine/model/result.ts";

/** The entries of a baseline that are no longer needed. */
export interface StaleEntries {
  passing: BaselineEntry[];
  /** Their case is not in the suite, even with no filter. */
  orphaned: BaselineEntry[];
}

/** Finds the entries that a run has shown to be stale. `existing` names every case there is. */
export function staleEntries(
  baseline: Baseline,
  results: CaseResult[],
  existing: Set<string>,
): StaleEntries {
  const findings = new Map(results.map((result) => [result.case.name, result.findings]));
  const entries = entriesOf(baseline);
  const strays = new Set(
    results.flatMap((it) => it.findings.filter(isStrayOutput).map(({ check }) => check)),
  );
  return {
    passing: entries.filter((entry) =>
      passesNow(entry, findings.get(entry.case) ?? []) && !strays.has(entry.check)
    ),
    orphaned: entries.filter((entry) => !existing.has(entry.case)),
  };
}

/** The baseline after a run: its failures, and the old entries that it could say nothing about. */
export function updatedEntries(
  baseline: Baseline,
  results: CaseResult[],
  stale: StaleEntries,
): BaselineEntry[] {
  const judged = new Set(results.filter(wasJudged).map((result) => result.case.name));
  const dropped = new Set([...stale.passing, ...stale.orphaned].map(lineOf));
  const found = results.flatMap((result) =>
    result.findings.filter(belongsInBaseline)
      .map(({ check, at, answer }): BaselineEntry => ({
        case: result.case.name,
        check,
        at,
        answer,
      }))
  );
  const standing = entriesOf(baseline).filter((entry) => !dropped.has(lineOf(entry)));
  // Which case meets stray output is chance, so its entry stays where it is.
  const strays = standing.filter((entry) =>
    isStrayOutput(entry) && found.some(({ check }) => check === entry.check)
  );
  return [
    ...standing.filter((entry) => strays.includes(entry) || !judged.has(entry.case)),
    ...found.filter((entry) => !strays.some(({ check }) => check === entry.check)),
  ];
}

/** Whether a finding is a failure, known or new. */
export function isFailure(finding: Finding): boolean {
  return finding.verdict === "fail" || finding.reason === "known-failure";
}

function belongsInBaseline(finding: Finding): boolean {
  return mayBeKnown(finding) && (isFailure(finding) || finding.repeat === true);
}

function entriesOf(baseline: Baseline): BaselineEntry[] {
  return [...baseline].flatMap(([name, known]) => known.map((it) => ({ case: name, ...it })));
}

function wasJudged({ findings, verdict, sent }: CaseResult): boolean {
  return sent !== undefined && (verdict !== "skipped" || findings.some(belongsInBaseline));
}
