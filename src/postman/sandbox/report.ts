import { CHECKS } from "../../engine/model/catalog.ts";
import type { KnownFailure } from "../../engine/model/expectation.ts";
import type { Finding } from "../../engine/model/finding.ts";
import { passesNow } from "../../engine/run/settle.ts";
import { isStrayOutput } from "../../engine/model/finding.ts";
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

/** Names the entries of the baseline that are no longer needed. */
export function reportMended(pm: Pm, findings: Finding[], known: KnownFailure[] = []): void {
  for (const { check, at } of known.filter((entry) => passesNow(entry, findings))) {
    // Another case may meet the stray output, so its absence here proves nothing.
    if (isStrayOutput({ check })) continue;
    const place = at === undefined ? "" : `: ${at}`;
    pm.test(`a known failure now passes; drop it from the baseline${place} [${check}]`, () => {});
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
