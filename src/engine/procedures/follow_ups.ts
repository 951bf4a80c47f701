/** What is tested of any call, whatever its case expects, once it asks back or becomes a task. */
import { asObject, type Json } from "../../common/json.ts";
import { obstacleIn, serverWords } from "../checks/answer.ts";
import { elicitationIds, judgeAsks, judgeCompletions } from "../checks/asks.ts";
import { judgeAlteredState, judgeDeclined, judgeUndeclaring } from "../checks/other_answers.ts";
import type { Task } from "../conversation/task.ts";
import { type Finding, verdictOf } from "../model/finding.ts";
import { lastRound } from "../model/transcript.ts";
import type { Trial } from "../model/trial.ts";
import type { RunState } from "../run/run_state.ts";
import { dependsOnClient, type InputProbes, probeInputs } from "./input_probes.ts";
import type { TaskProbes } from "../checks/task_rules.ts";
import type { TaskPart } from "./task_probes.ts";

/** The extra requests of a call. A subject gets them once, and an ordinary one never. */
export interface FollowUps {
  inputs?: InputProbes;
  task?: TaskProbes;
}

/** The ids of the URL elicitations that this client was sent. */
class Elicitations extends Set<Json | undefined> {}

/** Sends the extra requests that a valid call has shown to be worth it. */
export function* followUp(trial: Trial, run: RunState): Task<FollowUps> {
  const { expect, transcript } = trial;
  if (expect.kind !== "success" || transcript.endless) return {};
  if (obstacleIn(lastRound(transcript).got)) return {};
  const { probed = {} } = expect.control ? {} : run.facts.about(expect.subject);
  const tasks = transcript.task && !probed.task && taskPart(run);
  const asks = !probed.inputs && run.talk.client.probes && dependsOnClient(transcript, run);
  return {
    task: tasks ? yield* tasks.probe(trial, run) : undefined,
    inputs: asks ? yield* probeInputs(trial, run) : undefined,
  };
}

/** Judges what a call asked for, its task, and its extra requests. Each check speaks once. */
export function judgeFollowUps(
  trial: Trial,
  { inputs, task }: FollowUps,
  run: RunState,
): Finding[] {
  if (!("subject" in trial.expect || trial.delivery.step)) return [];
  const findings = [
    ...judgeInputs(trial, inputs, run),
    ...taskPart(run)?.judgeCall(trial, task, run) ?? [],
  ];
  const gravestOfEach = [...new Set(findings.map(({ check }) => check))].map((check): Finding => {
    const ofCheck = findings.filter((it) => it.check === check);
    return { ...ofCheck.find(({ verdict }) => verdict === verdictOf(ofCheck))!, once: "subject" };
  });
  return [...gravestOfEach, ...inputs?.leftovers ?? []];
}

/** Notes that a subject has had its extra requests. */
export function noteFollowUps(
  { expect }: Trial,
  { inputs, task }: FollowUps,
  { facts }: RunState,
): void {
  if (expect.kind !== "success" || !(inputs || task)) return;
  const probed = facts.about(expect.subject).probed ??= {};
  probed.inputs ||= inputs !== undefined;
  probed.task ||= task !== undefined;
}

function judgeInputs(
  { transcript, outgoing }: Trial,
  probes: InputProbes | undefined,
  run: RunState,
): Finding[] {
  const { talk } = run;
  const { declined = [], undeclaring = [], state } = probes ?? {};
  const given = run.store(Elicitations);
  const all = [transcript, ...declined, ...undeclaring.map((it) => it.transcript)];
  for (const id of all.flatMap(elicitationIds)) given.add(id);
  const arrived = transcript.rounds.flatMap(({ got }) => got.messages);
  // A call that got no answer has its failure.
  const answered = obstacleIn(lastRound(transcript).got) ? [] : [transcript];
  // So has one that ends as it did when its form was accepted.
  const words = serverWords(lastRound(transcript).got);
  const otherwise = declined.filter((it) => !words || serverWords(lastRound(it).got) !== words);
  return [
    ...judgeAsks(transcript, () => talk.declaredFor(outgoing), talk.era),
    ...judgeCompletions(arrived.map(asObject), given),
    ...[...answered, ...otherwise].flatMap(judgeDeclined),
    ...undeclaring.flatMap((it) => judgeUndeclaring(it.transcript, it.declared, talk.era)),
    ...state ? judgeAlteredState(state) : [],
  ];
}

/** A collection holds the checks of tasks only if its server has any. */
function taskPart({ talk, parts }: RunState): TaskPart | undefined {
  return talk.client.probes?.tasks ? parts.procedures.task as TaskPart : undefined;
}
