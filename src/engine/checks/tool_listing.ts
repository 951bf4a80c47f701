import type { JsonObject } from "../../common/json.ts";
import type { Era } from "../../protocol/era.ts";
import type { Pager } from "../../protocol/listings.ts";
import { readMirrors } from "../../protocol/mirrored_headers.ts";
import { since } from "../../protocol/versions.ts";
import type { ListingExpectation } from "../model/expectation.ts";
import { fail, type Finding, warn } from "../model/finding.ts";
import { isReadOnly } from "../wording/read_only.ts";
import type { RunState, ToolBar } from "../run/run_state.ts";

/** How to have the tools that may write called. */
export const HOW_TO_ALLOW_WRITES =
  "use --allow-writes or --allow-tool GLOB, or set the collection variable allowWrites to true";

/** What is wrong with a tool's `x-mcp-header` annotations. Only the modern era has them. */
function annotationProblems(tool: JsonObject, era: Era): string[] {
  return era.mirrorsHeaders ? readMirrors(tool.inputSchema).problems : [];
}

/** Keeps what a live listing says about which tools may be called. */
export function noteTools(pager: Pager, state: RunState): void {
  const barred = new Map<string, ToolBar>();
  // Of two tools with one name, either may be the one that answers.
  for (const tool of [...pager.entries, ...pager.duplicates]) {
    const name = String(tool.name);
    if (annotationProblems(tool, state.era).length > 0) barred.set(name, "invalid");
    else if (!isReadOnly(tool) && !barred.has(name)) barred.set(name, "writes");
  }
  state.barredTools = barred;
  const names = pager.entries.map(({ name }) => String(name));
  state.confirmedTools = pager.whole ? undefined : new Set(names);
}

/** The checks that only the listing of tools has. */
export function judgeTools(
  expect: ListingExpectation,
  tools: JsonObject[],
  state: RunState,
): Finding[] {
  const findings: Finding[] = [];
  for (const tool of tools) {
    const at = String(tool.name);
    const [problem] = annotationProblems(tool, state.era);
    if (problem) findings.push(fail("listing.header-annotation", `tool ${at}: ${problem}`, { at }));
    if (since(state.era.version, "2025-11-25") && !/^[\w.-]{1,128}$/.test(at)) {
      const details = { at, expected: "1 to 128 letters, digits, '_', '-' or '.'" };
      findings.push(warn("listing.tool-name", `tool ${at} has a name to avoid`, details));
    }
  }
  for (const { tool, problem } of expect.brokenSchemas ?? []) {
    findings.push(warn("listing.schema", `tool ${tool}: ${problem}`, { at: tool }));
  }
  return findings;
}

/** The failure of a run that calls no tool. A malformed listing is itself why none can be called. */
export function nothingCalled(
  { unusable, readers }: ListingExpectation,
  { settings, barredTools }: RunState,
  malformed: boolean,
): Finding[] {
  if (unusable && !malformed) {
    const message = "no selected tool can be called, so none is tested; each skipped case says why";
    return [fail("listing.callable", message)];
  }
  const allOff = readers?.every((name) => barredTools?.get(name) === "writes");
  if (!allOff || settings.allowWrites) return [];
  const message = "every selected tool that can be called may write, so none is tested";
  return [fail("listing.callable", `${message}; ${HOW_TO_ALLOW_WRITES}`)];
}
