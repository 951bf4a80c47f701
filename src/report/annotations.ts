import { relative, sep } from "node:path";
import { clip, harmless } from "../common/text.ts";
import { PROGRAM } from "../common/version.ts";
import { type CaseResult, groupOf } from "../engine/model/result.ts";
import { optionalVariable } from "../system/environment.ts";
import { causesOf, extentOf, wantingValues } from "./causes.ts";
import { findingLines, type Report } from "./report.ts";

/** GitHub shows this many errors of one step. */
const MOST_SHOWN = 10;

/** The failures of a run as GitHub's workflow commands, which mark a scenario's line in a diff. */
export function* githubAnnotations(reports: Report[]): Iterable<string> {
  const all = reports.flatMap((report) => {
    const titled = (name: string): string => `${report.label ?? PROGRAM}: ${name}`;
    const failures = causesOf(report.results, "fail").flatMap((cause) => {
      // Each step has a line of its own to mark.
      const placed = cause.occurrences.filter(({ result }) => stepPlaceOf(result));
      return (placed.length > 0 ? placed : cause.occurrences.slice(0, 1)).map((
        { result, finding },
      ) => ({
        ...stepPlaceOf(result),
        title: titled(result.case.name),
        message: [...findingLines(finding, result), extentOf(cause)].join("\n").trimEnd(),
      }));
    });
    const wanting = wantingValues(report.results).filter(({ finding }) =>
      finding.verdict === "fail"
    )
      .map(({ result }) => groupOf(result));
    return [
      ...report.problems.map((message) => ({ title: titled("the run as a whole"), message })),
      ...failures,
      ...wanting.length > 0
        ? [{ title: titled("needs values"), message: clip(wanting.join(", "), 1000) }]
        : [],
    ];
  });
  const placedFirst = all.sort((a, b) => Number("file" in b) - Number("file" in a));
  for (const { message, ...properties } of placedFirst.slice(0, MOST_SHOWN)) {
    const named = Object.entries(properties)
      .map(([name, value]) => `${name}=${escaped(String(value), /[%\n:,]/g)}`);
    yield `::error ${named.join(",")}::${escaped(message, /[%\n]/g)}\n`;
  }
}

/** The file and line of a scenario's step. GitHub takes a path from the root of the repository. */
function stepPlaceOf({ case: { expect } }: CaseResult): { file: string; line: string } | undefined {
  const place = "place" in expect ? String(expect.place) : "";
  const [, path, line] = /^(.+):(\d+)$/s.exec(place) ?? [];
  if (!path || !line) return undefined;
  return {
    file: relative(optionalVariable("GITHUB_WORKSPACE") ?? ".", path).replaceAll(sep, "/"),
    line,
  };
}

function escaped(text: string, special: RegExp): string {
  return harmless(text).replace(special, encodeURIComponent);
}
