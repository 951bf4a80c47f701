import { CALL_METHOD, type CallOutcome, readCall, type Refusal } from "../checks/call_outcome.ts";
import { type CallEvidence, controlStopped } from "../checks/control.ts";
import { judgeCoverage } from "../checks/coverage.ts";
import {
  explainsRejection,
  explainsUnknown,
  judgeInvalidCall,
  judgeUnknownCall,
} from "../checks/invalid_calls.ts";
import { judgeUnusualCall } from "../checks/unusual_calls.ts";
import { isAccountedFor, judgeValidCall } from "../checks/valid_calls.ts";
import type { Task } from "../conversation/task.ts";
import { withBestKeys } from "../data/listed.ts";
import type {
  CoverageExpectation,
  RejectionExpectation,
  Subject,
  SuccessExpectation,
  UnknownExpectation,
  UnusualExpectation,
} from "../model/expectation.ts";
import { asksIn, isAccepted, isDeclined } from "../model/asks.ts";
import { keyOf } from "../model/facts.ts";
import { skip } from "../model/finding.ts";
import { lastRound } from "../model/transcript.ts";
import type { Trial } from "../model/trial.ts";
import { follow } from "../run/call.ts";
import type { Procedure, RunState } from "../run/run_state.ts";
import { missesSampleFile } from "../wording/refusals.ts";

/** A valid call. Its refusal is its own fault only if the control still succeeds. */
export const success: Procedure<SuccessExpectation, CallEvidence> = {
  *retry(trial, run): Task<Omit<Trial<SuccessExpectation>, "expect">> {
    return trial.expect.control ? yield* withBestKeys(trial, run) : trial;
  },
  gather: (trial, run) => {
    const { expect } = trial;
    const inDoubt = (): boolean =>
      !expect.control && !isAccountedFor(expect, run.facts.about(expect.subject));
    return gatherCall(trial, run, keyOf(expect.subject), inDoubt);
  },
  judge: judgeValidCall,
  learn(trial, run, evidence): void {
    const { expect } = trial;
    const { outcome } = evidence;
    if (expect.control) return learnFromControl(trial, run, outcome);
    const subject = run.facts.about(expect.subject);
    if (controlStopped(evidence)) subject.control = "failed";
    if (!expect.adds) return;
    if (outcome.kind === "accepted") subject.needsOptional ||= subject.control === "refused";
    // An edge says nothing against an attribute's other values, nor a combination against each part.
    const blamesAttributes = outcome.kind === "refused" && !isAccountedFor(expect, subject) &&
      !expect.edge && (expect.varies?.length === 1 || expect.invented);
    if (blamesAttributes) expect.varies?.forEach((name) => subject.refusedAttributes.add(name));
  },
  refusal: ({ expect }, facts, { outcome }) =>
    isAccountedFor(expect, facts.about(expect.subject)) ? undefined : complaintIn(outcome),
  answered: ({ expect, transcript }, { outcome }) =>
    expect.subject.kind === "tool" && outcome.kind === "accepted" &&
    !asksIn(transcript).some(isDeclined) &&
    !missesSampleFile(outcome.result),
};

/** A call that breaks one rule. A refusal that does not say why needs the control to succeed. */
export const rejection: Procedure<RejectionExpectation, CallEvidence> = {
  gather: (trial, run) => {
    const { expect } = trial;
    const { subject } = expect;
    const control = subject.name === "" ? CALL_METHOD[subject.kind] : keyOf(subject);
    const inDoubt = (refusal: Refusal): boolean =>
      run.facts.about(subject).control !== "failed" &&
      !explainsRejection(expect, refusal, run.facts);
    return gatherCall(trial, run, control, inDoubt);
  },
  judge: (trial, facts, evidence) =>
    evidence.outcome.kind === "accepted" && asksIn(trial.transcript).some(isAccepted)
      ? [
        skip(
          "call.rejected",
          "needs-input",
          "the server asked for a form, which may have mended the call",
        ),
      ]
      : judgeInvalidCall(trial, facts, evidence),
  learn: noteStoppedControl,
  refusal: (_trial, _facts, { control }) => control && complaintIn(control),
};

/** A valid call that is easily forgotten. */
export const unusual: Procedure<UnusualExpectation, CallEvidence> = {
  gather: (trial, run) => {
    const { subject } = trial.expect;
    return gatherCall(
      trial,
      run,
      keyOf(subject),
      () => run.facts.about(subject).control === "accepted",
    );
  },
  judge: ({ expect }, facts, evidence) => judgeUnusualCall(expect, facts, evidence),
  learn: noteStoppedControl,
  refusal: (_trial, _facts, { control }) => control && complaintIn(control),
};

/** A call to something that does not exist. Any control of its method will do. */
export const unknown: Procedure<UnknownExpectation, CallEvidence> = {
  gather: (trial, run) => {
    const { subject } = trial.expect;
    const inDoubt = (refusal: Refusal): boolean => !explainsUnknown(subject, refusal, run.facts);
    return gatherCall(trial, run, CALL_METHOD[subject.kind], inDoubt);
  },
  judge: judgeUnknownCall,
};

/** Looks back on the tools of the run. Its own request is only what Postman needs to have one. */
export const coverage: Procedure<CoverageExpectation> = {
  judge: (_trial, facts) => [judgeCoverage(facts)],
};

/** Reads a call, and sends the control under `key` again if that can settle a doubt. */
function* gatherCall(
  { expect: { subject }, transcript }: Trial<{ subject: Subject }>,
  run: RunState,
  key: string,
  inDoubt: (refusal: Refusal) => boolean,
): Task<CallEvidence> {
  const { talk } = run;
  const outcome = readCall(subject, transcript, talk.era);
  const control = run.controls.get(key);
  if (outcome.kind !== "refused" || !control || !inDoubt(outcome)) return { outcome };
  const outgoing = talk.again(control.outgoing);
  const again = yield* follow({ ...control, outgoing }, run);
  return { outcome, control: readCall(subject, again.transcript, talk.era) };
}

function noteStoppedControl(
  { expect }: Trial<{ subject: Subject }>,
  { facts }: RunState,
  evidence: CallEvidence,
): void {
  if (controlStopped(evidence)) facts.about(expect.subject).control = "failed";
}

function learnFromControl(
  { expect, delivery, outgoing, bound, transcript }: Trial<SuccessExpectation>,
  { facts, repeats, controls }: RunState,
  { kind }: CallOutcome,
): void {
  const { subject } = expect;
  facts.forget(subject);
  facts.about(subject).promised = expect;
  repeats.forget(subject);
  controls.delete(keyOf(subject));
  if (subject.kind === "tool") {
    facts.hangingTools = lastRound(transcript).got.silence === "timeout"
      ? facts.hangingTools + 1
      : 0;
  }
  if (kind === "undecided") return;
  facts.about(subject).control = kind;
  const method = CALL_METHOD[subject.kind];
  facts.anyAccepted.set(method, facts.anyAccepted.get(method) || kind === "accepted");
  if (kind !== "accepted" || outgoing.mayWrite) return;
  const control = { delivery, outgoing, bound };
  controls.set(keyOf(subject), control).set(method, control);
}

/** What the server said against a call, or how it failed. */
function complaintIn(outcome: CallOutcome): string | undefined {
  if (outcome.kind === "refused") return outcome.words;
  const failure = outcome.findings.find(({ check }) =>
    check === "http.status" || check === "transport.answer"
  );
  return outcome.kind === "failed" ? failure && `${failure.message} ${failure.server}` : undefined;
}
