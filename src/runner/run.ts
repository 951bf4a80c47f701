import { getOwn } from "../common/json.ts";
import { dynamicValue } from "../target/variables.ts";
import { accessTo } from "../engine/model/access.ts";
import { casesIn, type Folder } from "../engine/model/case.ts";
import type { ValidateOutput } from "../engine/model/facts.ts";
import { skip } from "../engine/model/finding.ts";
import { PARTS } from "../engine/parts.ts";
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
import { unsentResult } from "./results.ts";
import {
  type CaseResult,
  type PlacedCase,
  placedCases,
  type Run,
  toolOf,
} from "../engine/model/result.ts";

/** How a suite is run. */
export interface RunOptions {
  /** A fresh connection to the server. The runner has one at a time, and closes it. */
  open(): Transport;
  /** How many read-only tools run side by side. */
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
  }, PARTS);
  const connection = new Connection(options.open, state.talk, options.signal);
  const cases = placedCases(suite.folders);
  const runner = new CaseRunner(connection, state);
  const results = new Array<CaseResult>(cases.length);
  const begun = new Set<Folder>();
  const runLane = async (lane: Lane, run: CaseRunner["runAlone"]): Promise<void> => {
    for (const [offset, placed] of lane.cases.entries()) {
      for (const folder of placed.folders) begun.add(folder);
      const result = results[lane.start + offset] = await run(placed);
      options.onResult?.(result);
    }
  };
  const runConcurrently = (lanes: Lane[]): Promise<void> =>
    sideBySide(
      lanes,
      options.concurrency,
      (lane) => runLane(lane, (it) => runner.runConcurrently(it)),
    );

  try {
    const readers: Lane[] = [];
    for (const lane of lanesOf(cases)) {
      if (cannotWrite(lane, state)) readers.push(lane);
      else {
        await runConcurrently(readers.splice(0));
        await runLane(lane, (placed) => runner.runAlone(placed));
      }
    }
    await runConcurrently(readers);
  } catch (error) {
    if (!options.signal.aborted) throw error;
    connection.beginCleanup();
    for (const index of cleanupDue(cases, results, begun)) {
      // There is little time, and what fails now has no later chance.
      await runLane({ start: index, cases: [cases[index]!] }, (it) => runner.runAlone(it)).catch(
        () => {},
      );
    }
  } finally {
    await connection.close().catch((error) => options.signal.aborted || Promise.reject(error));
  }
  runner.flagUnexplainedSilences();
  if (!options.signal.aborted) return { results, stopped: connection.lost ?? whyHalted(state) };
  const notSent = [
    skip("transport.answer", "not-callable", "not run, since the run was cancelled"),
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

/** Cases that run in order: those of one tool, or those between two tools. */
interface Lane {
  /** The index of the first case in the suite. */
  start: number;
  cases: PlacedCase[];
}

function lanesOf(cases: PlacedCase[]): Lane[] {
  const lanes: Lane[] = [];
  cases.forEach((placed, index) => {
    const lane = lanes.at(-1);
    if (lane && toolOf(lane.cases[0]!) === toolOf(placed)) lane.cases.push(placed);
    else lanes.push({ start: index, cases: [placed] });
  });
  return lanes;
}

/** Whether a lane is a tool that only reads, as far as the server's own listing says, or is never sent. */
function cannotWrite({ cases }: Lane, { settings, facts }: RunState): boolean {
  return toolOf(cases[0]!) !== undefined &&
    cases.every(({ case: { delivery } }) =>
      !delivery.tool || accessTo(delivery.tool, settings.allowWrites, facts.tools) !== "writes"
    );
}

/** Works through the items, `width` at a time. After an error no more is started. */
async function sideBySide<T>(
  items: T[],
  width: number,
  work: (item: T) => Promise<void>,
): Promise<void> {
  let next = 0;
  const worker = async (): Promise<void> => {
    try {
      while (next < items.length) await work(items[next++]!);
    } finally {
      next = items.length;
    }
  };
  // All must have ended before the connection is closed, or one could open it again.
  const workers = Array.from({ length: Math.min(width, items.length) }, worker);
  for (const outcome of await Promise.allSettled(workers)) {
    if (outcome.status === "rejected") throw outcome.reason;
  }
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
