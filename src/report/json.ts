import type { JsonObject } from "../common/json.ts";
import { answeredIn } from "./coverage.ts";
import { type Report, summarize } from "./report.ts";

/**
 * The reports of a run as one JSON document, in pieces, with a line for each case. Several servers
 * add up to one report, which also has each one's own head. `beside` joins the document.
 */
export function* jsonReport(reports: Report[], beside: JsonObject = {}): Iterable<string> {
  const servers = reports.length > 1
    ? reports.map((report) => ({ name: report.label, ...headOf([report]) }))
    : undefined;
  const head = { format: "mcp2postman/report@1", ...headOf(reports), servers, ...beside };
  yield `${JSON.stringify(head, null, 2).slice(0, -"\n}".length)},\n  "tools": [`;
  yield* lines(
    reports.flatMap(({ label, tools }) =>
      tools.map(({ name, state }) => ({ server: label, name, state }))
    ),
  );
  yield ',\n  "cases": [';
  yield* lines(casesOf(reports));
  yield "\n}\n";
}

function headOf(reports: Report[]): JsonObject {
  const tools = reports.flatMap((it) => it.tools);
  return {
    server: reports.map((it) => it.server).join(", "),
    protocolVersion: [...new Set(reports.flatMap((it) => it.protocolVersion ?? []))].join(", "),
    ok: reports.every((it) => it.ok),
    complete: reports.every((it) => it.complete),
    coverage: { tools: tools.length, answered: answeredIn(tools) },
    problems: reports.flatMap((it) => it.problems),
    summary: summarize(reports.flatMap((it) => it.results)),
    durationMs: Math.round(reports.reduce((sum, it) => sum + it.durationMs, 0)),
    baseline: {
      passing: reports.flatMap((it) => it.stale.passing),
      orphaned: reports.flatMap((it) => it.stale.orphaned),
    },
  };
}

function* casesOf(reports: Report[]): Iterable<object> {
  for (const { label, results, reproduce } of reports) {
    for (const result of results) {
      const { verdict, findings, answered, origins } = result;
      yield {
        server: label,
        name: result.case.name,
        folders: result.folders.map((folder) => folder.name),
        verdict,
        answered,
        origins,
        durationMs: Math.round(result.durationMs),
        reproduce: verdict === "fail" || verdict === "warning" ? reproduce(result) : undefined,
        findings,
      };
    }
  }
}

/** The items of an array and its closing bracket. */
function* lines(items: Iterable<object>): Iterable<string> {
  let separator = "";
  for (const item of items) {
    yield `${separator}\n    ${JSON.stringify(item)}`;
    separator = ",";
  }
  yield "\n  ]";
}
