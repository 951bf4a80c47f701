import type { JsonObject } from "../../common/json.ts";
import type { Era } from "../../protocol/era.ts";
import type { Pager } from "../../protocol/listings.ts";
import { readMirrors } from "../../protocol/mirrored_headers.ts";
import { since } from "../../protocol/versions.ts";
import type { ListingExpectation } from "../model/expectation.ts";
import { fail, type Finding, warn } from "../model/finding.ts";
import { isReadOnly } from "../wording/read_only.ts";
import { accessTo, HOW_TO_ALLOW_WRITES } from "../model/access.ts";
import type { ListedTools } from "../model/facts.ts";
import { taskSupportOf } from "../../protocol/tasks.ts";

/** What is wrong with a tool's `x-mcp-header` annotations. Only the modern era has them. */
function annotationProblems(tool: JsonObject, era: Era): string[] {
  return era.mirrorsHeaders ? readMirrors(tool.inputSchema).problems : [];
}

/** What a live listing says about which tools may be called. */
export function listedTools(pager: Pager, era: Era): ListedTools {
  const byName: ListedTools["byName"] = new Map();
  // Of two tools with one name, either may be the one that answers.
  for (const tool of [...pager.entries, ...pager.duplicates]) {
    const name = String(tool.name);
    if (annotationProblems(tool, era).length > 0) byName.set(name, "invalid");
    else if ((byName.get(name) ?? "reads") === "reads") {
      byName.set(name, isReadOnly(tool) ? "reads" : "writes");
    }
  }
  const taskOnly = pager.entries.filter((tool) => taskSupportOf(tool) === "required");
  return {
    byName,
    taskOnly: new Set(taskOnly.map(({ name }) => String(name))),
    whole: pager.whole,
  };
}

/** Whether a revision advises against a tool's name. */
export function isNameToAvoid(name: string, version: string): boolean {
  return since(version, "2025-11-25") && !/^[\w.-]{1,128}$/.test(name);
}

/** The checks that only the listing of tools has. */
export function judgeTools(tools: JsonObject[], era: Era): Finding[] {
  const findings: Finding[] = [];
  for (const tool of tools) {
    const at = String(tool.name);
    const [problem] = annotationProblems(tool, era);
    if (problem) findings.push(fail("listing.header-annotation", `tool ${at}: ${problem}`, { at }));
    if (isNameToAvoid(at, era.version)) {
      const details = { at, expected: "1 to 128 letters, digits, '_', '-' or '.'" };
      findings.push(warn("listing.tool-name", `tool ${at} has a name to avoid`, details));
    }
  }
  return findings;
}

/** The failure of a run that calls no tool. A malformed listing is itself why none can be called. */
export function nothingCalled(
  { unusable, readers }: ListingExpectation,
  listed: ListedTools,
  allowWrites: boolean,
  malformed: boolean,
): Finding[] {
  if (unusable && !malformed) {
    const message = "no selected tool can be called, so none is tested; each skipped case says why";
    return [fail("listing.callable", message)];
  }
  const allOff = !allowWrites &&
    readers?.every((name) =>
      accessTo({ name, permit: "read-only" }, allowWrites, listed) === "no-longer-read-only"
    );
  if (!allOff) return [];
  const message = "every selected tool that can be called may write, so none is tested";
  const remedy = readers!.length > 0
    ? "take a new snapshot, or generate again"
    : HOW_TO_ALLOW_WRITES;
  return [fail("listing.callable", `${message}; ${remedy}`)];
}
