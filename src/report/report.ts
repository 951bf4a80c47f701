import type { StaleEntries } from "../baseline/update.ts";
import { counted } from "../common/text.ts";
import {
  type Finding,
  SKIP_REASONS,
  type SkipReason,
  type Verdict,
} from "../engine/model/finding.ts";
import { type CaseResult, groupOf, type Run, subjectOf } from "../engine/model/result.ts";
import { refusesCredentials } from "../protocol/exchange.ts";
import type { ToolCoverage } from "./coverage.ts";

/** Each verdict has a sign as well as a colour. The gravest comes first. */
export const SIGNS: Readonly<Record<Verdict, string>> = {
  fail: "✗",
  warning: "!",
  pass: "✓",
  skipped: "–",
};

/** How many cases had each verdict. */
export type Summary = {
  cases: number;
  passed: number;
  failed: number;
  warnings: number;
  skipped: number;
  skippedByReason: Partial<Record<SkipReason, number>>;
};

/** All that the report formats show. No text in it holds a secret, but any may be hostile. */
export interface Report {
  server: string;
  /** Its name in the project file, when a run has several servers. */
  label?: string;
  /** Absent when the run ended before the server was met. */
  protocolVersion?: string;
  /** Whether the run is green. */
  ok: boolean;
  /** Whether the run came to its end. */
  complete: boolean;
  /** What makes the run red whatever its cases say. */
  problems: string[];
  summary: Summary;
  tools: ToolCoverage[];
  results: CaseResult[];
  durationMs: number;
  stale: StaleEntries;
  /** A shell command that sends a case's request again. */
  reproduce(result: CaseResult): string;
  /** What to do next about the calls that need values. */
  valuesAdvice?: { text: string; command: string };
}

/** The report of a run that has no results, and why. */
export function incompleteReport(problem: string, label?: string): Report {
  return {
    server: label ?? "MCP server",
    label,
    ok: false,
    complete: false,
    problems: [problem],
    summary: summarize([]),
    tools: [],
    results: [],
    durationMs: 0,
    stale: { passing: [], orphaned: [] },
    reproduce: () => "",
  };
}

/** What became of a run, in a word or two. */
export function outcomeOf({ ok, complete, summary }: Report): string {
  if (!ok) return complete ? "Failed" : "Incomplete";
  return summary.failed > 0 ? "Failures recorded" : "Passed";
}

/** "66 passed, 1 failed, 0 warnings, 9 skipped". `decorate` may colour each count. */
export function countsLine(
  { passed, failed, warnings, skipped }: Summary,
  decorate: (verdict: Verdict, text: string) => string = (_verdict, text) => text,
): string {
  const counts: [Verdict, number, string][] = [
    ["pass", passed, `${passed} passed`],
    ["fail", failed, `${failed} failed`],
    ["warning", warnings, counted(warnings, "warning")],
    ["skipped", skipped, `${skipped} skipped`],
  ];
  return counts.map(([verdict, count, text]) => count > 0 ? decorate(verdict, text) : text).join(
    ", ",
  );
}

/** Counts the verdicts of some results. */
export function summarize(results: CaseResult[]): Summary {
  const counts: Record<Verdict, number> = { pass: 0, fail: 0, warning: 0, skipped: 0 };
  const skippedByReason: Summary["skippedByReason"] = {};
  for (const result of results) {
    counts[result.verdict]++;
    if (result.verdict !== "skipped") continue;
    const reason = skipReasonOf(result);
    skippedByReason[reason] = (skippedByReason[reason] ?? 0) + 1;
  }
  const { pass: passed, fail: failed, warning: warnings, skipped } = counts;
  return { cases: results.length, passed, failed, warnings, skipped, skippedByReason };
}

/** The counts of skipped cases, each with its reason in words. */
export function skipCounts({ skippedByReason }: Summary): [count: number, reason: string][] {
  return Object.entries(SKIP_REASONS).flatMap(([reason, words]) => {
    const count = skippedByReason[reason as SkipReason];
    return count ? [[count, words]] : [];
  });
}

/** The one reason that a skipped case is counted under. */
export function skipReasonOf({ findings }: CaseResult): SkipReason {
  const reasons = findings.flatMap((finding) => finding.reason ?? []);
  return reasons.includes("known-failure") ? "known-failure" : reasons[0] ?? "proves-nothing";
}

/** Whether the server refused the credentials for every tool call or, with none, for every call. */
export function refusedEveryCall(results: CaseResult[]): boolean {
  const calls = results.filter((result) => result.sent && subjectOf(result.case));
  const toolCalls = calls.filter((result) => subjectOf(result.case)?.kind === "tool");
  const telling = toolCalls.length > 0 ? toolCalls : calls;
  return telling.length > 0 &&
    telling.every(({ sent }) => refusesCredentials(sent?.status));
}

/** What is wrong with a run as a whole. `advice` says how to get better credentials. */
export function problemsOf({ results, stopped, cancelled }: Run, advice = ""): string[] {
  if (cancelled) return ["The run was cancelled before its end."];
  if (stopped) return [stopped];
  if (refusedEveryCall(results)) {
    return [`The server refused the credentials for every call.\n${advice}`];
  }
  const tested = results.some((it) =>
    it.verdict !== "skipped" || skipReasonOf(it) === "known-failure"
  );
  return tested ? [] : [`Nothing was tested: ${counted(results.length, "case")}, all skipped.`];
}

/** Results by what they are listed under, in suite order. */
export function grouped(results: CaseResult[]): Map<string, CaseResult[]> {
  return Map.groupBy(results, groupOf);
}

/** The findings that gave a case its verdict. */
export function decisiveFindings({ findings, verdict }: CaseResult): Finding[] {
  return findings.filter((finding) => finding.verdict === verdict);
}

/** The labelled details of a finding, in the order that every format shows them. */
export function detailsOf(
  { expected, actual, server, stderr }: Finding,
  result: CaseResult,
): [label: string, text: string][] {
  const values = originsOf(result).join("\n") || undefined;
  return Object.entries({ expected, actual, server, stderr, values })
    .flatMap(([label, text]) => text === undefined ? [] : [[label, text]]);
}

/** A finding with its details, as plain text. */
export function findingLines(finding: Finding, result: CaseResult): string[] {
  const details = detailsOf(finding, result).map(([label, text]) => `  ${label}: ${text}`);
  return [`${finding.message} [${finding.check}]`, ...details];
}

/** Where each value of a case came from that was found as the suite ran. */
export function originsOf({ origins = [] }: CaseResult): string[] {
  return origins.map(({ argument, origin }) => `${argument}: ${origin}`);
}

/** The stale entries of the baseline, under a sentence for each kind. */
export function staleNotes({ stale }: Report): { heading: string; entries: string[] }[] {
  return [
    { heading: "Known failures that now pass", entries: stale.passing },
    { heading: "Known failures whose case no longer exists", entries: stale.orphaned },
  ].filter(({ entries }) => entries.length > 0).map(({ heading, entries }) => ({
    heading,
    entries: entries.map((it) => `${it.case} [${it.check}]${it.at ? ` ${it.at}` : ""}`),
  }));
}

/** A duration as seconds, to the given number of decimals. */
export function seconds(milliseconds: number, decimals: number): string {
  return (milliseconds / 1000).toFixed(decimals);
}
