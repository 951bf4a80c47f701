import { type Finding, SKIP_REASONS } from "../engine/model/finding.ts";
import { oneLine } from "../common/text.ts";
import { escapeMarkup } from "./markup.ts";
import { decisiveFindings, detailsOf, grouped, type Report, seconds } from "./report.ts";
import { skipReasonOf, summarize } from "./report.ts";
import type { CaseResult } from "../engine/model/result.ts";

/** The report as JUnit XML, in pieces: a test suite for each tool, prompt, resource or folder. */
export function* junitReport(report: Report): Iterable<string> {
  const { server, results, problems } = report;
  const totals = { ...countsOf(results, problems.length), time: seconds(report.durationMs, 3) };
  yield '<?xml version="1.0" encoding="UTF-8"?>\n';
  yield `<testsuites${attributes({ name: server, ...totals })}>\n`;
  if (problems.length > 0) {
    yield suite(
      "run",
      countsOf([], problems.length),
      problems.map((message) =>
        testCase(
          { name: "the run as a whole", classname: "run" },
          `<error${attributes({ message })}/>`,
        )
      ),
    );
  }
  for (const [name, members] of grouped(results)) {
    yield suite(
      name,
      countsOf(members, 0),
      members.map((result) =>
        testCase(
          { name: result.case.name, classname: name, time: seconds(result.durationMs, 3) },
          outcomeOf(result, report),
        )
      ),
    );
  }
  yield "</testsuites>\n";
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
  const text = escapeMarkup([...findings.flatMap(linesOf), report.reproduce(result)].join("\n"));
  // JUnit has no warnings: the case passes, and shows the warning as its output.
  if (result.verdict === "warning") return `<system-out>warning: ${text}</system-out>`;
  return `<failure${attributes({ message, type: check })}>${text}</failure>`;
}

function linesOf(finding: Finding): string[] {
  const details = detailsOf(finding).map(([label, text]) => `  ${label}: ${text}`);
  return [`${finding.message} [${finding.check}]`, ...details];
}

function attributes(values: Attributes): string {
  return Object.entries(values)
    .map(([name, value]) => ` ${name}="${escapeMarkup(oneLine(String(value)))}"`).join("");
}
