import { PROGRAM } from "../../common/version.ts";
import type { CaseResult } from "../../engine/model/result.ts";
import type { Reach, Suite } from "../../plan/suite.ts";
import { serverName } from "../../protocol/snapshot.ts";
import { problemsOf, type Report, summarize } from "../../report/report.ts";
import { reproducingCommand } from "../../report/reproduce.ts";
import { runSuite } from "../../runner/run.ts";
import { selectCases } from "../../runner/selection.ts";
import type { Target } from "../../target/target.ts";
import type { Context } from "../context.ts";
import { baselineOf, suiteFor } from "../planning.ts";
import { targetFlags } from "../server/flags.ts";
import { resolveTarget } from "../server/target.ts";
import { optionFlags, type Settings } from "../settings/settings.ts";
import { staleIn } from "./baseline.ts";
import { checkFileOptions, writeBaseline, writeReports, writeValues } from "./files.ts";
import { meetServer } from "./server.ts";

/** The options that decide what a case sends, or how its answer is judged. */
const SHAPING_OPTIONS = [
  "from-snapshot",
  "values",
  "allow-writes",
  "allow-tool",
  "drift",
  "host",
  "strict",
  "no-optional-variants",
  "protocol-versions",
] as const;

/** Follows a run as it goes. */
export interface Observer {
  /** Called before anything of the suite is sent. What it returns hears of each result. */
  onStart(suite: Suite): (result: CaseResult) => void;
  /** Called before any file is written. */
  onEnd(report: Report): void;
}

/** Plans the suite that `generate` would write, runs it, and writes the files of the run. */
export async function testServer(context: Context, observer: Observer): Promise<Report> {
  const { settings, secrets, signal } = context;
  checkFileOptions(settings);
  const target = await resolveTarget(context);
  const baseline = await baselineOf(context) ?? new Map();
  const { contract, origin, dialer, transportKind } = await meetServer(context, target);
  const reach: Reach = transportKind === "http" ? "http" : "channel";
  const suite = await suiteFor(context, contract, reach, origin);
  const selected = selectCases(suite, settings.case);

  const startedAt = performance.now();
  const outcome = await runSuite(selected, {
    open: () => dialer.transport(transportKind),
    concurrency: settings.concurrency,
    strict: settings.strict,
    allowWrites: settings["allow-writes"],
    secrets,
    signal,
    onResult: observer.onStart(selected),
  });
  const { results } = outcome;
  const summary = summarize(results);
  const problems = problemsOf(outcome, dialer.endpoint?.advice()).map((it) => secrets.redact(it));
  const commandLine = {
    program: PROGRAM,
    targetFlags: flagsFor(context, dialer.target),
    suiteFlags: optionFlags(settings, SHAPING_OPTIONS),
    secrets,
  };
  const report: Report = {
    server: serverName(contract),
    protocolVersion: suite.version,
    ok: problems.length === 0 && (summary.failed === 0 || settings["update-baseline"]),
    problems,
    summary,
    results,
    durationMs: performance.now() - startedAt,
    stale: await staleIn(context, baseline, { contract, reach, suite }, results),
    reproduce: (result) => reproducingCommand(result.case, commandLine),
  };

  observer.onEnd(report);
  await writeReports(context, report);
  writeBaseline(context, report, baseline);
  await writeValues(context, report, contract);
  return report;
}

/** The target's flags, with the revision when it was the contract that chose it. */
function flagsFor(context: Context, target: Target): string {
  const chosen = target.protocolVersion === "auto" ? undefined : target.protocolVersion;
  const settings = { ...context.settings, "protocol-version": chosen } as Settings;
  return targetFlags({ ...context, settings }, target);
}
