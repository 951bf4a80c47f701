import { Failure, messageOf } from "../../common/failure.ts";
import type { Secrets } from "../../common/secrets.ts";
import { incompleteReport, type Report } from "../../report/report.ts";
import type { Context } from "../context.ts";
import { writeBaseline, writeValues } from "./files.ts";
import { labelOf, type Observer, testServer } from "./run.ts";

/** What came of a run. */
export interface TestRun {
  /** One for each server, whatever became of it. */
  reports: Report[];
  /** What ended a server's run early, by its report. */
  errors: Map<Report, unknown>;
}

/** Tests each server in turn. One that cannot be tested gets an incomplete report. */
export async function testServers(servers: Context[], observer: Observer): Promise<TestRun> {
  const run: TestRun = { reports: [], errors: new Map() };
  for (const context of servers) {
    const { signal, secrets } = context;
    let report: Report | undefined;
    try {
      signal.throwIfAborted();
      const tested = await testServer(context, observer);
      observer.onEnd(report = tested.report);
      if (!report.complete && signal.aborted) run.errors.set(report, signal.reason);
      await writeBaseline(context, report);
      await writeValues(context, report, tested.contract);
    } catch (thrown) {
      const error = signal.aborted ? signal.reason : thrown;
      const problem = problemIn(error, secrets);
      if (report) Object.assign(report, { ok: false, problems: [...report.problems, problem] });
      run.errors.set(report ??= incompleteReport(problem, labelOf(context)), error);
    }
    run.reports.push(report);
  }
  return run;
}

/** An error as a report states it. */
export function problemIn(error: unknown, secrets: Secrets): string {
  const hint = error instanceof Failure && error.hint ? `\n${error.hint}` : "";
  return secrets.redact(messageOf(error) + hint);
}
