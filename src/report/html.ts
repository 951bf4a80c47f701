import { type CheckId, CHECKS } from "../engine/model/catalog.ts";
import { type Finding, type Verdict, verdictOf } from "../engine/model/finding.ts";
import { counted } from "../common/text.ts";
import { VERSION } from "../common/version.ts";
import { escapeMarkup as text } from "./markup.ts";
import { decisiveFindings, detailsOf, grouped, type Report } from "./report.ts";
import { seconds, skipCounts, staleNotes, warningsByCheck } from "./report.ts";
import { STYLE } from "./html_style.ts";
import { type CaseResult, subjectOf } from "../engine/model/result.ts";

/** Each verdict has a sign as well as a colour. The gravest comes first. */
const SIGNS: Record<Verdict, string> = { fail: "✗", warning: "!", pass: "✓", skipped: "–" };
const VERDICTS = Object.keys(SIGNS) as Verdict[];

/** The results of one tool, prompt, resource or folder. */
interface Group {
  id: string;
  name: string;
  results: CaseResult[];
  findings: Finding[];
}

/** The report as one HTML page, in pieces. It has no script and loads nothing. */
export function* htmlReport(report: Report): Iterable<string> {
  const groups = [...grouped(report.results)].map(([name, results], index): Group => (
    { id: `group-${index}`, name, results, findings: results.flatMap((it) => it.findings) }
  ));
  yield `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${outcomeOf(report)}: ${text(report.server)}</title>
<style>${STYLE}</style>
${overview(report)}`;
  yield* section("Failures", groups.map((group) => failures(group, report)));
  yield* section("Warnings", warnings(report));
  for (const { heading, entries } of staleNotes(report)) {
    yield `<h2>${heading}</h2>\n<div class="card">${list(entries.map(text))}</div>\n`;
  }
  yield* grid(groups.filter(({ results }) => subjectOf(results[0]!.case)));
  yield "<h2>All cases</h2>\n";
  for (const group of groups) yield allCases(group);
  yield "</html>\n";
}

function section(heading: string, blocks: string[]): string[] {
  const shown = blocks.filter((block) => block !== "");
  return shown.length === 0 ? [] : [`<h2>${heading}</h2>\n`, ...shown];
}

function outcomeOf({ ok, summary }: Report): string {
  if (!ok) return "Failed";
  return summary.failed > 0 ? "Failures recorded" : "Passed";
}

function overview(report: Report): string {
  const { ok, server, protocolVersion, summary, durationMs, problems } = report;
  const tallies: [Verdict, number, string][] = [
    ["pass", summary.passed, "passed"],
    ["fail", summary.failed, "failed"],
    ["warning", summary.warnings, "with warnings"],
    ["skipped", summary.skipped, "skipped"],
  ];
  const tiles = tallies.map(([verdict, count, words]) =>
    `<div class="card ${count > 0 ? verdict : "skipped"}"><b>${count}</b> ${words}</div>`
  );
  const bar = tallies.filter(([, count]) => count > 0)
    .map(([verdict, count]) => `<span class="${verdict}" style="flex: ${count}"></span>`);
  const skips = skipCounts(summary).map(([count, reason]) => `${count} skipped: ${reason}`);
  return `<header><h1>${text(server)}</h1>
<span class="badge ${ok ? "pass" : "fail"}">${outcomeOf(report)}</span></header>
<p><small>${counted(summary.cases, "case")} in ${seconds(durationMs, 2)} s ·
MCP ${text(protocolVersion)} · mcp2postman ${VERSION}</small></p>
${problems.map((problem) => `<p class="card problem fail">${text(problem)}</p>\n`).join("")}
<div class="tiles">${tiles.join("")}</div>
<div class="bar">${bar.join("")}</div>
<small>${skips.join("<br>")}</small>
`;
}

