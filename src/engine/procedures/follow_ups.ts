/** What is tested of any call, whatever its case expects, once it asks back or becomes a task. */
import { asObject, type Json } from "../../common/json.ts";
import { obstacleIn } from "../checks/answer.ts";
import { elicitationIds, judgeAsks, judgeCompletions } from "../checks/asks.ts";
import { judgeAlteredState, judgeDeclined, judgeUndeclaring } from "../checks/other_answers.ts";
import { judgeTaskProbes, type TaskProbes } from "../checks/task_rules.ts";
import { judgeTask, judgeUnmadeTask } from "../checks/tasks.ts";
import type { Task } from "../conversation/task.ts";
import { type Finding, verdictOf } from "../model/finding.ts";
import { lastRound } from "../model/transcript.ts";
import type { Trial } from "../model/trial.ts";
import type { RunState } from "../run/run_state.ts";
import { dependsOnClient, type InputProbes, probeInputs } from "./input_probes.ts";
import { probeTask } from "./task_probes.ts";

/** The extra requests of a call. A subject gets them once, and an ordinary one never. */
export interface FollowUps {
  inputs?: InputProbes;
  task?: TaskProbes;
}

/** The ids that the server has handed out in a run. */
class Issued {
  readonly tasks = new Set<Json | undefined>();
  readonly elicitations = new Set<Json | undefined>();
}

/** Sends the extra requests that a valid call has shown to be worth it. */
export function* followUp(trial: Trial, run: RunState): Task<FollowUps> {
  const { expect, transcript } = trial;
  const { got } = lastRound(transcript);
  if (expect.kind !== "success" || obstacleIn(got) || transcript.endless) return {};
  const { probed = {} } = expect.control ? {} : run.facts.about(expect.subject);
  return {
    task: transcript.task && !probed.task ? yield* probeTask(trial, run) : undefined,
    inputs: !probed.inputs && dependsOnClient(transcript, run)
      ? yield* probeInputs(trial, run)
      : undefined,
  };
}

/** Judges what a call asked for, its task, and its extra requests. Each check speaks once. */
export function judgeFollowUps(
  trial: Trial,
  { inputs, task }: FollowUps,
  run: RunState,
): Finding[] {
  const { transcript, outgoing } = trial;
  const { era } = run.talk;
  const { rounds } = transcript;
  if (!("subject" in trial.expect || trial.delivery.step)) return [];
  const issued = run.store(Issued);
  const others = [inputs?.declined ?? [], inputs?.undeclaring.map((it) => it.transcript) ?? []]
    .flat();
  for (const id of [transcript, ...others].flatMap(elicitationIds)) issued.elicitations.add(id);
  const findings = [
    ...judgeAsks(transcript, () => run.talk.declaredFor(outgoing), era),
    ...judgeCompletions(
      rounds.flatMap(({ got }) => got.messages.map(asObject)),
      issued.elicitations,
    ),
    // A call that got no answer has its failure.
    ...obstacleIn(lastRound(transcript).got) ? [] : judgeDeclined(transcript),
    ...inputs?.declined.flatMap(judgeDeclined) ?? [],
    ...inputs?.undeclaring.flatMap((it) => judgeUndeclaring(it.transcript, it.declared, era)) ?? [],
    ...inputs?.state ? judgeAlteredState(inputs.state) : [],
  ];
  if (transcript.task) {
    const { taskId } = transcript.task.created;
    findings.push(...judgeTask(transcript, !issued.tasks.has(taskId), era));
    issued.tasks.add(taskId);
  }
  if (task) findings.push(...judgeTaskProbes(transcript, task, era));
  const unmade = trial.expect.kind === "success" && !transcript.task && !era.typesResults;
  if (unmade) findings.push(...judgeUnmadeTask(rounds[0]!));
  const gravestOfEach = [...new Set(findings.map(({ check }) => check))].map((check) => {
    const ofCheck = findings.filter((it) => it.check === check);
    const gravest = ofCheck.find(({ verdict }) => verdict === verdictOf(ofCheck))!;
    return { ...gravest, once: "subject" as const };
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
