import { clip } from "../common/text.ts";
import type { Flaw } from "../schema/validate/validity.ts";
import type { Host } from "./hosts.ts";

/** What a host does: refuses the whole server, loses the one tool, or works with less. */
export type Effect = "refuses" | "loses" | "limits";

/** The effect on each host that is concerned. */
export type Effects = Partial<Record<Host, Effect>>;

/** One thing to change in a listing. */
export interface LintFinding extends Flaw {
  rule: string;
  level: "failure" | "warning" | "advice";
  /** Absent when it is about the server. */
  tool?: string;
  hosts: Effects;
  /** Where the rule comes from, and when it was last seen to hold. */
  source?: string;
}

/** The findings of each rule, in the order in which the rules first occur. */
export function byRule(findings: LintFinding[]): LintFinding[][] {
  return [...Map.groupBy(findings, ({ level, rule }) => `${level} ${rule}`).values()];
}

const VERBS: Record<Effect, string> = {
  refuses: "refused by",
  loses: "lost in",
  limits: "limited in",
};

/** "refused by claude, openai; lost in claude-code". Empty when no host is concerned. */
export function effectsText(hosts: Effects): string {
  const groups = Map.groupBy(Object.entries(hosts), ([, effect]) => effect);
  return Object.entries(VERBS).flatMap(([effect, verb]) => {
    const names = groups.get(effect as Effect)?.map(([host]) => host);
    return names ? `${verb} ${names.join(", ")}` : [];
  }).join("; ");
}

/** A finding on one line. Its names are cut, so that a report that cuts the line keeps the fix. */
export function sentenceOf({ tool, place, reason, hosts, fix }: LintFinding): string {
  const subject = tool === undefined ? "" : `tool ${clip(tool, 100)}, ${clip(place, 120)}: `;
  const effects = effectsText(hosts);
  return `${subject}${reason}${effects && ` (${effects})`}; ${fix}`;
}
