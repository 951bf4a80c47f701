import assert from "node:assert/strict";
import { projectPath } from "../support/cli.ts";
import { runConformance } from "../support/conformance.ts";

const SCENARIOS = [
  ["initialize", "2025-11-25"],
  ["tools_call", "2025-11-25"],
  ["tools_call", "2026-07-28"],
  ["elicitation-sep1034-client-defaults", "2025-11-25"],
  ["sep-2322-client-request-state", "2026-07-28"],
  ["sse-retry", "2025-11-25"],
  ["request-metadata", "2026-07-28"],
  ["http-standard-headers", "2026-07-28"],
  ["http-custom-headers", "2026-07-28"],
  ["http-invalid-tool-headers", "2026-07-28"],
  ["json-schema-ref-no-deref", "2026-07-28"],
  ["json-schema-2020-12-preservation", "2026-07-28"],
] as const;

for (const [scenario, version] of SCENARIOS) {
  Deno.test(`the conformance scenario ${scenario} passes at ${version}`, async () => {
    const { code, output, checks } = await runConformance(
      projectPath("tests/cli/conformance_driver.ts"),
      ["--scenario", scenario, "--spec-version", version],
    );
    assert.equal(code, 0, output);
    assert.ok(checks.some(({ status }) => status === "SUCCESS"), output);
  });
}
