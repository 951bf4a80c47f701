/** Follows a call that the server runs as a task: the core tasks of 2025-11-25, or the extension. */
import { exactText } from "../../common/exact_json.ts";
import { asObject, canonical, type Json, type JsonObject, parseJson } from "../../common/json.ts";
import { TASKS_EXTENSION } from "../../protocol/capabilities.ts";
import type { Outgoing } from "../../protocol/exchange.ts";
import { isFinal } from "../../protocol/tasks.ts";
import {
  exactResultOf,
  lastRound,
  messageIn,
  resultOf,
  type Round,
  type Transcript,
} from "../model/transcript.ts";
import type { Conversation } from "./conversation.ts";
import { answerInputs } from "./inputs.ts";
import type { Task } from "./task.ts";

const FIRST_POLL_MS = 50;
const SHORTEST_POLL_MS = 10;

/** The state of the task that a round has created, if it has. */
export function createdTask(talk: Conversation, round: Round): JsonObject | undefined {
  const result = resultOf(round);
  if (!talk.era.typesResults) {
    const wanted = result?.task && asObject(messageIn(round.sent.body).params).task;
    return wanted ? asObject(result.task) : undefined;
  }
  const wanted = result?.resultType === "task" &&
    asObject(talk.declaredFor(round.sent).extensions)[TASKS_EXTENSION];
  return wanted ? result : undefined;
}

/** Sends one of `tasks/*` on behalf of a call, whose wishes hold for what the server asks meanwhile. */
export function askAbout(
  talk: Conversation,
  call: Outgoing,
  method: string,
  params: JsonObject,
): Task<Round> {
  return talk.deliver({ ...talk.request(method, params), respond: call.respond });
}

/** If the last round has created a task, polls that to its end. The new last round is the outcome. */
export function* followTask(talk: Conversation, transcript: Transcript): Task<void> {
  const { rounds } = transcript;
  const { sent: call } = lastRound(transcript);
  const created = createdTask(talk, lastRound(transcript));
  if (!created) return;
  const { taskId } = created;
  const task: Transcript["task"] = transcript.task = { created };
  const giveUp = (ending: typeof task.ending, broken: string): void => {
    task.ending = ending;
    const silence = ending === "late" ? "timeout" : undefined;
    rounds.push({ sent: call, got: { messages: [], noise: [], broken, silence } });
  };
  if (typeof taskId !== "string") return giveUp("unreadable", "the task has no id");
  const ask = function* (method: string, more?: JsonObject): Task<JsonObject | undefined> {
    rounds.push(yield* askAbout(talk, call, method, { taskId, ...more }));
    return resultOf(lastRound(transcript));
  };

  const { typesResults } = talk.era;
  const answered = new Set<string>();
  let [state, leftMs, ended] = [created, talk.taskLimitMs || Infinity, false];
  try {
    for (let polls = 0;; polls++) {
      // A task must be readable as soon as it has an id, so the first look does not wait.
      if (polls > 0) {
        if (leftMs <= 0) {
          const limit = `${talk.taskLimitMs / 1000} s; if it is only slow, use a higher --timeout`;
          return giveUp("late", `the task had not ended after ${limit}`);
        }
        const asked = Number(state.pollInterval ?? state.pollIntervalMs) ||
          FIRST_POLL_MS * Math.min(polls, 20);
        const waitMs = Math.min(Math.max(asked, SHORTEST_POLL_MS), leftMs);
        yield { waitMs };
        leftMs -= waitMs;
      }
      const startedAt = Date.now();
      const now = yield* ask("tasks/get");
      leftMs -= Date.now() - startedAt;
      if (lastRound(transcript).got.broken !== undefined) return;
      if (!now?.status) return giveUp("unreadable", "tasks/get does not give the task's status");
      const { status } = task.last = state = now;
      ended = isFinal(status);
      if (status === "cancelled") return giveUp(status, "the server cancelled the task");
      if (!ended && status !== "input_required") continue;
      if (!typesResults) {
        // It waits for the end, and brings the server's requests meanwhile.
        yield* ask("tasks/result");
        ended = true;
        return;
      }
      if (ended) {
        const outcome = outcomeIn(lastRound(transcript));
        if (outcome) return void rounds.push(outcome);
        return giveUp("unreadable", `the task is ${status}, but holds no result or error`);
      }
      const fresh = Object.entries(asObject(state.inputRequests)).filter((entry) =>
        !answered.has(canonical(entry as Json)) && answered.add(canonical(entry as Json))
      );
      if (fresh.length === 0) continue;
      const round = lastRound(transcript);
      const inputResponses = answerInputs(talk, call, round, Object.fromEntries(fresh));
      if (!inputResponses) return giveUp("unanswered", "the task needs what the client lacks");
      if (!(yield* ask("tasks/update", { inputResponses }))) {
        return giveUp("unreadable", "tasks/update is refused");
      }
    }
  } finally {
    // Also after Ctrl+C: nobody is left to wait for it.
    if (!ended) yield { send: { ...talk.request("tasks/cancel", { taskId }), parting: true } };
  }
}

/** The reply that the call would have had, from the `tasks/get` of a modern task that has ended. */
function outcomeIn(round: Round): Round | undefined {
  const { sent, got } = round;
  const { status, result, error } = exactResultOf(round)!;
  const outcome = status === "failed" && error
    ? { error }
    : result && { result: { resultType: "complete", ...asObject(result) } };
  if (!outcome) return undefined;
  const replyText = exactText({ jsonrpc: "2.0", id: sent.id, ...outcome });
  return { sent, got: { http: got.http, messages: [parseJson(replyText)], replyText, noise: [] } };
}
