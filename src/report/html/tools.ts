import { clip, oneLine } from "../../common/text.ts";
import type { Finding, Verdict } from "../../engine/model/finding.ts";
import { needsValues, TOOL_STATES, type ToolCoverage, type ToolState } from "../coverage.ts";
import { escapeMarkup as text } from "../markup.ts";
import { originsOf } from "../report.ts";
import { tally, VERDICTS } from "./elements.ts";

const LONGEST_NOTE = 160;
/** A longer table scrolls, so that the failures under it stay in reach. */
const MOST_UNSCROLLED = 20;

/** The verdict whose colour a state has. */
const TONES: Record<ToolState, Verdict> = {
  answered: "pass",
  failed: "fail",
  "needs-values": "warning",
  "switched-off": "skipped",
  untested: "skipped",
};

/** A bar that shows the share of each colour among the tools. */
export function coverageBar(tools: ToolCoverage[]): string {
  const byTone = Map.groupBy(tools, toneOf);
  const parts = [...new Set(Object.values(TONES))].flatMap((tone) => {
    const count = byTone.get(tone)?.length;
    return count ? `<span class="${tone}" style="flex: ${count}"></span>` : [];
  });
  return tools.length > 0 ? `<div class="bar">${parts.join("")}</div>` : "";
}

/** A row for each tool, those that want attention first. `anchors` has the place of each failure. */
export function* toolTable(tools: ToolCoverage[], anchors: Map<Finding, string>): Iterable<string> {
  if (tools.length === 0) return;
  const scrolls = tools.length > MOST_UNSCROLLED ? " scrolls" : "";
  yield `<h2>Tools <small>${tools.length}</small></h2>\n<div class="card${scrolls}"><table>\n` +
    "<thead><tr><th>Tool<th>Result<th>Cases<th>Notes<tbody>\n";
  const ranked = tools.map((tool) => ({ ...tool, telling: tellingFinding(tool) }));
  const rankOf = ({ telling }: typeof ranked[0]): number =>
    telling ? VERDICTS.indexOf(telling.verdict) : VERDICTS.length;
  for (const { name, state, results, telling } of ranked.sort((a, b) => rankOf(a) - rankOf(b))) {
    const origins = [...new Set(results.flatMap(originsOf))].map((it) =>
      `<small>${text(it)}</small>`
    );
    const notes = [...telling ? [noteOn(telling, anchors.get(telling))] : [], ...origins];
    const tone = toneOf({ name, state, results });
    const words = tone === TONES[state] ? TOOL_STATES[state][0] : "answered, but fails";
    yield `<tr><th>${text(name)}<td class="state ${tone}">${words}` +
      `<td class="tally">${tally(results)}<td>${notes.join("<br>")}\n`;
  }
  yield "</table></div>\n";
}

/** A tool that answered is not shown green while it has a failure. */
function toneOf({ state, results }: ToolCoverage): Verdict {
  const fails = state === "answered" && results.some(({ verdict }) => verdict === "fail");
  return fails ? "fail" : TONES[state];
}

/** A tool's first failure or warning, or else why it gave no answer. */
function tellingFinding({ state, results }: ToolCoverage): Finding | undefined {
  const findings = results.flatMap((result) => result.findings);
  const first = (verdict: Verdict): Finding | undefined =>
    findings.find((it) => it.verdict === verdict);
  return first("fail") ?? first("warning") ?? (state === "answered" ? undefined : first("skipped"));
}

function noteOn(finding: Finding, anchor: string | undefined): string {
  if (finding.reason === "switched-off") return "<small>It may write; see --allow-writes.</small>";
  const words = (needsValues(finding) ? finding.server : undefined) ?? finding.message ?? "";
  const note = text(clip(oneLine(words), LONGEST_NOTE));
  return anchor ? `<a href="#${anchor}">${note}</a>` : note;
}
