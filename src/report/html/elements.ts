import type { Verdict } from "../../engine/model/finding.ts";
import type { CaseResult } from "../../engine/model/result.ts";
import { SIGNS } from "../report.ts";

/** Every verdict, the gravest first. */
export const VERDICTS = Object.keys(SIGNS) as Verdict[];

/** A heading with its blocks, or nothing when there are none. */
export function section(heading: string, blocks: string[]): string[] {
  return blocks.length === 0 ? [] : [`<h2>${heading}</h2>\n`, ...blocks];
}

/** The sign of a verdict, in its colour. */
export function mark(verdict: Verdict, after = ""): string {
  return `<span class="mark ${verdict}" title="${verdict}">${SIGNS[verdict]}${after}</span>`;
}

/** How many of some cases have each verdict, as signs. */
export function tally(results: CaseResult[]): string {
  return VERDICTS.flatMap((verdict) => {
    const count = results.filter((it) => it.verdict === verdict).length;
    return count === 0 ? [] : mark(verdict, ` ${count}`);
  }).join(" ");
}

/** Items that are already markup, as a plain list. */
export function list(items: string[]): string {
  return `<ul>${items.map((item) => `<li>${item}\n`).join("")}</ul>`;
}
