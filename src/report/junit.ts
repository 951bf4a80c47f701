import { oneLine } from "../common/text.ts";
import { SKIP_REASONS } from "../engine/model/finding.ts";
import type { CaseResult } from "../engine/model/result.ts";
import { coverageLine } from "./coverage.ts";
import { escapeMarkup } from "./markup.ts";
import {
  decisiveFindings,
  findingLines,
  grouped,
  type Report,
  seconds,
  skipReasonOf,
  summarize,
} from "./report.ts";

/** The reports of a run as JUnit XML, in pieces: a test suite for each tool, prompt, resource or folder. */
export function* junitReport(reports: Report[]): Iterable<string> {
  const errors = reports.flatMap((it) => it.problems).length;
  const totals = {
    name: reports.map((it) => it.server).join(", "),
    ...countsOf(reports.flatMap((it) => it.results), errors),
    time: seconds(reports.reduce((sum, it) => sum + it.durationMs, 0), 3),
  };
  yield '<?xml version="1.0" encoding="UTF-8"?>\n';
  yield `<testsuites${attributes(totals)}>\n`;
  for (const report of reports) yield* suitesOf(report);
  yield "</testsuites>\n";
}

function* suitesOf(report: Report): Iterable<string> {
  const { label, results, problems, complete, tools } = report;
  const named = (name: string): string => label === undefined ? name : `${label}: ${name}`;
  const facts = Object.entries({ coverage: coverageLine(tools), complete: String(complete) })
    .map(([name, value]) => `      <property${attributes({ name, value })}/>\n`);
  const identity = { name: "the run as a whole", classname: named("run") };
  const type = complete ? "failed" : "incomplete";
  yield suite(named("run"), countsOf([], problems.length), [
    `    <properties>\n${facts.join("")}    </properties>\n`,
    ...problems.map((message) => testCase(identity, `<error${attributes({ message, type })}/>`)),
  ]);
  for (const [name, members] of grouped(results)) {
    yield suite(
      named(name),
      countsOf(members, 0),
      members.map((result) =>
        testCase(
          { name: result.case.name, classname: named(name), time: seconds(result.durationMs, 3) },
          outcomeOf(result, report),
        )
      ),
    );
  }
}

type Attributes = Record<string, string | number>;

function countsOf(results: CaseResult[], errors: number): Attributes {
  const { cases, failed, skipped } = summarize(results);
  const time = seconds(results.reduce((sum, result) => sum + result.durationMs, 0), 3);
  return { tests: cases + errors, failures: failed, errors, skipped, time };
}

function suite(name: string, counts: Attributes, cases: string[]): string {
  return `  <testsuite${attributes({ name, ...counts })}>\n${cases.join("")}  </testsuite>\n`;
}

function testCase(identity: Attributes, outcome: string): string {
  const start = `    <testcase${attributes(identity)}`;
  return outcome === "" ? `${start}/>\n` : `${start}>\n      ${outcome}\n    </testcase>\n`;
}

function outcomeOf(result: CaseResult, report: Report): string {
  if (result.verdict === "pass") return "";
  const findings = decisiveFindings(result);
  const { check = "", message = "" } = findings[0] ?? {};
  if (result.verdict === "skipped") {
    return `<skipped${
      attributes({ message: `${SKIP_REASONS[skipReasonOf(result)]}: ${message}` })
    }/>`;
  }
  const lines = findings.flatMap((finding) => findingLines(finding, result));
  const text = escapeMarkup([...lines, report.reproduce(result)].join("\n"));
  // JUnit has no warnings: the case passes, and shows the warning as its output.
  if (result.verdict === "warning") return `<system-out>warning: ${text}</system-out>`;
  return `<failure${attributes({ message, type: check })}>${text}</failure>`;
}

function attributes(values: Attributes): string {
  return Object.entries(values)
    .map(([name, value]) => ` ${name}="${escapeMarkup(oneLine(String(value)))}"`).join("");
}
