import { serverName, type Snapshot } from "../protocol/snapshot.ts";
import { Breakage } from "./breakage.ts";
import { brokenListings } from "./conformance.ts";
import { type Cost, costOf } from "./cost.ts";
import type { Effect, LintFinding } from "./finding.ts";
import { chooseHosts, type Host } from "./hosts.ts";
import { misleading } from "./misleading.ts";

/** What one host makes of a server. */
export type HostVerdict = {
  host: Host;
  verdict: "works" | "loses" | "refuses";
  /** The tools that are lost, or for which the server is refused. */
  tools: string[];
  /** How many findings concern the host without deciding its verdict. */
  caveats: number;
};

/** The judgement of one server's listings. */
export interface Lint {
  server: string;
  protocolVersion: string;
  tools: number;
  ok: boolean;
  summary: Record<LintFinding["level"], number>;
  hosts: HostVerdict[];
  cost: Cost;
  /** The gravest first. */
  findings: LintFinding[];
}

/** Judges a contract. `hosts` are the values of `--host`; `strict` makes failures of warnings. */
export function lint(
  snapshot: Snapshot,
  { hosts, strict }: { hosts?: readonly string[]; strict?: boolean } = {},
): Lint {
  const choice = chooseHosts(hosts);
  const breakage = new Breakage(snapshot, choice);
  const found = [
    ...brokenListings(snapshot).map((finding) => breakage.narrowed(finding)),
    ...snapshot.warnings.map(leftOut),
    ...breakage.inServer(),
    ...snapshot.tools.flatMap((tool) => [...breakage.inTool(tool), ...misleading(tool)]),
  ];
  for (const finding of found) if (strict && finding.level === "warning") finding.level = "failure";
  const { failure = [], warning = [], advice = [] } = Object.groupBy(found, ({ level }) => level);
  return {
    server: serverName(snapshot),
    protocolVersion: snapshot.protocol_version,
    tools: snapshot.tools.length,
    ok: failure.length === 0,
    summary: { failure: failure.length, warning: warning.length, advice: advice.length },
    hosts: choice.judged.map((host) => verdictOf(host, found)),
    cost: costOf(snapshot),
    findings: [...failure, ...warning, ...advice],
  };
}

/** A snapshot holds no nameless or repeated entry, only a warning that there was one. */
function leftOut(reason: string): LintFinding {
  const fix = "run mcp2postman test for the details";
  return { rule: "discovery", level: "warning", place: "listing", reason, fix, hosts: {} };
}

function verdictOf(host: Host, findings: LintFinding[]): HostVerdict {
  const own = findings.filter(({ hosts }) => hosts[host]);
  const causing = (effect: Effect): LintFinding[] =>
    own.filter(({ level, hosts }) => level !== "advice" && hosts[host] === effect);
  const effect = (["refuses", "loses"] as const).find((it) => causing(it).length > 0);
  const causes = effect ? causing(effect) : [];
  const tools = [...new Set(causes.flatMap(({ tool }) => tool ?? []))];
  return { host, verdict: effect ?? "works", tools, caveats: own.length - causes.length };
}
