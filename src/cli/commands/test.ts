import { casesIn } from "../../engine/model/case.ts";
import type { CaseResult } from "../../engine/model/result.ts";
import { testServer } from "../../project/testing/run.ts";
import { jsonReport } from "../../report/json.ts";
import { refusedEveryCall } from "../../report/report.ts";
import { EXIT, type ExitCode } from "../exit_codes.ts";
import type { Invocation } from "../invocation.ts";
import { reportCoverage } from "../output/coverage.ts";
import { printReport, progressBar } from "../output/results.ts";

/** `test`: runs the suite that `generate` would write, and prints what came of it. */
export async function run(invocation: Invocation): Promise<ExitCode> {
  const { settings, terminal } = invocation;
  const report = await testServer(invocation, {
    onStart(suite): (result: CaseResult) => void {
      if (settings.case.length === 0) reportCoverage(invocation, suite);
      return progressBar(terminal, casesIn(suite.folders).length);
    },
    onEnd(report): void {
      if (settings.json) terminal.printContent(jsonReport(report));
      else printReport(terminal, report);
    },
  });
  if (refusedEveryCall(report.results)) return EXIT.credentials;
  return report.ok ? EXIT.ok : EXIT.failed;
}