function failures({ id, name, results }: Group, report: Report): string {
  const failed = results.filter((result) => result.verdict === "fail");
  if (failed.length === 0) return "";
  const articles = failed.map((result) => article(result, decisiveFindings(result), report));
  return `<section class="card" id="${id}-failures"><h3>${text(name)}</h3>\n` +
    `${articles.join("")}</section>\n`;
}

function warnings(report: Report): string[] {
  return [...warningsByCheck(report)].map(([check, alike]) =>
    `<details class="card"><summary>${alike.length} × ${text(alike[0]!.finding.message ?? "")} ` +
    `${checkName(check)}</summary>\n` +
    `${alike.map(({ result, finding }) => article(result, [finding], report)).join("")}</details>\n`
  );
}

function article(result: CaseResult, findings: Finding[], report: Report): string {
  const paragraphs = findings.map((finding) => {
    const details = detailsOf(finding).map(([label, it]) => `<dt>${label}<dd>${text(it)}`);
    return `<p>${text(finding.message ?? "")} ${checkName(finding.check)}</p>` +
      `<dl>${details.join("")}</dl>`;
  });
  return `<article>${mark(findings[0]!.verdict)} <b>${text(result.case.name)}</b>\n` +
    `${paragraphs.join("\n")}\n<pre>${text(report.reproduce(result))}</pre></article>\n`;
}

/** A row for each tool, prompt and resource, and a column for each check that any of them met. */
function* grid(groups: Group[]): Iterable<string> {
  if (groups.length === 0) return;
  const met = new Set(groups.flatMap(({ findings }) => findings.map(({ check }) => check)));
  const checks = (Object.keys(CHECKS) as CheckId[]).filter((check) => met.has(check));
  const heads = checks.map((check) =>
    `<th title="${text(CHECKS[check])}"><small>${check.replace(".", "</small><br>")}`
  );
  const legend = VERDICTS.map((verdict) => `${mark(verdict)} ${verdict}`).join(" &ensp; ");
  yield `<h2>Checks by tool</h2>\n<small>${legend}</small>\n` +
    `<div class="card grid"><table>\n<thead><tr><th>${heads.join("")}<tbody>\n`;
  const byVerdict = Map.groupBy(groups, ({ findings }) => verdictOf(findings));
  for (const { id, name, findings } of VERDICTS.flatMap((it) => byVerdict.get(it) ?? [])) {
    const byCheck = Map.groupBy(findings, ({ check }) => check);
    const cells = checks.map((check) => byCheck.get(check) ?? [])
      .map((found) => `<td class="${verdictOf(found)}">${tally(found)}`);
    const target = verdictOf(findings) === "fail" ? `${id}-failures` : id;
    yield `<tr><th><a href="#${target}">${text(name)}</a>${cells.join("")}\n`;
  }
  yield "</table></div>\n";
}

function allCases({ id, name, results }: Group): string {
  const items = results.map((result) => {
    const why = decisiveFindings(result)[0]?.message;
    const note = why === undefined ? "" : ` <small>· ${text(why)}</small>`;
    return `${mark(result.verdict)} ${text(result.case.name)}${note}`;
  });
  return `<details class="card"><summary>${text(name)} ${tally(results)}</summary>` +
    `<div id="${id}">${list(items)}</div></details>\n`;
}

function tally(judged: { verdict: Verdict }[]): string {
  return VERDICTS.flatMap((verdict) => {
    const count = judged.filter((it) => it.verdict === verdict).length;
    return count === 0 ? [] : mark(verdict, ` ${count}`);
  }).join(" ");
}

function mark(verdict: Verdict, after = ""): string {
  return `<span class="mark ${verdict}" title="${verdict}">${SIGNS[verdict]}${after}</span>`;
}

function checkName(check: CheckId): string {
  return `<small><code>${check}</code></small>`;
}

function list(items: string[]): string {
  return `<ul>${items.map((item) => `<li>${item}\n`).join("")}</ul>`;
}
