import { type Exchange, strayOutputIn } from "../../protocol/exchange.ts";
import { judgeArrivals } from "../checks/arrivals.ts";
import { judgeContent } from "../checks/content.ts";
import type { Task } from "../conversation/task.ts";
import type { Expectation } from "../model/expectation.ts";
import type { Facts } from "../model/facts.ts";
import { fail, type Finding, warn } from "../model/finding.ts";
import { lastRound, type Round } from "../model/transcript.ts";
import type { Prepared, Trial } from "../model/trial.ts";
import { noteOutcome, tidyAfter } from "../records/aftercare.ts";
import { follow } from "./call.ts";
import { hasLogged, learnCapabilities, recording } from "./overhear.ts";
import type { Procedure, RunState } from "./run_state.ts";
import { settle } from "./settle.ts";
import type { Difference } from "../model/step.ts";
import {
  followUp,
  type FollowUps,
  judgeFollowUps,
  noteFollowUps,
} from "../procedures/follow_ups.ts";

/** A trial, with all that its judge needs. Nothing has been learned from it yet. */
export interface Gathered {
  trial: Trial;
  evidence: unknown;
  /** The records that it made and could not remove, if no clean-up follows to list them. */
  leftovers: Finding[];
  followUps: FollowUps;
  /** All that was sent for the case. */
  rounds: Round[];
  /** The words of a refusal that may be due only to other calls in flight. */
  refusal?: string;
}

/** What a case came to. */
export interface Assessment {
  findings: Finding[];
  /** A tool gave a real answer. */
  answered: boolean;
  differences?: Difference[];
}

/** Goes on from the first answer to a case, until all has been sent that its judge needs. */
export function* gather(
  expect: Expectation,
  prepared: Prepared,
  first: Exchange,
  run: RunState,
): Task<Gathered> {
  const procedure = procedureFor(expect, run);
  let trial = { ...yield* noteOutcome(yield* follow(prepared, run, first), expect, run), expect };
  if (procedure.retry) trial = { ...yield* procedure.retry(trial, run), expect };
  const rounds = [...trial.transcript.rounds];
  const evidence = procedure.gather && (yield* recording(procedure.gather(trial, run), rounds));
  const leftovers = yield* tidyAfter(trial, run);
  const followUps = yield* followUp(trial, run);
  if (hasLogged(rounds)) yield* learnCapabilities(run);
  const refusal = procedure.refusal?.(trial, run.facts, evidence);
  return { trial, evidence, leftovers, followUps, rounds, refusal };
}

/** Judges a trial, learns from it, and gives its findings as they are reported. */
export function assess(
  { trial, evidence, followUps, leftovers, rounds }: Gathered,
  run: RunState,
  stderr?: string,
): Assessment {
  const { expect, transcript, delivery: { tool } } = trial;
  const { facts } = run;
  const procedure = procedureFor(expect, run);
  const judged = [
    ...procedure.judge(trial, facts, evidence),
    ...content(trial, facts),
    ...judgeFollowUps(trial, followUps, run),
    ...asides(rounds),
    ...expect.kind === "version" ? [] : judgeArrivals(rounds, facts, "subject" in expect),
    ...leftovers,
  ]
    .map((it) => stderr && it.verdict === "fail" ? { ...it, stderr } : it);
  procedure.learn?.(trial, run, evidence);
  noteFollowUps(trial, followUps, run);
  if (tool && lastRound(transcript).got.silence === "timeout") {
    facts.about({ kind: "tool", name: tool.name }).timeouts++;
  }
  const answered = procedure.answered?.(trial, evidence) ?? false;
  if (answered) facts.toolCoverage = "answered";
  const folded = judged.flatMap((it) =>
    it.verdict === "pass" ? it : run.repeats.fold(it, expect, run.settings.strict) ?? []
  );
  const findings = settle(folded, run, expect.known, trial.outgoing.body);
  return { findings, answered, ...procedure.conclude?.(trial, run, evidence, findings) };
}

/** Whether the judge of a trial would fail it or warn. Nothing is learned or reported. */
export function findsFault({ trial, evidence }: Gathered, run: RunState): boolean {
  return procedureFor(trial.expect, run).judge(trial, run.facts, evidence)
    .some(({ verdict }) => verdict === "fail" || verdict === "warning");
}

function procedureFor({ kind }: Expectation, run: RunState): Procedure<Expectation, unknown> {
  return run.parts.procedures[kind] as Procedure<Expectation, unknown>;
}

/** What the answer to any call says is judged, whatever its case expects. */
function content({ expect, transcript }: Trial, facts: Facts): Finding[] {
  if (!("subject" in expect)) return [];
  const { subject } = expect;
  const control = expect.kind === "success" && expect.control;
  const { outputSchema, results } = (control ? expect : facts.about(subject).promised) ?? {};
  return judgeContent(lastRound(transcript), { subject, control, outputSchema, ...results }, facts);
}

/** What any case may meet on its way, whatever it expects. */
function asides(rounds: Round[]): Finding[] {
  return rounds.flatMap(({ got, lostSession }) => {
    const stray = strayOutputIn(got);
    const findings = stray ? [fail("transport.stdout", stray)] : [];
    if (got.dropped) {
      const message = "the server hung up without an answer, and answered only when asked again";
      findings.push(warn("transport.answer", message, { once: "run" }));
    }
    if (lostSession === 400) {
      const message = "the server lost its session, and does not say so with 404";
      findings.push(
        warn("session.ended", message, { expected: "HTTP 404", actual: "HTTP 400", once: "run" }),
      );
    }
    return findings;
  });
}
