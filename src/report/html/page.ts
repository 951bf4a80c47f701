import { counted } from "../../common/text.ts";
import { PROGRAM, VERSION } from "../../common/version.ts";
import type { Finding } from "../../engine/model/finding.ts";
import type { CaseResult } from "../../engine/model/result.ts";
import { causesOf, wantingValues } from "../causes.ts";
import { coverageLine } from "../coverage.ts";
import { escapeMarkup as text } from "../markup.ts";
import {
  countsLine,
  decisiveFindings,
  grouped,
  originsOf,
  outcomeOf,
  type Report,
  seconds,
  skipCounts,
  staleNotes,
} from "../report.ts";
import { list, mark, section, tally } from "./elements.ts";
import { causeCard, FULL_LIST, valuesCard } from "./findings.ts";
import { STYLE } from "./style.ts";
import { coverageBar, toolTable } from "./tools.ts";

/** A run with more cases than this does not list them. */
const MOST_CASES = 2000;

/** The reports of a run as one HTML page, in pieces. It has no script and loads nothing. */
export function* htmlReport(reports: Report[]): Iterable<string> {
  const worst = reports.find((report) => !report.ok) ?? reports[0]!;
  yield `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${outcomeOf(worst)}: ${text(worst.label ?? worst.server)}</title>
<style>${STYLE}</style>
`;
  if (reports.length > 1) yield `<nav class="card">${list(reports.map(link))}</nav>\n`;
  for (const [index, report] of reports.entries()) yield* serverPart(report, `server-${index}`);
  yield "</html>\n";
}

function link({ ok, label = "", tools }: Report, index: number): string {
  return `${mark(ok ? "pass" : "fail")} <a href="#server-${index}"><b>${text(label)}</b></a> ` +
    coverageLine(tools);
}

function* serverPart(report: Report, id: string): Iterable<string> {
  const { results, tools } = report;
  const anchors = new Map<Finding, string>();
  const cards = (verdict: "fail" | "warning"): string[] =>
    causesOf(results, verdict).map((cause, index) => {
      const anchor = `${id}-${verdict}-${index}`;
      for (const { finding } of cause.occurrences) anchors.set(finding, anchor);
      return causeCard(cause, anchor, report);
    });
  const [failures, warnings, wanting] = [cards("fail"), cards("warning"), wantingValues(results)];
  for (const { finding } of wanting) anchors.set(finding, `${id}-values`);

  yield overview(report, id);
  yield* toolTable(tools, anchors);
  yield* section("Failures", failures);
  yield* section("Needs values", valuesCard(wanting, `${id}-values`, report));
  yield* section("Warnings", warnings);
  for (const { heading, entries } of staleNotes(report)) {
    yield* section(heading, [`<div class="card scrolls">${list(entries.map(text))}</div>\n`]);
  }
  if (results.length > MOST_CASES) yield `<p><small>${FULL_LIST}</small></p>\n`;
  else if (results.length > 0) {
    const groups = [...grouped(results)].map(allCases).join("");
    yield `<details class="fold"><summary><h2>All cases</h2></summary>\n${groups}</details>\n`;
  }
}

function overview(report: Report, id: string): string {
  const { ok, label, server, protocolVersion, summary, durationMs, problems, tools } = report;
  const facts = [
    label !== undefined && label !== server && server,
    summary.cases > 0 && `${counted(summary.cases, "case")} in ${seconds(durationMs, 2)} s`,
    protocolVersion && `MCP ${protocolVersion}`,
    `${PROGRAM} ${VERSION}`,
  ];
  const counts = countsLine(summary, (verdict, it) => `<span class="mark ${verdict}">${it}</span>`);
  const skips = skipCounts(summary).map(([count, reason]) => `${count} skipped: ${reason}`);
  const tested = `<div class="card tested"><b>${coverageLine(tools)}</b>${coverageBar(tools)}
<p>${counts}</p><small>${skips.join("<br>")}</small></div>`;
  return `<header id="${id}"><h1>${text(label ?? server)}</h1>
<span class="badge ${ok ? "pass" : "fail"}">${outcomeOf(report)}</span></header>
<p><small>${text(facts.filter(Boolean).join(" · "))}</small></p>
${problems.map((problem) => `<p class="card problem fail">${text(problem)}</p>\n`).join("")}
${summary.cases > 0 ? tested : ""}
`;
}

function allCases([name, results]: [string, CaseResult[]]): string {
  const items = results.map((result) => {
    const notes = [decisiveFindings(result)[0]?.message, ...originsOf(result)]
      .flatMap((note) => note ? ` <small>· ${text(note)}</small>` : []);
    return `${mark(result.verdict)} ${text(result.case.name)}${notes.join("")}`;
  });
  return `<details class="card"><summary>${text(name)} ${tally(results)}</summary>` +
    `${list(items)}</details>\n`;
}
