/** Results and reports that are made by hand. */
import { verdictOf } from "../../src/engine/model/finding.ts";
import { calledTool, coverageOf } from "../../src/report/coverage.ts";
import { incompleteReport, summarize } from "../../src/report/report.ts";

export function failure(check, message, details = {}) {
  return { check, verdict: "fail", message, ...details };
}

/** The result of a valid call to a tool. Without a finding it has passed. */
export function call(name, finding = { check: "call.accepted", verdict: "pass" }) {
  const expect = { kind: "success", subject: { kind: "tool", name } };
  return {
    case: { name: `${name} - valid`, body: {}, delivery: { tool: { name } }, expect },
    folders: [],
    findings: [finding],
    verdict: verdictOf([finding]),
    durationMs: 1,
  };
}

export function reportOf(results) {
  return {
    ...incompleteReport(""),
    complete: true,
    problems: [],
    results,
    summary: summarize(results),
    tools: coverageOf(results.map(calledTool), results),
    reproduce: () => "again",
    valuesAdvice: { text: "Run:", command: "next" },
  };
}
