import { isFailure } from "../baseline/update.ts";
import { counted } from "../common/text.ts";
import type { Finding } from "../engine/model/finding.ts";
import type { CaseResult } from "../engine/model/result.ts";

/** What became of a tool, the best first, with its words for one tool and for several. */
export const TOOL_STATES = {
  answered: ["answered", "answered"],
  failed: ["failed", "failed"],
  "needs-values": ["needs values", "need values"],
  "switched-off": ["switched off", "switched off"],
  untested: ["not tested", "not tested"],
} as const;

/** A key of {@link TOOL_STATES}. */
export type ToolState = keyof typeof TOOL_STATES;

/** How far one tool was tested. */
export interface ToolCoverage {
  name: string;
  state: ToolState;
  /** Every case that calls it, scenario steps included. */
  results: CaseResult[];
}

/** How far each of the named tools was tested. */
export function coverageOf(names: Iterable<string>, all: CaseResult[]): ToolCoverage[] {
  const byTool = Map.groupBy(all, calledTool);
  return [...new Set(names)].map((name) => {
    const results = byTool.get(name) ?? [];
    return { name, state: stateOf(results), results };
  });
}

/** The tool that a case calls. */
export function calledTool(result: CaseResult): string | undefined {
  return result.case.delivery.tool?.name;
}

/** How many tools gave a real answer. */
export function answeredIn(tools: ToolCoverage[]): number {
  return tools.filter(({ state }) => state === "answered").length;
}

/** "12 of 14 tools answered; 2 switched off". */
export function coverageLine(tools: ToolCoverage[]): string {
  if (tools.length === 0) return "No tools were tested";
  const byState = Map.groupBy(tools, ({ state }) => state);
  const others = Object.entries(TOOL_STATES).slice(1).flatMap(([state, [one, several]]) => {
    const count = byState.get(state as ToolState)?.length;
    return count ? counted(count, one, several) : [];
  });
  const answered = `${answeredIn(tools)} of ${counted(tools.length, "tool")} answered`;
  return others.length > 0 ? `${answered}; ${others.join(", ")}` : answered;
}

/** Why the tools that answered are fewer than `least` percent, if they are. */
export function coverageProblems(tools: ToolCoverage[], least = 0): string[] {
  const percent = 100 * answeredIn(tools) / Math.max(tools.length, 1);
  if (percent >= least) return [];
  const shown = Math.floor(percent * 10) / 10;
  return [`${shown}% of the tools answered, and --min-coverage asks for ${least}%.`];
}

/** Whether a finding says that the call has to be given real values. */
export function needsValues({ check, verdict, reason }: Finding): boolean {
  return reason === "needs-values" || (check === "call.needs-values" && verdict !== "pass");
}

function stateOf(results: CaseResult[]): ToolState {
  if (results.some((result) => result.answered)) return "answered";
  const findings = results.flatMap((result) => result.findings);
  if (findings.some(needsValues)) return "needs-values";
  if (findings.some(isFailure)) return "failed";
  return findings.some(({ reason }) => reason === "switched-off") ? "switched-off" : "untested";
}
