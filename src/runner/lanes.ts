/** The order of a direct run: which cases may be in flight together. */
import { accessTo } from "../engine/model/access.ts";
import type { Case } from "../engine/model/case.ts";
import { type CaseResult, type PlacedCase, toolOf } from "../engine/model/result.ts";
import type { RunState } from "../engine/run/run_state.ts";
import type { CaseRunner } from "./case_runner.ts";

/** The kinds of case that need nothing of an earlier one but a control, and leave nothing behind. */
const INDEPENDENT = [
  "success",
  "rejection",
  "unusual",
  "unknown",
  "coverage",
  "undeclared",
  "version",
];

/** Such rules. A broken message may take a server down, and must be alone to be blamed. */
const INDEPENDENT_RULE = /^(?:http\.origin|version\.header|meta\.|header\.)/;

/** What runs the cases of a lane, and hears of them by their index in the suite. */
export interface LaneWork {
  runner: CaseRunner;
  onStart(index: number): void;
  onResult(index: number, result: CaseResult): void;
}

/**
 * The cases of one tool, or those between two tools. Several may be in flight, but they are judged
 * in order, so that the verdicts are those of a run in single file.
 */
export class Lane {
  readonly cases: PlacedCase[] = [];
  private taken = 0;
  /** Each settles when a case, and so all before it, has been judged. */
  private last: Promise<unknown> = Promise.resolve();
  private lastControl = this.last;
  private lastBarrier = this.last;

  /** `start` is the index of its first case in the suite. */
  constructor(private readonly start: number) {}

  /** How many cases no worker has taken. */
  get left(): number {
    return this.cases.length - this.taken;
  }

  /** Whether it is a tool that only reads, as far as the server's own listing says, or is never sent. */
  isReader(run: RunState): boolean {
    return toolOf(this.cases[0]!) !== undefined &&
      this.cases.every((it) => cannotWrite(it.case, run));
  }

  /** Runs the next case. `beside` says that other lanes may have calls in flight. */
  async step(
    { runner, onStart, onResult }: LaneWork,
    run: RunState,
    beside: boolean,
  ): Promise<void> {
    const index = this.start + this.taken;
    const placed = this.cases[this.taken++]!;
    const { expect } = placed.case;
    const overlaps = (beside || !toolOf(placed)) && mayOverlap(placed.case, run);
    const isControl = expect.kind === "success" && expect.control;
    const needsControl = "subject" in expect ? !isControl : placed.case.delivery.bind !== undefined;
    const before = this.last;
    const judged = (!overlaps ? before : needsControl ? this.lastControl : this.lastBarrier).then(
      async () => {
        onStart(index);
        onResult(
          index,
          await (overlaps || beside
            ? runner.runConcurrently(placed, before)
            : runner.runAlone(placed)),
        );
      },
    );
    this.last = judged;
    if (!overlaps) this.lastBarrier = judged;
    if (!overlaps || isControl) this.lastControl = judged;
    await judged;
  }
}

/** The cases of a suite, in lanes. */
export function lanesOf(cases: PlacedCase[]): Lane[] {
  const lanes: Lane[] = [];
  cases.forEach((placed, index) => {
    if (index === 0 || toolOf(cases[index - 1]!) !== toolOf(placed)) lanes.push(new Lane(index));
    lanes.at(-1)!.cases.push(placed);
  });
  return lanes;
}

/**
 * Works through lanes with `width` cases in flight. A worker keeps to a lane of its own while there
 * is one, and then helps with the longest. After an error no more is started.
 */
export async function workThrough(
  lanes: Lane[],
  width: number,
  step: (lane: Lane) => Promise<void>,
): Promise<void> {
  const running = new Set<Lane>();
  let [next, failed] = [0, false];
  const worker = async (): Promise<void> => {
    try {
      while (!failed && next < lanes.length) {
        const lane = lanes[next++]!;
        running.add(lane);
        while (!failed && lane.left > 0) await step(lane);
        running.delete(lane);
      }
      for (let lane; !failed && (lane = longestOf(running));) await step(lane);
    } catch (error) {
      failed = true;
      throw error;
    }
  };
  // All must have ended before the connection is closed, or one could open it again.
  for (const outcome of await Promise.allSettled(Array.from({ length: width }, worker))) {
    if (outcome.status === "rejected") throw outcome.reason;
  }
}

function longestOf(lanes: Set<Lane>): Lane | undefined {
  return [...lanes].filter(({ left }) => left > 0).sort((a, b) => b.left - a.left)[0];
}

function mayOverlap(one: Case, run: RunState): boolean {
  const { expect, delivery: { session, capture, cleanup } } = one;
  const isIndependent = expect.kind === "rule"
    ? INDEPENDENT_RULE.test(expect.check)
    : expect.kind === "listing"
    ? expect.listing !== "tools"
    : INDEPENDENT.includes(expect.kind);
  return isIndependent && (session ?? "own") === "own" && !capture && !cleanup &&
    cannotWrite(one, run);
}

function cannotWrite({ delivery: { tool } }: Case, { settings, facts }: RunState): boolean {
  return !tool || accessTo(tool, settings.allowWrites, facts.tools) !== "writes";
}
