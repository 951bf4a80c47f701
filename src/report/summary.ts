import { counted, harmless } from "../common/text.ts";
import { groupOf } from "../engine/model/result.ts";
import { causesOf, extentOf, wantingValues } from "./causes.ts";
import { coverageLine } from "./coverage.ts";
import { code, table } from "./markdown.ts";
import { countsLine, findingLines, outcomeOf, type Report } from "./report.ts";

const MOST_CAUSES = 30;
const MOST_NAMED = 20;

/** A short summary of a run, for a CI page. Whatever a server wrote is inside code. */
export function* markdownReport(reports: Report[]): Iterable<string> {
  for (const report of reports) {
    const { ok, label, server, tools, summary, results, problems } = report;
    const blocks = [
      `### ${ok ? "✅" : "❌"} ${code(label ?? server)}: ${outcomeOf(report)}`,
      ...results.length > 0 ? [`**${coverageLine(tools)}.** ${countsLine(summary)}.`] : [],
      ...problems.map(codeBlock),
      ...causeBlocks(report),
      ...valuesBlocks(report),
      ...warningBlocks(report),
    ];
    yield `${blocks.join("\n\n")}\n\n`;
  }
}

function causeBlocks({ results, reproduce }: Report): string[] {
  const causes = causesOf(results, "fail");
  const blocks = causes.slice(0, MOST_CAUSES).flatMap((cause) => {
    const { result, finding } = cause.occurrences[0]!;
    const extent = extentOf(cause);
    const lines = [...findingLines(finding, result), `$ ${reproduce(result)}`];
    return [
      `❌ ${code(result.case.name)}${extent && ` (${extent})`}`,
      codeBlock(lines.join("\n")),
    ];
  });
  const rest = causes.length - MOST_CAUSES;
  return rest > 0 ? [...blocks, `And ${counted(rest, "more cause")}.`] : blocks;
}

function valuesBlocks({ results, valuesAdvice }: Report): string[] {
  const names = wantingValues(results).map(({ result }) => code(groupOf(result)));
  if (names.length === 0 || !valuesAdvice) return [];
  const rest = names.length > MOST_NAMED ? `, and ${names.length - MOST_NAMED} more` : "";
  return [
    `**Needs values:** ${names.slice(0, MOST_NAMED).join(", ")}${rest}.`,
    codeBlock(`${valuesAdvice.text}\n$ ${valuesAdvice.command}`),
  ];
}

function warningBlocks({ results }: Report): string[] {
  const rows = causesOf(results, "warning").map(({ occurrences }) => {
    const { result, finding: { check, message } } = occurrences[0]!;
    return [`${occurrences.length}`, ...[check, result.case.name, message].map(code)];
  });
  const head = ["Warnings", "Check", "First case", "Message"];
  return rows.length > 0 ? [table(head, rows, "warning").trimEnd()] : [];
}

/** An indented block has no fence that its content could close. */
function codeBlock(text: string): string {
  return harmless(text).replace(/^/gm, "    ");
}
