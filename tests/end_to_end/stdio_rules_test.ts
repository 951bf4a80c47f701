import assert from "node:assert/strict";
import { STDIO_FAULTS } from "../support/fault_server/stdio_faults.ts";
import { projectPath } from "../support/cli.ts";
import { assertCaught } from "./matrix.ts";
import { assertClean, directly } from "./runs.ts";
import { ERAS } from "./scenarios.ts";
import { warmCli } from "./warm_cli.ts";
import { sideBySide } from "./side_by_side.ts";

function run(era: string, quirk = "") {
  const server = projectPath("tests/support/noisy_stdio_server.ts");
  const command = `"${Deno.execPath()}" run -A --no-check --no-config "${server}" ${era} ${quirk}`;
  return directly(["--stdio", command, "--protocol-versions", "none"], warmCli);
}

Deno.test("each fault on a shared stream trips its own check and no other", (context) =>
  sideBySide(
    context,
    STDIO_FAULTS.flatMap((fault) =>
      (fault.era ? [fault.era] : ERAS).map((era) => [`${fault.name} (${era})`, async () =>
        assertCaught(await run(era, fault.quirk), fault)]
      )
    ),
  ));

Deno.test("a stdio server that logs, reports progress, listens and cancels is green", (context) =>
  sideBySide(
    context,
    ERAS.map((era) => [era, async () => {
      const outcome = await run(era);
      assertClean(outcome, outcome.cases.length - 1);
      const passed = outcome.findings.filter((it) => it.verdict === "pass").map((it) => it.check);
      for (
        const check of ["cancellation.call", era === "modern" ? "subscription.listen" : "log.level"]
      ) {
        assert.ok(passed.includes(check), check);
      }
    }]),
  ));
