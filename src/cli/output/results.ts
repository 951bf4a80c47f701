import { clip, counted, harmless, oneLine } from "../../common/text.ts";
import type { Verdict } from "../../engine/model/finding.ts";
import { groupOf } from "../../engine/model/result.ts";
import {
  type Cause,
  causesOf,
  examplesOf,
  extentOf,
  type Occurrence,
  wantingValues,
  whyWanting,
} from "../../report/causes.ts";
import { coverageLine } from "../../report/coverage.ts";
import {
  countsLine,
  detailsOf,
  outcomeOf,
  type Report,
  seconds,
  SIGNS,
  skipCounts,
  staleNotes,
} from "../../report/report.ts";
import { columns, wrap } from "./layout.ts";
import type { Paint, Terminal } from "./terminal.ts";

const INDENT = "    ";
const LABEL_WIDTH = "expected  ".length;
const MOST_EXAMPLES = 4;
const MOST_LISTED = 10;
const LONGEST_NOTE = 100;
const NARROWEST = 40;

const COLOURS = { pass: "green", fail: "red", warning: "yellow", skipped: "dim" } as const;

/** Prints a run for people: each cause once, what needs values, and then the summary. */
export function printReport(terminal: Terminal, report: Report): void {
  const { paint } = terminal;
  const printBlock = (lines: string[]): void => {
    if (lines.length > 0) terminal.print(`${lines.join("\n")}\n`);
  };
  terminal.note("");
  for (const verdict of ["warning", "fail"] as const) {
    for (const cause of causesOf(report.results, verdict)) {
      printBlock(causeLines(cause, report, terminal));
    }
  }
  printBlock(valuesLines(report, paint));
  for (const { heading, entries } of staleNotes(report)) {
    printBlock([paint("bold", heading), ...listed(entries.map((entry) => `  ${oneLine(entry)}`))]);
  }
  terminal.print(summaryLines(report, paint).join("\n"));
}

/** A line for each server of a run that had several. */
export function serverLines(reports: Report[], paint: Paint): string {
  return columns(reports.map((report) => [
    sign(report.ok ? "pass" : "fail", paint),
    oneLine(report.label ?? ""),
    outcomeOf(report),
    report.results.length > 0 ? coverageLine(report.tools) : "",
  ])).join("\n");
}

function causeLines(cause: Cause, report: Report, { paint, width }: Terminal): string[] {
  const [{ result, finding }, ...others] = examplesOf(cause, MOST_EXAMPLES) as [
    Occurrence,
    ...Occurrence[],
  ];
  const { verdict, check, message = "" } = finding;
  const labelled = (label: string, text: string): string =>
    INDENT + paint("dim", label.padEnd(LABEL_WIDTH)) + indented(text, INDENT.length + LABEL_WIDTH);
  const extent = extentOf(cause);
  const sentence = fitted(`${message} [${check}]`, width && width - INDENT.length);
  const lines = [
    `${sign(verdict, paint)} ${paint("bold", oneLine(result.case.name))}` +
    (extent && paint(COLOURS[verdict], ` (${extent})`)),
    `${INDENT}${indented(sentence, INDENT.length).replace(/\S+$/, (it) => paint("dim", it))}`,
    ...detailsOf(finding, result).map(([label, text]) => labelled(label, text)),
  ];
  if (verdict !== "fail") return lines;
  const also = others.map(({ result, finding }) =>
    oneLine(result.case.name) +
    (finding.message === message ? "" : `: ${clip(oneLine(finding.message ?? ""), LONGEST_NOTE)}`)
  );
  const hidden = cause.occurrences.length - 1 - others.length;
  if (hidden > 0) also.push(`and ${hidden} more, which --json and --report-junit list`);
  if (also.length > 0) lines.push(labelled("also", also.join("\n")));
  return [...lines, commandLine(report.reproduce(result), paint)];
}

function valuesLines({ results, valuesAdvice }: Report, paint: Paint): string[] {
  const wanting = wantingValues(results);
  if (wanting.length === 0 || !valuesAdvice) return [];
  const rows = wanting.slice(0, MOST_LISTED).map((it) => [
    oneLine(groupOf(it.result)),
    clip(whyWanting(it), LONGEST_NOTE),
  ]);
  const lines = columns(rows, (cell, column) => column === 0 ? cell : paint("dim", cell));
  return [
    `${sign(wanting[0]!.finding.verdict, paint)} ${paint("bold", "Needs values")} ` +
    paint("dim", "[call.needs-values]"),
    ...listed(
      lines.map((line, index) =>
        `${INDENT}${sign(wanting[index]!.finding.verdict, paint)} ${line}`
      ),
      wanting.length,
    ),
    INDENT + oneLine(valuesAdvice.text),
    commandLine(valuesAdvice.command, paint),
  ];
}

function summaryLines({ tools, summary, durationMs, problems }: Report, paint: Paint): string[] {
  const extent = `(${counted(summary.cases, "case")} in ${seconds(durationMs, 2)} s)`;
  return [
    paint("bold", coverageLine(tools)),
    `${countsLine(summary, (verdict, text) => paint(COLOURS[verdict], text))} ${
      paint("dim", extent)
    }`,
    ...skipCounts(summary).map(([count, reason]) => paint("dim", `  ${count} skipped: ${reason}`)),
    ...problems.map((problem) => paint("red", harmless(problem))),
  ];
}

/** The first lines of a list of `count`, with a last one for the rest. */
function listed(lines: string[], count = lines.length): string[] {
  if (count <= MOST_LISTED) return lines;
  return [...lines.slice(0, MOST_LISTED), `${INDENT}  and ${count - MOST_LISTED} more`];
}

function sign(verdict: Verdict, paint: Paint): string {
  return paint(COLOURS[verdict], SIGNS[verdict]);
}

function commandLine(command: string, paint: Paint): string {
  return INDENT + paint("cyan", `$ ${oneLine(command)}`);
}

function indented(text: string, by: number): string {
  return harmless(text).replaceAll("\n", `\n${" ".repeat(by)}`);
}

/** Breaks only lines that are too long, so that a diff keeps its layout. */
function fitted(text: string, room: number | undefined): string {
  if (!room || room < NARROWEST) return text;
  return text.split("\n").flatMap((line) => line.length > room ? wrap(line, room) : line).join(
    "\n",
  );
}
