import { LISTINGS } from "../protocol/listings.ts";
import type { Named, Snapshot } from "../protocol/snapshot.ts";
import { invalidSchemas, misshapen } from "./conformance.ts";
import type { Effects, LintFinding } from "./finding.ts";
import { HOST_RULES, type HostRule } from "./host_rules.ts";
import { type Host, type HostChoice, HOSTS } from "./hosts.ts";
import { type Spot, subjectOf } from "./subject.ts";

/** Finds what breaks the specification or a host, for one server and one choice of hosts. */
export class Breakage {
  readonly #rules: HostRule[];

  constructor(readonly snapshot: Snapshot, readonly choice: HostChoice) {
    this.#rules = HOST_RULES.filter(({ hosts, status }) => {
      const concerned = status === "lifted" ? choice.required : choice.judged;
      return concerned.some((host) => effectOn(host, hosts));
    });
  }

  /** One tool's findings. A host rule at a place that is invalid anyway only adds its hosts. */
  inTool(tool: Named): LintFinding[] {
    const version = this.snapshot.protocol_version;
    const subject = subjectOf(tool, this.snapshot);
    const invalid = new Map<string, LintFinding>();
    const failures = [
      ...misshapen(LISTINGS.tools, tool, version),
      ...invalidSchemas(subject, version),
    ];
    for (const finding of failures) {
      if (!invalid.has(finding.place)) invalid.set(finding.place, this.narrowed(finding));
    }
    const findings = [...invalid.values()];
    for (const rule of this.#rules) {
      for (const spot of rule.inTool?.(subject) ?? []) {
        const finding = this.#finding(rule, spot, tool.name);
        const cause = invalid.get(spot.place);
        if (cause) cause.hosts = this.#judged({ ...cause.hosts, ...finding?.hosts });
        else if (finding) findings.push(finding);
      }
    }
    return findings;
  }

  /** The findings of the host rules that are about no one tool. */
  inServer(): LintFinding[] {
    return this.#rules.flatMap((rule) =>
      rule.inServer?.(this.snapshot).flatMap((spot) => this.#finding(rule, spot) ?? []) ?? []
    );
  }

  /** A finding with only the hosts that are judged. */
  narrowed(finding: LintFinding): LintFinding {
    return { ...finding, hosts: this.#judged(finding.hosts) };
  }

  #judged(effects: Effects): Effects {
    return Object.fromEntries(
      this.choice.judged.map((host) => [host, effectOn(host, effects)]).filter(([, it]) => it),
    );
  }

  #finding(rule: HostRule, spot: Spot, tool?: string): LintFinding | undefined {
    const { place, reason = rule.reason, fix = rule.fix, spares } = spot;
    const hosts = this.#judged(spares ? { ...rule.hosts, [spares]: undefined } : rule.hosts);
    if (Object.keys(hosts).length === 0) return undefined;
    const level = levelOf(rule, this.choice.required.some((host) => hosts[host]));
    const source = `${rule.source} (${rule.date})`;
    return { rule: rule.id, level, tool, place, reason, fix, hosts, source };
  }
}

function effectOn(host: Host, effects: Effects): Effects[Host] {
  return effects[host] ?? effects[HOSTS[host].modeOf as Host];
}

function levelOf({ status }: HostRule, required: boolean): LintFinding["level"] {
  if (status === "lifted") return "advice";
  return required ? "failure" : status ?? "warning";
}
