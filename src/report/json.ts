import type { Report } from "./report.ts";

/** The report as one JSON document, in pieces, with a line for each case. */
export function* jsonReport(report: Report): Iterable<string> {
  const { server, protocolVersion, ok, problems, summary, stale } = report;
  const head = {
    format: "mcp2postman/report@1",
    server,
    protocolVersion,
    ok,
    problems,
    summary,
    durationMs: Math.round(report.durationMs),
    baseline: stale,
  };
  yield `${JSON.stringify(head, null, 2).slice(0, -"\n}".length)},\n  "cases": [`;
  for (const [index, result] of report.results.entries()) {
    const { verdict, findings } = result;
    const entry = {
      name: result.case.name,
      folders: result.folders.map((folder) => folder.name),
      verdict,
      durationMs: Math.round(result.durationMs),
      reproduce: verdict === "fail" || verdict === "warning" ? report.reproduce(result) : undefined,
      findings,
    };
    yield `${index === 0 ? "" : ","}\n    ${JSON.stringify(entry)}`;
  }
  yield "\n  ]\n}\n";
}
