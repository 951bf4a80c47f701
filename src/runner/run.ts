import { type RunSettings, RunState } from "../engine/run/run_state.ts";
import type { Json } from "../common/json.ts";
import type { Secrets } from "../common/secrets.ts";
import type { Validate } from "../schema/types.ts";
import { compile } from "../schema/validate/validator.ts";
import type { Suite } from "../plan/suite.ts";
import type { Transport } from "../transport/transport.ts";
import { CaseRunner } from "./case_runner.ts";
import { Connection } from "./connection.ts";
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
    strict,
    allowWrites,
    validate: cachingValidator(),
    secrets: () => secrets,
  });
  const connection = new Connection(options.open, state, options.signal);
  const cases = placedCases(suite.folders);
  const runner = new CaseRunner(connection, state);
  const results = new Array<CaseResult>(cases.length);
  const runLane = async (lane: Lane, run: CaseRunner["runAlone"]): Promise<void> => {
    for (const [offset, placed] of lane.cases.entries()) {
      const result = results[lane.start + offset] = await run(placed);
      options.onResult?.(result);
    }
  };
  const runInCompany = (lanes: Lane[]): Promise<void> =>
    sideBySide(
      lanes,
      options.concurrency,
      (lane) => runLane(lane, (it) => runner.runInCompany(it)),
    );

  try {
    const readers: Lane[] = [];
    for (const lane of lanesOf(cases)) {
      if (cannotWrite(lane, state)) readers.push(lane);
      else {
        await runInCompany(readers.splice(0));
        await runLane(lane, (placed) => runner.runAlone(placed));
      }
    }
    await runInCompany(readers);
  } finally {
    await connection.close();
  }
  runner.flagUnexplainedSilences();
  return { results, stopped: connection.lost };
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
function cannotWrite({ cases }: Lane, { settings, barredTools }: RunState): boolean {
  const tool = toolOf(cases[0]!);
  if (!tool) return false;
  if (tool.readOnly) return barredTools?.get(tool.name) !== "writes";
  return !settings.allowWrites &&
    cases.every((it) => it.case.delivery.tool?.permit === "allowWrites");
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

function cachingValidator(): RunSettings["validate"] {
  const validators = new Map<Json, Validate>();
  return (schema, value) => {
    if (!validators.has(schema)) validators.set(schema, compile(schema));
    const [violation] = validators.get(schema)!(value);
    if (!violation) return undefined;
    const { path, message } = violation;
    return path.length === 0 ? message : `/${path.join("/")}: ${message}`;
  };
}
