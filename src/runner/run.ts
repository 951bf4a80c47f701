import { getOwn } from "../common/json.ts";
import { dynamicValue } from "../target/variables.ts";
import { casesIn, type Folder } from "../engine/model/case.ts";
import type { ValidateOutput } from "../engine/model/facts.ts";
import { skip } from "../engine/model/finding.ts";
import { ALL_PARTS } from "../engine/streaming/parts.ts";
import { MOST_HANGING_TOOLS } from "../engine/run/guard.ts";
import { RunState } from "../engine/run/run_state.ts";
import type { Json } from "../common/json.ts";
import type { Secrets } from "../common/secrets.ts";
import type { Validate } from "../schema/types.ts";
import { compile } from "../schema/validate/validator.ts";
import type { Suite } from "../plan/suite.ts";
import type { Transport } from "../transport/transport.ts";
import { CaseRunner } from "./case_runner.ts";
import { Connection } from "./connection.ts";
import { type Lane, lanesOf, type LaneWork, workThrough } from "./lanes.ts";
import { unsentResult } from "./results.ts";
import { type CaseResult, type PlacedCase, placedCases, type Run } from "../engine/model/result.ts";

/** How a suite is run. */
export interface RunOptions {
  /** A fresh connection to the server. The runner has one at a time, and closes it. */
  open(): Transport;
  /** How many calls that only read are in flight at once. */
  concurrency: number;
  strict: boolean;
  allowWrites: boolean;
  /** The longest that a task is followed; 0 for no limit. */
  timeoutMs?: number;
  secrets: Secrets;
  signal: AbortSignal;
  /** Hears of each result as it comes, which is not in suite order. */
  onResult?(result: CaseResult): void;
}

/** Runs every case of a suite against a server. */
export async function runSuite(suite: Suite, options: RunOptions): Promise<Run> {
  const { strict, allowWrites, secrets } = options;
  const state = new RunState({
    version: suite.version,
    client: suite.client,
    timeoutMs: options.timeoutMs,
    strict,
    allowWrites,
    validate: cachingValidator(),
    secrets: () => secrets,
    variable: (name) => getOwn(suite.values?.variables ?? {}, name) ?? dynamicValue(name),
  }, ALL_PARTS);
  const connection = new Connection(options.open, state.talk, options.signal);
  const cases = placedCases(suite.folders);
  const runner = new CaseRunner(connection, state);
  const results = new Array<CaseResult>(cases.length);
  const begun = new Set<Folder>();
  const work: LaneWork = {
    runner,
    onStart: (index) => cases[index]!.folders.forEach((folder) => begun.add(folder)),
    onResult(index, result): void {
      results[index] = result;
      options.onResult?.(result);
    },
  };
  const runLanes = (lanes: Lane[], beside: boolean): Promise<void> =>
    workThrough(lanes, options.concurrency, (lane) => lane.step(work, state, beside));

  try {
    const readers: Lane[] = [];
    for (const lane of lanesOf(cases)) {
      if (lane.isReader(state)) readers.push(lane);
      else {
        await runLanes(readers.splice(0), true);
        await runLanes([lane], false);
      }
    }
    await runLanes(readers, true);
  } catch (error) {
    if (!options.signal.aborted) throw error;
    connection.beginCleanup();
    for (const index of cleanupDue(cases, results, begun)) {
      // There is little time, and what fails now has no later chance.
      await runner.runAlone(cases[index]!).then((it) => work.onResult(index, it), () => {});
    }
  } finally {
    await connection.close().catch((error) => options.signal.aborted || Promise.reject(error));
  }
  runner.flagUnexplainedSilences();
  if (!options.signal.aborted) return { results, stopped: connection.lost ?? whyHalted(state) };
  const notSent = [
    skip("transport.answer", "not-run", "not run, since the run was cancelled"),
  ];
  return {
    results: cases.map((it, at) => results[at] ?? unsentResult(it, notSent)),
    cancelled: true,
  };
}

function whyHalted({ facts }: RunState): string | undefined {
  if (facts.hangingTools < MOST_HANGING_TOOLS) return undefined;
  return `${MOST_HANGING_TOOLS} tools in a row did not answer in time, so no other was called. ` +
    "If they are only slow, raise --timeout; else leave them out with --exclude-tool.";
}

/** The clean-up cases that have not run, although the folder that they tidy has begun. */
function cleanupDue(cases: PlacedCase[], results: CaseResult[], begun: Set<Folder>): number[] {
  const tidies = (folder: Folder): boolean =>
    casesIn(folder.items).some((it) => !it.delivery.cleanup);
  return cases.flatMap(({ case: { delivery }, folders }, index) => {
    if (!delivery.cleanup || results[index]) return [];
    const folder = folders.findLast(tidies);
    return !folder || begun.has(folder) ? index : [];
  });
}

function cachingValidator(): ValidateOutput {
  const validators = new Map<Json, Validate>();
  return (schema, value) => {
    if (!validators.has(schema)) validators.set(schema, compile(schema));
    const [violation] = validators.get(schema)!(value);
    if (!violation) return undefined;
    const { path, message } = violation;
    return path.length === 0 ? message : `/${path.join("/")}: ${message}`;
  };
}
