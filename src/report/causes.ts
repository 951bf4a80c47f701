import { oneLine } from "../common/text.ts";
import type { Finding } from "../engine/model/finding.ts";
import { type CaseResult, groupOf, subjectOf } from "../engine/model/result.ts";
import { calledTool, needsValues } from "./coverage.ts";

/** Past this many causes under one check, the others are counted together. */
const MOST_CAUSES = { fail: 10, warning: 3 };

/** A finding, with the case that it is about. */
export interface Occurrence {
  result: CaseResult;
  finding: Finding;
}

/** Findings that differ only in names and numbers. There is at least one. */
export interface Cause {
  occurrences: Occurrence[];
  /** They are the rest of one check's findings, and have only that in common. */
  mixed?: true;
}

/** A run's failures or warnings by their cause, in suite order. A want of values is none. */
export function causesOf(results: CaseResult[], verdict: "fail" | "warning"): Cause[] {
  const found = occurrencesOf(results, (it) => it.verdict === verdict && !needsValues(it));
  const most = MOST_CAUSES[verdict];
  return [...Map.groupBy(found, ({ finding }) => finding.check).values()].flatMap((ofCheck) => {
    // The largest first, so that a common cause is not lost among the rest.
    const causes = [...Map.groupBy(ofCheck, causeKey).values()]
      .sort((a, b) => b.length - a.length).map((occurrences): Cause => ({ occurrences }));
    if (causes.length <= most + 1) return causes;
    const rest = causes.splice(most).flatMap(({ occurrences }) => occurrences);
    return [...causes, { occurrences: rest, mixed: true }];
  });
}

/** One finding for each tool, prompt or template that still needs values, the failures first. */
export function wantingValues(results: CaseResult[]): Occurrence[] {
  const found = occurrencesOf(
    results,
    (it) => needsValues(it) && (it.reason === undefined || it.reason === "needs-values"),
  );
  const isSkip = ({ finding }: Occurrence): number => Number(finding.verdict === "skipped");
  found.sort((a, b) => isSkip(a) - isSkip(b));
  return [...Map.groupBy(found, ({ result }) => groupOf(result)).values()].map((it) => it[0]!);
}

/** Why an entry of {@link wantingValues} is one, on one line: best in the server's own words. */
export function whyWanting({ finding: { server, message = "" } }: Occurrence): string {
  return oneLine(server ?? message);
}

/** How far a cause reaches: "2000 times in 1000 tools". Empty when it was met once. */
export function extentOf({ occurrences, mixed }: Cause): string {
  if (occurrences.length === 1) return "";
  const tools = new Set(occurrences.flatMap(({ result }) => calledTool(result) ?? [])).size;
  if (tools === occurrences.length && !mixed) return `in ${tools} tools`;
  const times = `${occurrences.length} ${mixed ? "more of this check" : "times"}`;
  return tools > 1 ? `${times}, in ${tools} tools` : times;
}

/** Up to `most` occurrences of a cause, its first one first, from as many tools as there are. */
export function examplesOf({ occurrences }: Cause, most: number): Occurrence[] {
  if (occurrences.length <= most) return occurrences;
  const groups = [...Map.groupBy(occurrences, ({ result }) => groupOf(result)).values()];
  return [...new Set([...groups.slice(0, most).map((it) => it[0]!), ...occurrences.slice(0, most)])]
    .slice(0, most);
}

function occurrencesOf(results: CaseResult[], test: (finding: Finding) => boolean): Occurrence[] {
  return results.flatMap((result) =>
    result.findings.filter(test).map((finding) => ({ result, finding }))
  );
}

function causeKey(
  { result, finding: { check, message, expected, actual, server } }: Occurrence,
): string {
  const text = [message, expected, actual, server].join("\n");
  // What a user wrote down as expected is told apart by its very numbers and names.
  if (check.startsWith("step.") && server === undefined) return text;
  const name = subjectOf(result.case)?.name;
  // A name of a letter or two would be found inside other words.
  return (name && name.length > 2 ? text.replaceAll(name, "") : text)
    .replace(/(["'`])[^\s"'`]*\1/g, "").replace(/[\da-f-]*\d[\da-f-]*/gi, "");
}
