import { counted, harmless, oneLine } from "../../common/text.ts";
import type { Finding } from "../../engine/model/finding.ts";
import type { CaseResult } from "../../engine/model/result.ts";
import {
  decisiveFindings,
  detailsOf,
  grouped,
  type Report,
  seconds,
  skipCounts,
  staleNotes,
  warningsByCheck,
} from "../../report/report.ts";
import type { Paint, Terminal } from "./terminal.ts";

const BAR_WIDTH = 24;
const REDRAW_MS = 80;
const LABEL_WIDTH = "expected  ".length;

/** Draws a progress bar as results come in, and names each for `--debug`. */
export function progressBar(terminal: Terminal, total: number): (result: CaseResult) => void {
  let [done, failed, drawnAt] = [0, 0, -Infinity];
  return (result) => {
    const { case: { name }, verdict, sent, durationMs } = result;
    const status = sent?.status === undefined ? "" : `HTTP ${sent.status}, `;
    terminal.debug(
      `${name}: ${verdict} (${sent ? `${status}${Math.round(durationMs)} ms` : "not sent"})`,
    );
    done++;
    if (verdict === "fail") failed++;
    if (performance.now() - drawnAt < REDRAW_MS && durationMs < REDRAW_MS) return;
    drawnAt = performance.now();
    const bar = "█".repeat(Math.floor(BAR_WIDTH * done / total)).padEnd(BAR_WIDTH, "░");
    terminal.status(`${bar} ${done}/${total}${failed > 0 ? `, ${failed} failed` : ""}`);
  };
}

/** Prints a run for people: the failures in full, the warnings in brief, then the summary. */
export function printReport(terminal: Terminal, report: Report): void {
  const { paint } = terminal;
  const printBlock = (lines: string[]): void => terminal.print(`${lines.join("\n")}\n`);
  const failed = report.results.filter((result) => result.verdict === "fail");
  for (const [name, results] of grouped(failed)) {
    printBlock([
      paint("bold", oneLine(name)),
      ...results.flatMap((result) => [
        `  ${paint("red", "✗")} ${oneLine(result.case.name)}`,
        ...decisiveFindings(result).flatMap((finding) => findingLines(finding, paint)),
        `      ${paint("cyan", `$ ${oneLine(report.reproduce(result))}`)}`,
      ]),
    ]);
  }
  const warnings = warningLines(report, paint);
  if (warnings.length > 0) printBlock([paint("bold", "Warnings"), ...warnings]);
  for (const { heading, entries } of staleNotes(report)) {
    printBlock([paint("bold", heading), ...entries.map((entry) => `  ${oneLine(entry)}`)]);
  }
  terminal.print(summaryLines(report, paint).join("\n"));
}

function findingLines(finding: Finding, paint: Paint): string[] {
  const indented = (text: string, by: number): string =>
    harmless(text).replaceAll("\n", `\n${" ".repeat(by)}`);
  return [
    `      ${indented(finding.message ?? "", 6)} ${paint("dim", `[${finding.check}]`)}`,
    ...detailsOf(finding).map(([label, text]) =>
      `        ${paint("dim", label.padEnd(LABEL_WIDTH))}${indented(text, 8 + LABEL_WIDTH)}`
    ),
  ];
}

/** One example for each check. */
function warningLines(report: Report, paint: Paint): string[] {
  return [...warningsByCheck(report).values()].flatMap((alike) => {
    const { result: { case: { name } }, finding } = alike[0]!;
    const more = alike.length > 1 ? paint("dim", ` (and ${alike.length - 1} more like it)`) : "";
    return [`  ${paint("yellow", "!")} ${oneLine(name)}${more}`, ...findingLines(finding, paint)];
  });
}

function summaryLines(report: Report, paint: Paint): string[] {
  const { passed, failed, warnings, skipped, cases } = report.summary;
  const tally = (count: number, style: Parameters<Paint>[0], text: string): string =>
    count > 0 ? paint(style, text) : text;
  const counts = [
    tally(passed, "green", `${passed} passed`),
    tally(failed, "red", `${failed} failed`),
    tally(warnings, "yellow", counted(warnings, "warning")),
    `${skipped} skipped`,
  ];
  return [
    `${counts.join(", ")} ${
      paint("dim", `(${counted(cases, "case")} in ${seconds(report.durationMs, 2)} s)`)
    }`,
    ...skipCounts(report.summary).map(([count, reason]) =>
      paint("dim", `  ${count} skipped: ${reason}`)
    ),
    ...report.problems.map((problem) => paint("red", harmless(problem))),
  ];
}
