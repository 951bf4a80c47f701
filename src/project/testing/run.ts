import { Failure } from "../../common/failure.ts";
import { type CaseResult, toolOf } from "../../engine/model/result.ts";
import type { Suite } from "../../plan/suite.ts";
import { serverName, type Snapshot } from "../../protocol/snapshot.ts";
import { calledTool, coverageOf, coverageProblems } from "../../report/coverage.ts";
import { problemsOf, type Report, summarize } from "../../report/report.ts";
import { selectCases } from "../../runner/selection.ts";
import type { Context } from "../context.ts";
import { baselineOf, suiteFor } from "../planning.ts";
import { resolveTarget } from "../server/target.ts";
import { staleIn } from "./baseline.ts";
import { commandsFor } from "./commands.ts";
import { meetServer, runAgainst } from "./server.ts";

/** Follows a server's run as it goes. */
export interface Observer {
  /** Called before anything of the suite is sent. What it returns hears of each result. */
  onStart(suite: Suite, label?: string): Disposable & { add(result: CaseResult): void };
  /** Called before any file is written. */
  onEnd(report: Report): void;
}

/** Plans the suite that `generate` would write, and runs it against the server. */
export async function testServer(
  context: Context,
  observer: Observer,
): Promise<{ report: Report; contract: Snapshot }> {
  const { settings, secrets } = context;
  if (settings["update-baseline"] && settings.baseline === undefined) {
    throw new Failure("usage", "--update-baseline has no file to write.", "Add --baseline FILE.");
  }
  const target = await resolveTarget(context);
  const baseline = await baselineOf(context) ?? new Map();
  const server = await meetServer(context, target);
  const { contract, origin, dialer, reach } = server;
  const suite = await suiteFor(context, contract, reach, origin);
  const selected = selectCases(suite, settings.case);

  const startedAt = performance.now();
  using progress = observer.onStart(selected, labelOf(context));
  const outcome = await runAgainst(context, server, selected, (result) => progress.add(result));
  const durationMs = performance.now() - startedAt;
  const { results } = outcome;
  const summary = summarize(results);
  const whole = selected === suite;
  const tools = coverageOf(toolsMeant(results, contract, whole), results);
  const problems = problemsOf(outcome, dialer.endpoint?.advice()).map((it) => secrets.redact(it));
  if (whole && problems.length === 0) {
    problems.push(...coverageProblems(tools, settings["min-coverage"]));
  }
  const isRecorded = settings["update-expected"] && !outcome.cancelled &&
    (await import("./expected.ts")).updateExpected(context, results);
  const report: Report = {
    server: serverName(contract),
    label: labelOf(context),
    protocolVersion: suite.version,
    ok: problems.length === 0 &&
      (summary.failed === 0 || settings["update-baseline"] || isRecorded),
    complete: !outcome.stopped && !outcome.cancelled,
    problems,
    summary,
    tools,
    results,
    durationMs,
    stale: await staleIn(context, baseline, { contract, reach, suite }, results),
    ...commandsFor(context, dialer.target),
  };
  return { report, contract };
}

/** The name that tells a server from the others of its run. */
export function labelOf({ project }: Context): string | undefined {
  return project?.several ? project.server : undefined;
}

/** The tools that a run is measured by. One of scenarios alone is measured by all that there are. */
function toolsMeant(results: CaseResult[], contract: Snapshot, whole: boolean): string[] {
  if (whole && !results.some(toolOf)) return contract.tools.map(({ name }) => name);
  return results.flatMap((result) => calledTool(result) ?? []);
}
