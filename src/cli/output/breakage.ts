import { oneLine } from "../../common/text.ts";
import { byRule, type LintFinding, sentenceOf } from "../../lint/finding.ts";
import type { Terminal } from "./terminal.ts";

/** Warns once for each rule of what a collection will report about the listing. */
export function reportBreakage(terminal: Terminal, findings: LintFinding[]): void {
  for (const [first, ...others] of byRule(findings)) {
    const more = others.length > 0 ? ` (and ${others.length} more like it)` : "";
    const outcome = first!.level === "failure" ? " The collection fails on this." : "";
    terminal.warn(oneLine(`${sentenceOf(first!)}${more}.${outcome}`));
  }
  if (findings.length > 0) terminal.note("mcp2postman lint gives each host's verdict.");
}
