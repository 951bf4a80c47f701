/** Judges the requests that only test how a server handles tasks. */
import { asArray, asObject, type JsonObject } from "../../common/json.ts";
import { show } from "../../common/text.ts";
import type { Era } from "../../protocol/era.ts";
import { replyIn } from "../../protocol/exchange.ts";
import { ERROR } from "../../protocol/jsonrpc.ts";
import { isFinal } from "../../protocol/tasks.ts";
import type { CheckId } from "../model/catalog.ts";
import type { TaskExpectation } from "../model/expectation.ts";
import { fail, type Finding, pass, skip, warn } from "../model/finding.ts";
import { lastRound, resultOf, type Round, type Transcript } from "../model/transcript.ts";
import { obstacleIn, outcomeOf, serverWords } from "./answer.ts";
import { judgeMissingCapability } from "./call_outcome.ts";
import { judgeAcknowledgement, leftFinalStatus, progressIn, tokenOf } from "./tasks.ts";
import type { Facts } from "../model/facts.ts";
import type { Trial } from "../model/trial.ts";

/** What was asked about a task after its end, and about two more of the same call. */
export interface TaskProbes {
  /** `tasks/get` once more. */
  again: Round;
  /** A legacy `tasks/get` that names another task in `_meta`. It was sent before `again`. */
  misled?: Round;
  /** The pages of `tasks/list`. */
  listed?: Round[];
  lateCancel?: Round;
  /** `tasks/result` for a new task, and the `tasks/get` that followed. */
  awaited?: Round[];
  /** `tasks/cancel` for a new task, and each `tasks/get` that followed. */
  cancelled?: Round[];
  /** Those of the new tasks. */
  ids: string[];
}

/** Judges one planned request about tasks. */
export function judgeTaskRule(
  { expect: { check }, transcript, delivery: { tool } }: Trial<TaskExpectation>,
  facts: Facts,
): Finding {
  const round = transcript.rounds[0]!;
  const { got } = round;
  const result = resultOf(round);
  const details = { actual: outcomeOf(got), server: serverWords(got) };
  if (check === "task.unknown") {
    return refusedWith(ERROR.invalidParams, check, "what does not exist", round);
  }
  if (check === "task.capability") {
    const finding = refusedWith(
      ERROR.missingCapability,
      check,
      "a client without the extension",
      round,
    );
    return finding.verdict === "pass" && judgeMissingCapability(got, errorIn(round)) || finding;
  }
  const obstacle = obstacleIn(got);
  if (obstacle) return obstacle;
  if (check === "task.required") {
    if (errorIn(round).code === ERROR.invalidRequest) return pass(check);
    const finding = refusedWith(
      ERROR.methodNotFound,
      check,
      "the plain call of a task-only tool",
      round,
    );
    // The official SDK turns the right error into an `isError` result.
    const isSlip = result?.isError === true && /task/i.test(details.server ?? "");
    return isSlip ? { ...finding, verdict: "warning" } : finding;
  }
  if (result?.task) {
    return fail(
      "task.declared",
      "the server runs a task, but does not declare that for this method",
    );
  }
  if (details.server === undefined) return pass(check);
  if (check === "task.ignored") {
    return fail(check, "a task parameter is refused, not ignored", details);
  }
  const { control } = facts.about({ kind: "tool", name: tool!.name });
  return control !== "refused" && /task/i.test(details.server)
    ? warn(check, "a tool offers tasks, but the server neither declares nor ignores them", details)
    : skip(check, "proves-nothing", "the call is refused for another reason", details);
}

/** Judges what else was asked about a task that had come to its outcome. */
export function judgeTaskProbes(transcript: Transcript, probes: TaskProbes, era: Era): Finding[] {
  const { again, misled, listed, lateCancel, awaited, cancelled, ids } = probes;
  const { taskId } = transcript.task!.created;
  const findings: Finding[] = [];
  if (new Set([taskId, ...ids]).size <= ids.length) {
    return [fail("task.id", "the task does not have an id of its own")];
  }
  const now = resultOf(again);
  const last = transcript.task!.last!;
  if (now) {
    const held = isFinal(last.status) ? now.status === last.status : isFinal(now.status);
    if (held) findings.push(pass("task.status"));
    else findings.push(isFinal(last.status) ? leftFinalStatus(last, now) : early());
  }
  if (now && misled && resultOf(misled)?.taskId !== taskId) {
    // The official TypeScript SDK does not.
    const message = "tasks/get does not ignore related-task in _meta";
    findings.push(
      warn("task.related", message, { actual: misled.got.broken ?? outcomeOf(misled.got) }),
    );
  }
  const token = tokenOf(transcript);
  if (token !== undefined && progressIn([again]).some((it) => it.progressToken === token)) {
    findings.push(fail("task.progress", "the task reports progress after its end"));
  }
  if (listed) {
    const tasks = listed.flatMap((page) => asArray(resultOf(page)?.tasks));
    const isWhole = !resultOf(listed[listed.length - 1]!)?.nextCursor;
    if (tasks.some((task) => asObject(task).taskId === taskId)) findings.push(pass("task.list"));
    else if (isWhole && now) {
      findings.push(fail("task.list", "tasks/list lacks a task that tasks/get gives"));
    }
  }
  if (lateCancel) {
    findings.push(
      refusedWith(
        ERROR.invalidParams,
        "task.cancel",
        "cancelling a task that has ended",
        lateCancel,
      ),
    );
  }
  const ofCancelling = cancelled ? judgeCancelled(cancelled, era) : [];
  const died = cancelled?.some(({ got }) => got.broken !== undefined);
  if (awaited && !died) findings.push(judgeAwaited(awaited, lastRound(transcript)));
  return [...findings, ...ofCancelling];
}

function early(): Finding {
  return fail("task.result", "tasks/result answers before the task has ended");
}

function judgeAwaited([outcome, after]: Round[], first: Round): Finding {
  const { status } = resultOf(after!) ?? {};
  const isRefusal = status === "completed" && !resultOf(outcome!) && resultOf(first);
  return obstacleIn(outcome!.got) ??
    ((status && !isFinal(status)) || isRefusal ? early() : pass("task.result"));
}

function judgeCancelled(rounds: Round[], era: Era): Finding[] {
  const obstacle = rounds.map(({ got }) => obstacleIn(got)).find(Boolean);
  if (obstacle) {
    const { message: actual, server } = obstacle;
    return [fail("task.cancel", "cancelling a task breaks the server", { actual, server })];
  }
  const [answer] = rounds as [Round];
  const [result, ...states] = rounds.map(resultOf);
  // It may have ended by itself in the meantime.
  if (!result && isFinal(states[0]?.status) && states[0]?.status !== "cancelled") return [];
  if (era.typesResults) return judgeAcknowledgement(answer);
  // A cancelled task may be deleted at once.
  const other = [result ?? {}, ...states].find((it) => it && it.status !== "cancelled");
  if (!other) return [pass("task.cancel")];
  return [fail("task.cancel", "after tasks/cancel the task is not cancelled, or does not stay so", {
    actual: result ? show(other.status) : outcomeOf(answer.got),
    server: serverWords(answer.got),
  })];
}

function errorIn({ sent, got }: Round): JsonObject {
  return asObject(replyIn(got, sent.id)?.error);
}

function refusedWith(code: number, check: CheckId, what: string, round: Round): Finding {
  const { got } = round;
  if (errorIn(round).code === code) return pass(check);
  return obstacleIn(got) ?? fail(check, `${what} does not get error ${code}`, {
    actual: outcomeOf(got),
    server: serverWords(got),
  });
}
