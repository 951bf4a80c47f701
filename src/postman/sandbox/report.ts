import { CHECKS } from "../../checks/catalog.ts";
import type { Finding } from "../../checks/finding.ts";
import type { Pm } from "./pm.ts";

/** Shows each finding as one Postman test. Postman has no warnings, so those are skips too. */
export function report(pm: Pm, findings: Finding[]): void {
  for (const finding of findings) {
    const { check, verdict, at } = finding;
    if (verdict === "warning" || verdict === "skipped") {
      const known = finding.reason === "known-failure" ? "known failure: " : "";
      pm.test.skip(`${verdict}: ${known}${explain(finding)} [${check}]`);
      continue;
    }
    pm.test(`${CHECKS[check]}${at === undefined ? "" : `: ${at}`} [${check}]`, () => {
      if (verdict === "pass") return;
      throw Object.assign(new Error(explain(finding)), { name: "AssertionError" });
    });
  }
}

function explain({ message, expected, actual, server }: Finding): string {
  return [
    message,
    expected !== undefined && `expected: ${expected}`,
    actual !== undefined && `actual: ${actual}`,
    server && `server: ${server}`,
  ].filter(Boolean).join(" | ");
}
