import { asObject, type JsonObject } from "../../common/json.ts";
import { RELATED_TASK } from "../../protocol/tasks.ts";
import { judgeTaskProbes, judgeTaskRule, type TaskProbes } from "../checks/task_rules.ts";
import { judgeTask, judgeUnmadeTask } from "../checks/tasks.ts";
import type { Task } from "../conversation/task.ts";
import { askAbout, createdTask } from "../conversation/tasks.ts";
import type { TaskExpectation } from "../model/expectation.ts";
import type { Finding } from "../model/finding.ts";
import { resultOf, type Round } from "../model/transcript.ts";
import type { Trial } from "../model/trial.ts";
import type { Procedure, RunState } from "../run/run_state.ts";

const MOST_PAGES = 20;
const PATIENCE_MS = 2_000;

/** The procedure of a planned request about tasks, and what is done for any call that becomes one. */
export interface TaskPart extends Procedure<TaskExpectation> {
  probe(trial: Trial, run: RunState): Task<TaskProbes>;
  judgeCall(trial: Trial, probes: TaskProbes | undefined, run: RunState): Finding[];
}

/** The ids of a run's tasks, each with its tool: which of two tools comes first is left to chance. */
class TaskIds extends Set<string> {}

/** All that tests tasks. */
export const task: TaskPart = {
  judge: (trial, facts) => [judgeTaskRule(trial, facts)],
  probe: probeTask,
  judgeCall({ expect, delivery, transcript }, probes, run): Finding[] {
    const { era } = run.talk;
    if (!transcript.task) {
      return expect.kind === "success" ? judgeUnmadeTask(transcript.rounds[0]!) : [];
    }
    const ids = run.store(TaskIds);
    const isNew = ids.size <
      ids.add(JSON.stringify([delivery.tool?.name, transcript.task.created.taskId])).size;
    return [
      ...judgeTask(transcript, isNew, era),
      ...probes ? judgeTaskProbes(transcript, probes, era) : [],
    ];
  },
};

/** Asks more about a task that has come to its outcome, and starts two more reads to await and to cancel. */
function* probeTask(
  { transcript, outgoing }: Trial,
  { talk }: RunState,
): Task<TaskProbes> {
  const { taskId } = transcript.task!.created;
  const ask = (method: string, params: JsonObject): Task<Round> =>
    askAbout(talk, outgoing, `tasks/${method}`, params);
  const isLegacy = !talk.era.typesResults;
  const offered = asObject(talk.session?.capabilities?.tasks);
  const _meta = { [RELATED_TASK]: { taskId: `${taskId}-other` } };
  // The official SDK never answers this, and Postman, which does not listen, would wait for ever.
  const misled = outgoing.listens
    ? yield* talk.deliver({
      ...talk.request("tasks/get", { taskId, _meta }),
      patienceMs: PATIENCE_MS,
    })
    : undefined;
  const listed: Round[] = [];
  for (let cursor; offered.list && listed.length < MOST_PAGES;) {
    listed.push(yield* ask("list", { cursor }));
    if (!(cursor = resultOf(listed[listed.length - 1]!)?.nextCursor)) break;
  }
  const again = yield* ask("get", { taskId });
  const probes: TaskProbes = { again, misled, listed: offered.list ? listed : undefined, ids: [] };
  if (offered.cancel && transcript.task!.last!.status === resultOf(again)?.status) {
    probes.lateCancel = yield* ask("cancel", { taskId });
  }
  // Another task would write again, and a cancelled one may write by halves.
  if (outgoing.mayWrite) return probes;

  const another = function* (method: string): Task<Round[] | undefined> {
    const id = createdTask(talk, yield* talk.deliver(talk.again(outgoing)))
      ?.taskId;
    if (typeof id !== "string") return undefined;
    probes.ids.push(id);
    return [yield* ask(method, { taskId: id }), yield* ask("get", { taskId: id })];
  };
  if (!isLegacy || offered.cancel) probes.cancelled = yield* another("cancel");
  if (!isLegacy) return probes;
  const [cancelledId] = probes.ids;
  probes.awaited = yield* another("result");
  // By now the work of the cancelled task would have ended too.
  if (cancelledId && offered.cancel) {
    probes.cancelled?.push(yield* ask("get", { taskId: cancelledId }));
  }
  return probes;
}
