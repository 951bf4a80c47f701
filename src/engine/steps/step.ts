import type { Task } from "../conversation/task.ts";
import { asksIn, isDeclined } from "../model/asks.ts";
import type { Finding } from "../model/finding.ts";
import type { StepExpectation } from "../model/step.ts";
import type { Trial } from "../model/trial.ts";
import { resolve } from "../run/bind.ts";
import { follow } from "../run/call.ts";
import type { Conclusion, Procedure, RunState } from "../run/run_state.ts";
import { judgeStep, type StepEvidence } from "./judge.ts";
import type { Names } from "./pattern.ts";
import { keep, passOf, secretsOf } from "./progress.ts";
import { isUnmet, type Reading, readStep } from "./reading.ts";

/** A step of a scenario. */
export const step: Procedure<StepExpectation, StepEvidence> = {
  *gather(trial, run): Task<StepEvidence> {
    const { talk } = run;
    const { times = Infinity, forMs = Infinity, everyMs = 0 } = trial.expect.retry ?? { times: 0 };
    const { names, unfilled } = yield* namesOf(trial, run);
    const deadline = Date.now() + forMs;
    for (let tries = 1;; tries++) {
      const reading = readStep(trial, names, talk.era);
      // Even of a step that fails, since the clean-up needs to know what it made.
      save(trial, reading, run);
      const left = deadline - Date.now();
      if (unfilled || !isUnmet(reading) || tries > times || left <= 0) {
        const elapsedMs = trial.transcript.rounds.reduce((sum, it) => sum + (it.got.ms ?? 0), 0);
        const declined = asksIn(trial.transcript).some((it) => it.answer?.result && isDeclined(it));
        return { ...reading, declined, tries, elapsedMs, unfilled, secrets: secretsOf(run) };
      }
      yield { waitMs: Math.min(everyMs, left) };
      const outgoing = talk.again(trial.outgoing);
      // The last try is the one that is judged and reported.
      trial.transcript = (yield* follow({ ...trial, outgoing }, run)).transcript;
    }
  },
  judge: ({ expect }, facts, evidence) => judgeStep(expect, facts, evidence),
  answered: ({ expect }, { outcome }) =>
    expect.subject.kind === "tool" && outcome.kind === "accepted",
  conclude({ expect, delivery }, run, evidence, settled): Conclusion {
    const pass = passOf(delivery.step!, run);
    const findings = settled.map((it): Finding => {
      if (it.verdict !== "fail" && it.verdict !== "warning") return it;
      // What a failed step has left behind explains this. Data may remain, so it is still told.
      const follows = delivery.cleanup && pass.failed && it.check.startsWith("step.");
      const verdict = follows && !run.settings.strict ? "warning" : it.verdict;
      return { ...it, verdict, message: `${expect.place}: ${it.message}` };
    });
    const failures = settled.filter((it) => it.verdict === "fail" || it.reason === "known-failure");
    const stoppers = failures.filter((it) => stops(it, expect, evidence));
    pass.failed ||= stoppers.length > 0;
    const isMet = evidence.fits && !evidence.unfilled &&
      evidence.saved.every(([, value]) => value !== undefined);
    if (isMet && stoppers.length === 0 && !delivery.cleanup) pass.stoppedAt = undefined;
    return { findings, differences: expect.records && evidence.differences };
  },
};

/** Whether a failure ends its scenario. A known fault in an answer's form need not. */
function stops(finding: Finding, { records = [] }: StepExpectation, reading: Reading): boolean {
  const { check, verdict } = finding;
  if (check !== "step.expect" && check !== "step.error" && !/^step\.s/.test(check)) {
    return verdict === "fail" && !records.includes("standard");
  }
  const { differences } = reading;
  return !records.includes("differences") || differences.length === 0 ||
    differences.some(({ written }) => !written);
}

function save({ delivery }: Trial<StepExpectation>, { saved }: Reading, run: RunState): void {
  for (const [{ name, text }, value] of saved) {
    if (value !== undefined) keep(delivery.step!, name, value, [name, text], run);
  }
}

function* namesOf(
  { expect, delivery }: Trial<StepExpectation>,
  run: RunState,
): Task<{ names: Names; unfilled?: Finding }> {
  const names: Names = new Map();
  for (const [name, source] of Object.entries(expect.sources ?? {})) {
    const found = yield* resolve(source, { into: [], delivery, params: {}, bound: [] }, run);
    if (found && "finding" in found) {
      const message = `the answer cannot be judged without {{${name}}}, which has no value`;
      return { names, unfilled: { ...found.finding, message } };
    }
    if (found) names.set(name, { value: found.value, isVariable: source.kind === "variable" });
  }
  return { names };
}
