/** What is plain from the contract alone. It is judged here, so that no rule is in a collection. */
import { isNameToAvoid } from "../engine/checks/tool_listing.ts";
import type { Case } from "../engine/model/case.ts";
import { fail, warn } from "../engine/model/finding.ts";
import { Breakage } from "../lint/breakage.ts";
import { type LintFinding, sentenceOf } from "../lint/finding.ts";
import { chooseHosts } from "../lint/hosts.ts";
import type { Named } from "../protocol/snapshot.ts";
import type { Planner } from "./planner.ts";

/** The case that lists the tools, with the invalid schemas and host rules of those selected. */
export function toolsListing(planner: Planner, selected: Named[]): Case {
  const breakage = breakageOf(planner);
  // The live listing has checks of its own for these.
  const isJudgedLive = ({ rule, level, tool }: LintFinding): boolean =>
    rule === "shape" ||
    (rule === "name-characters" && level === "warning" &&
      isNameToAvoid(tool!, planner.era.version));
  return carrying(planner.listing("tools"), planner, [
    ...breakage.inServer().filter((finding) => !isAboutTemplates(finding)),
    ...selected.flatMap((tool) => breakage.inTool(tool)).filter((it) => !isJudgedLive(it)),
  ]);
}

/** The case that lists the resources. It also speaks for a listing of templates that is missing. */
export function resourcesListing(planner: Planner): Case {
  const found = breakageOf(planner).inServer().filter(isAboutTemplates);
  return carrying(planner.listing("resources"), planner, found);
}

function breakageOf({ snapshot, options }: Planner): Breakage {
  return new Breakage(snapshot, chooseHosts(options.hosts));
}

function isAboutTemplates({ place }: LintFinding): boolean {
  return place === "resource_templates";
}

function carrying(listing: Case, planner: Planner, found: LintFinding[]): Case {
  const reported = found.filter(({ level }) => level !== "advice");
  if (reported.length === 0) return listing;
  planner.breakage = [...planner.breakage, ...reported];
  const planned = [...Map.groupBy(reported, keyOf)].map(([at, group]) => {
    const first = group.find(({ level }) => level === "failure") ?? group[0]!;
    const more = group.length > 1 ? ` (and ${group.length - 1} more, which lint lists)` : "";
    const check = first.rule === "schema" ? "listing.schema" : "listing.host";
    const verdict = first.level === "failure" ? fail : warn;
    return { tool: first.tool, finding: verdict(check, sentenceOf(first) + more, { at }) };
  });
  Object.assign(listing.expect, { planned });
  return listing;
}

/** What a baseline knows a finding by. A tool has one for each rule. */
function keyOf({ rule, tool }: LintFinding): string {
  return rule === "schema" ? tool! : tool === undefined ? rule : `${tool} ${rule}`;
}
