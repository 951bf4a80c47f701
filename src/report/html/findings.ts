import { groupOf } from "../../engine/model/result.ts";
import { type Cause, examplesOf, extentOf, type Occurrence, whyWanting } from "../causes.ts";
import { escapeMarkup as text } from "../markup.ts";
import { detailsOf, type Report } from "../report.ts";
import { list, mark } from "./elements.ts";

const MOST_EXAMPLES = 5;
const MOST_WANTING = 50;

/** One cause: its first case in full, and a few of the others behind a fold. */
export function causeCard(cause: Cause, id: string, report: Report): string {
  const [first, ...others] = examplesOf(cause, MOST_EXAMPLES) as [Occurrence, ...Occurrence[]];
  const { verdict, check, message = "" } = first.finding;
  const extent = extentOf(cause);
  const hidden = cause.occurrences.length - 1 - others.length;
  const rest = hidden > 0
    ? `<article><small>And ${hidden} more. ${FULL_LIST}</small></article>`
    : "";
  const more = others.length === 0 ? "" : `<details><summary>More examples</summary>\n` +
    `${
      others.map((it) => article(it, report, it.finding.message !== message)).join("")
    }${rest}</details>`;
  const title = `${mark(verdict)} ${text(message)} <small><code>${check}</code></small>`;
  const count = extent && `<span class="count ${verdict}">${extent}</span>`;
  return `<section class="card" id="${id}"><h3><span>${title}</span>${count}</h3>\n` +
    `${article(first, report, false)}${more}</section>\n`;
}

/** Where every finding is. */
export const FULL_LIST = "The JUnit and JSON reports list every case.";

/** What still needs values, with the command to run next. */
export function valuesCard(wanting: Occurrence[], id: string, { valuesAdvice }: Report): string[] {
  if (wanting.length === 0 || !valuesAdvice) return [];
  const items = wanting.slice(0, MOST_WANTING).map((it) =>
    `${mark(it.finding.verdict)} <b>${text(groupOf(it.result))}</b> ` +
    `${text(whyWanting(it))}<br><small><code>${text(it.result.sent?.request ?? "")}</code></small>`
  );
  if (wanting.length > MOST_WANTING) items.push(`And ${wanting.length - MOST_WANTING} more.`);
  return [
    `<section class="card" id="${id}">${list(items)}<article>${text(valuesAdvice.text)}` +
    `<pre>${text(valuesAdvice.command)}</pre></article></section>\n`,
  ];
}

function article({ result, finding }: Occurrence, report: Report, withMessage: boolean): string {
  // A finding about behaviour gives the calls that prove it, which need not be the case's own.
  const hasProof = /^(?:data|record)\./.test(finding.check) && finding.actual !== undefined;
  const { request, reply, status } = (hasProof ? undefined : result.sent) ?? {};
  const details = detailsOf(finding, result);
  const repeated = details.some(([, it]) => it === reply);
  const rows = [
    ["case", result.case.name],
    ["message", withMessage ? finding.message : undefined],
    ["request", request],
    ["reply", repeated ? undefined : reply],
    ["status", status === undefined || status === 200 ? undefined : `HTTP ${status}`],
    ...details,
  ].flatMap(([label, it]) => it ? `<dt>${label}<dd>${text(it)}` : []);
  return `<article><dl>${rows.join("")}</dl><pre>${
    text(report.reproduce(result))
  }</pre></article>\n`;
}
