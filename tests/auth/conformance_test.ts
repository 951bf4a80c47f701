import assert from "node:assert/strict";
import { projectPath, scratch } from "../support/cli.ts";
import { runConformance } from "../support/conformance.ts";

const CALLS_THE_TOOL = [
  "metadata-default",
  "metadata-var1",
  "metadata-var2",
  "metadata-var3",
  "basic-cimd",
  "pre-registration",
  "scope-from-www-authenticate",
  "scope-from-scopes-supported",
  "scope-omitted-when-undefined",
  "scope-step-up",
  "token-endpoint-auth-basic",
  "token-endpoint-auth-post",
  "token-endpoint-auth-none",
  "2025-03-26-oauth-metadata-backcompat",
  "2025-03-26-oauth-endpoint-fallback",
  "offline-access-scope",
  "offline-access-not-supported",
  "authorization-server-migration",
  "iss-supported",
  "iss-not-advertised",
  "client-credentials-basic",
  "client-credentials-jwt",
];

const REFUSES = {
  "scope-retry-limit": /lacks the scope "mcp:admin"/,
  "resource-mismatch": /metadata is for the resource/,
  "metadata-issuer-mismatch": /names another issuer/,
  "iss-supported-missing": /cannot be trusted.*"iss"/,
  "iss-wrong-issuer": /cannot be trusted.*"iss"/,
  "iss-unexpected": /cannot be trusted.*"iss"/,
  "iss-normalized": /cannot be trusted.*"iss"/,
};

// Left out are the extensions for enterprises, workload identity and proof of possession.
Deno.test("the auth scenarios of the conformance suite pass", async (t) => {
  using outcomes = scratch();
  const names = [...CALLS_THE_TOOL, ...Object.keys(REFUSES)];
  // One run of all suites: starting the program for each scenario would take most of the time.
  const { output } = await runConformance(
    projectPath("tests/auth/conformance_driver.ts"),
    ["--suite", "all", "--timeout", "600000"],
    { SCENARIOS: names.join(" "), OUTCOMES: outcomes.path },
  );
  const summary = output.slice(output.indexOf("SUITE SUMMARY"));
  for (const name of names) {
    await t.step(name, () => {
      const { code, stderr } = outcomes.json(name);
      const refusal = REFUSES[name as keyof typeof REFUSES];
      assert.equal(code, refusal ? 3 : 0, stderr);
      if (refusal) assert.match(stderr, refusal);
      assert.match(summary, new RegExp(`✓ auth/${name}: [1-9]\\d* passed, 0 failed$`, "m"));
    });
  }
});
