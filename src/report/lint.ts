import type { JsonObject } from "../common/json.ts";
import { counted } from "../common/text.ts";
import { grouped } from "../lint/cost.ts";
import { effectsText } from "../lint/finding.ts";
import { HOSTS } from "../lint/hosts.ts";
import type { HostVerdict, Lint } from "../lint/lint.ts";
import { code, table } from "./markdown.ts";

const MOST_NAMED = 5;

/** What a verdict rests on. */
export const NO_HOST_WAS_RUN =
  "The verdicts come from each host's docs, source and bug reports. No host was run.";

/** Shows a server's own word, such as a tool's name. */
type Quote = (text: string) => string;

/** A few names, and how many more there are. */
function someOf(names: string[], quote: Quote): string {
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "";
  return names.slice(0, MOST_NAMED).map(quote).join(", ") + more;
}

/** A host's verdict in words. */
export function verdictText({ verdict, tools, caveats }: HostVerdict, quote: Quote): string {
  if (verdict === "works") return caveats ? `works, with ${counted(caveats, "caveat")}` : "works";
  if (verdict === "loses") return `loses ${counted(tools.length, "tool")}: ${someOf(tools, quote)}`;
  return `refuses the server${tools.length > 0 ? `, because of ${someOf(tools, quote)}` : ""}`;
}

/** The cost in all and of the heaviest tools, and its method: a sentence each. */
export function costLines({ cost }: Lint, quote: Quote): string[] {
  const heaviest = cost.heaviest.map(({ tool, tokens }) => `${quote(tool)} ${grouped(tokens)}`);
  return [
    `Context cost: about ${grouped(cost.tokens)} tokens.`,
    ...heaviest.length > 0 ? [`Heaviest: ${heaviest.join(", ")}.`] : [],
    `Estimated from ${cost.method}.`,
  ];
}

/** The counts of a lint, in a sentence. */
export function lintConclusion({ summary, tools, findings }: Lint): string {
  const found = findings.length === 0 ? "no findings" : [
    counted(summary.failure, "failure"),
    counted(summary.warning, "warning"),
    counted(summary.advice, "piece of advice", "pieces of advice"),
  ].join(", ");
  return `${counted(tools, "tool")}: ${found}.`;
}

/** A lint as the document of `--json`. */
export function lintDocument({ findings, ...rest }: Lint): JsonObject {
  return { format: "mcp2postman/lint@1", ...rest, findings: findings.map((it) => ({ ...it })) };
}

/** A lint as Markdown for a pull request. Whatever may quote the server is inside a code span. */
export function lintMarkdown(lint: Lint): string {
  const verdicts = lint.hosts.map((it) => [HOSTS[it.host].title, verdictText(it, code)]);
  const findings = lint.findings.map(({ level, rule, tool, place, hosts, reason, fix }) => [
    level,
    rule,
    code(tool),
    code(place),
    effectsText(hosts),
    code(reason),
    code(fix),
  ]);
  const head = ["Level", "Rule", "Tool", "Place", "Hosts", "Reason", "Change"];
  return [
    `### Lint of ${code(lint.server)}\n`,
    `${lintConclusion(lint)}\n`,
    ...verdicts.length > 0
      ? [table(["Host", "Verdict"], verdicts, "host"), `${NO_HOST_WAS_RUN}\n`]
      : [],
    `${costLines(lint, code).join(" ")}\n`,
    ...findings.length > 0 ? [table(head, findings, "finding")] : [],
  ].join("\n");
}
