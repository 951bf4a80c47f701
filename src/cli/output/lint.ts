import { clip, oneLine } from "../../common/text.ts";
import { byRule, effectsText, type LintFinding } from "../../lint/finding.ts";
import { HOSTS } from "../../lint/hosts.ts";
import type { Lint } from "../../lint/lint.ts";
import { costLines, lintConclusion, NO_HOST_WAS_RUN, verdictText } from "../../report/lint.ts";
import type { Paint } from "./terminal.ts";

const MOST_SHOWN = 10;
const LONGEST_NAME = 200;
const LEVEL_STYLES = { failure: "red", warning: "yellow", advice: "cyan" } as const;
const VERDICT_STYLES = { works: "green", loses: "yellow", refuses: "red" } as const;

const plain = (text: string): string => oneLine(clip(text, LONGEST_NAME));

/** A lint for a terminal: the findings of each rule, then what they mean for each host. */
export function lintText(lint: Lint, paint: Paint): string {
  const width = Math.max(...lint.hosts.map(({ host }) => host.length));
  const titleWidth = Math.max(...lint.hosts.map(({ host }) => HOSTS[host].title.length));
  const verdicts = lint.hosts.map((it) =>
    `${it.host.padEnd(width)}  ${paint("dim", HOSTS[it.host].title.padEnd(titleWidth))}  ` +
    paint(VERDICT_STYLES[it.verdict], verdictText(it, plain))
  );
  return [
    [paint("bold", `${plain(lint.server)}, MCP ${lint.protocolVersion}`)],
    ...byRule(lint.findings).map((findings) => ruleLines(findings, paint)),
    ...verdicts.length > 0 ? [[...verdicts, paint("dim", NO_HOST_WAS_RUN)]] : [],
    costLines(lint, plain),
    [lintConclusion(lint)],
  ].map((lines) => lines.join("\n")).join("\n\n");
}

/** Places that share their reason, hosts and fix have these said once. */
function ruleLines(findings: LintFinding[], paint: Paint): string[] {
  const { level, rule, source } = findings[0]!;
  const alike = Map.groupBy(findings.slice(0, MOST_SHOWN), ({ reason, hosts, fix }) => {
    const lines = [oneLine(reason), effectsText(hosts), `fix: ${oneLine(fix)}`];
    return lines.filter(Boolean).map((line) => `    ${line}`).join("\n");
  });
  const more = findings.length - MOST_SHOWN;
  return [
    `${paint(LEVEL_STYLES[level], level)} ${paint("bold", rule)}`,
    ...[...alike].flatMap(([explanation, group]) => [
      ...group.map(({ tool, place }) =>
        `  ${tool === undefined ? "" : `${plain(tool)}: `}${plain(place)}`
      ),
      explanation,
    ]),
    ...more > 0 ? [`  and ${more} more, which --json lists`] : [],
    ...source ? [paint("dim", `  source: ${source}`)] : [],
  ];
}
