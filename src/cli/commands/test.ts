import { Failure } from "../../common/failure.ts";
import { oneLine } from "../../common/text.ts";
import { casesIn } from "../../engine/model/case.ts";
import { checkOwnFiles } from "../../project/file/apply.ts";
import { settingsOf } from "../../project/settings/settings.ts";
import { checkFileOptions } from "../../project/testing/files.ts";
import { startReports, writeReports } from "../../project/testing/reports.ts";
import type { Observer } from "../../project/testing/run.ts";
import { problemIn, testServers } from "../../project/testing/servers.ts";
import { jsonReport } from "../../report/json.ts";
import { refusedEveryCall } from "../../report/report.ts";
import { EXIT, type ExitCode } from "../exit_codes.ts";
import { type Invocation, projectFileOf, serversOf } from "../invocation.ts";
import { reportCoverage } from "../output/coverage.ts";
import { tellError } from "../output/errors.ts";
import { Progress } from "../output/progress.ts";
import { printReport, serverLines } from "../output/results.ts";

/** `test`: runs the suite that `generate` would write, and prints what came of it. */
export async function run(invocation: Invocation): Promise<ExitCode> {
  const { servers, problem } = await serversOrProblem(invocation);
  const { settings, terminal } = servers[0]!;
  for (const server of servers) checkFileOptions(server.settings);
  await startReports(settings, problem && problemIn(problem, invocation.secrets));
  if (problem) throw problem;
  checkOwnFiles(servers);
  const { reports, errors } = await testServers(servers, observerOf(invocation));
  const failures = [...errors].map(([{ label }, error]) => tellError(error, invocation, label));
  try {
    const [error] = failures;
    // A run without any result is only an error, as with every other command.
    const ran = reports.some(({ results }) => results.length > 0);
    if (settings.json && ran) terminal.printContent(jsonReport(reports, { error }));
    else if (settings.json) terminal.printJson({ error });
    else if (reports.length > 1) terminal.print(`\n${serverLines(reports, terminal.paint)}`);
  } finally {
    await writeReports(servers[0]!, reports);
  }
  if (failures[0]) return failures[0].exitCode;
  if (reports.some(({ results }) => refusedEveryCall(results))) return EXIT.credentials;
  return reports.every(({ ok }) => ok) ? EXIT.ok : EXIT.failed;
}

/** A project file with a mistake still says which reports must not stay green. */
async function serversOrProblem(
  invocation: Invocation,
): Promise<{ servers: Invocation[]; problem?: Failure }> {
  try {
    return { servers: await serversOf(invocation) };
  } catch (problem) {
    if (!(problem instanceof Failure)) throw problem;
    const { salvagePaths } = await import("../../project/file/read.ts");
    const { given } = invocation;
    const project = given.project ?? projectFileOf(invocation)!;
    const settings = settingsOf(salvagePaths(project), given, { project });
    return { servers: [{ ...invocation, settings }], problem };
  }
}

function observerOf(invocation: Invocation): Observer {
  const { settings, terminal } = invocation;
  return {
    onStart(suite, label): Progress {
      if (label !== undefined && !settings.json) {
        terminal.print(
          terminal.paint("bold", `${terminal.hasPrinted ? "\n" : ""}── ${oneLine(label)} ──`),
        );
      }
      if (settings.case.length === 0) reportCoverage(invocation, suite);
      return new Progress(terminal, casesIn(suite.folders).length);
    },
    onEnd(report): void {
      if (!settings.json) printReport(terminal, report);
    },
  };
}
