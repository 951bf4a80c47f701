import { asObject, asString } from "../common/json.ts";
import { namesDestruction, namesWriting } from "../engine/wording/plain_names.ts";
import { isReadOnly } from "../engine/wording/read_only.ts";
import type { Named } from "../protocol/snapshot.ts";
import type { LintFinding } from "./finding.ts";

/** What a tool says, or fails to say, that leads a model or a user astray. It breaks no host. */
export function misleading(tool: Named): LintFinding[] {
  const { name } = tool;
  const findings: LintFinding[] = [];
  const add = (rule: string, place: string, reason: string, fix: string): number =>
    findings.push({ rule, level: "advice", tool: name, place, reason, fix, hosts: {} });

  if (!asString(tool.description)?.trim()) {
    const reason = "a model has only the name to choose this tool by";
    add("no-description", "description", reason, "say what it does, and when to use it");
  }
  const { readOnlyHint, destructiveHint } = asObject(tool.annotations);
  const [READ_ONLY, DESTRUCTIVE] = ["annotations.readOnlyHint", "annotations.destructiveHint"];
  const fix = "correct the hint, or rename the tool";
  if (readOnlyHint === true && destructiveHint === true) {
    const reason = "the tool is marked both read-only and destructive";
    add("hints-conflict", DESTRUCTIVE, reason, "set the one that is untrue to false");
  } else if (readOnlyHint === true && namesWriting(name) && !isReadOnly(tool)) {
    const reason = "the name says that it writes, but a host may run it unasked as read-only";
    add("hint-against-name", READ_ONLY, reason, fix);
  } else if (readOnlyHint !== true && destructiveHint === false && namesDestruction(name)) {
    const reason = "the name says that it destroys, but the hint says that it only adds";
    add("hint-against-name", DESTRUCTIVE, reason, fix);
  } else if (destructiveHint === true && isReadOnly({ ...tool, annotations: undefined })) {
    const reason = "the name says that it only reads, but a host will warn of it as destructive";
    add("hint-against-name", DESTRUCTIVE, reason, fix);
  }
  return findings;
}
