import { serverName } from "../../protocol/snapshot.ts";
import { problemsOf, refusedEveryCall, type Report, summarize } from "../../report/report.ts";
import { jsonReport } from "../../report/json.ts";
import { reproducingCommand } from "../../report/reproduce.ts";
import { runSuite } from "../../runner/run.ts";
import { selectCases } from "../../runner/selection.ts";
import type { Reach } from "../../plan/suite.ts";
import { casesIn } from "../../engine/model/case.ts";
import type { Target } from "../../target/target.ts";
import { PROGRAM } from "../commands.ts";
import { EXIT, type ExitCode, type Invocation } from "../invocation.ts";
import type { Options } from "../options.ts";
import { baselineOf, planFromOptions, reportCoverage } from "../planning.ts";
import { optionFlags, targetFlags } from "../target_flags.ts";
import { resolveTarget } from "../target_options.ts";
import { staleIn } from "../test_baseline.ts";
import { checkFileOptions, writeBaseline, writeReports, writeValues } from "../test_files.ts";
import { printReport, progressBar } from "../test_output.ts";
import { meetServer } from "../test_server.ts";

/** The options that decide what a case sends, or how its answer is judged. */
const SHAPING_OPTIONS = [
  "from-snapshot",
  "values",
  "allow-writes",
  "allow-tool",
  "drift",
  "strict",
  "no-optional-variants",
  "protocol-versions",
] as const;

/** `test`: plans the suite that `generate` would write, and runs it against the server. */
export async function run(invocation: Invocation): Promise<ExitCode> {
  const { options, terminal, secrets, signal } = invocation;
  checkFileOptions(options);
  const target = await resolveTarget(invocation);
  const baseline = await baselineOf(invocation) ?? new Map();
  const { contract, origin, dialer, transportKind } = await meetServer(invocation, target);
  const reach: Reach = transportKind === "http" ? "http" : "channel";
  const suite = await planFromOptions(invocation, contract, reach, origin);
  const selected = selectCases(suite, options.case);
  if (selected === suite) reportCoverage(invocation, suite);

  const startedAt = performance.now();
  const outcome = await runSuite(selected, {
    open: () => dialer.transport(transportKind),
    concurrency: options.concurrency,
    strict: options.strict,
    allowWrites: options["allow-writes"],
    secrets,
    signal,
    onResult: progressBar(terminal, casesIn(selected.folders).length),
  });
  const { results } = outcome;
  const summary = summarize(results);
  const problems = problemsOf(outcome, dialer.endpoint?.advice()).map((it) => secrets.redact(it));
  const commandLine = {
    program: PROGRAM,
    targetFlags: flagsFor(invocation, dialer.target),
    suiteFlags: optionFlags(options, SHAPING_OPTIONS),
    secrets,
  };
  const report: Report = {
    server: serverName(contract),
    protocolVersion: suite.version,
    ok: problems.length === 0 && (summary.failed === 0 || options["update-baseline"]),
    problems,
    summary,
    results,
    durationMs: performance.now() - startedAt,
    stale: await staleIn(invocation, baseline, { contract, reach, suite }, results),
    reproduce: (result) => reproducingCommand(result.case, commandLine),
  };

  if (options.json) terminal.printContent(jsonReport(report));
  else printReport(terminal, report);
  await writeReports(invocation, report);
  writeBaseline(invocation, report, baseline);
  await writeValues(invocation, report, contract);
  if (refusedEveryCall(results)) return EXIT.credentials;
  return report.ok ? EXIT.ok : EXIT.failed;
}

/** The target's flags, with the revision when it was the contract that chose it. */
function flagsFor(invocation: Invocation, target: Target): string {
  const chosen = target.protocolVersion === "auto" ? undefined : target.protocolVersion;
  const options = { ...invocation.options, "protocol-version": chosen } as Options;
  return targetFlags({ ...invocation, options }, target);
}
