/** Judges a task: the core tasks of 2025-11-25, and the extension of 2026-07-28. */
import { asObject, canonical, isObject, type JsonObject } from "../../common/json.ts";
import { show } from "../../common/text.ts";
import type { Era } from "../../protocol/era.ts";
import { FINAL_STATUSES, isFinal, RELATED_TASK } from "../../protocol/tasks.ts";
import { asksIn, needsUser } from "../model/asks.ts";
import { fail, type Finding, pass, warn } from "../model/finding.ts";
import {
  lastRound,
  messageIn,
  resultOf,
  type Round,
  type Transcript,
} from "../model/transcript.ts";
import { outcomeOf, serverWords } from "./answer.ts";
import { shaped } from "./asks.ts";
import { object, oneOf, type Shape, string, where } from "./shape.ts";

const TIME = where("an ISO 8601 time", (it) => /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d/i.test(String(it)));
const TTL = where("a number or null", (it) => it === null || typeof it === "number");

/** The state of a task, in an era. */
function taskShape({ typesResults }: Era): Shape {
  return object({
    taskId: string,
    status: oneOf("working", "input_required", ...FINAL_STATUSES),
    createdAt: TIME,
    lastUpdatedAt: TIME,
    [typesResults ? "ttlMs" : "ttl"]: TTL,
  });
}

/** Judges the way of a task from its creation to its outcome. `isNew`: no other task had its id. */
export function judgeTask(transcript: Transcript, isNew: boolean, era: Era): Finding[] {
  const { created, ending } = transcript.task!;
  const polls = resultsOf(transcript, "tasks/get");
  const [malformed] = [created, ...polls].flatMap((it) =>
    shaped("task.shape", "task", taskShape(era), it)
  );
  // That the task could not be followed is the failure of its call.
  if (ending === "unreadable") return [];
  const findings = [malformed ?? pass("task.shape")];
  if (!isNew || polls.some(({ taskId }) => taskId !== undefined && taskId !== created.taskId)) {
    findings.push(fail("task.id", "the task does not have an id of its own"));
  }
  if (isFinal(created.status) && polls.some(({ status }) => status !== created.status)) {
    findings.push(leftFinalStatus(created, polls[0]!));
  }
  return [
    ...findings,
    ...era.typesResults ? judgeModern(transcript, polls) : judgeLegacy(transcript, polls),
  ];
}

/** Judges a legacy call that has not become a task, if it was sent as one. */
export function judgeUnmadeTask(round: Round): Finding[] {
  const result = round.sent.body.includes('"task"') && resultOf(round);
  if (!result || result.isError || !asObject(messageIn(round.sent.body).params).task) return [];
  return [fail("task.shape", "a call as a task gets a plain result, and no task")];
}

/** The failure of a task whose status was final, and then another. */
export function leftFinalStatus(before: JsonObject, after: JsonObject): Finding {
  const details = { expected: show(before.status), actual: show(after.status) };
  return fail("task.status", "the task leaves a final status", details);
}

/** Judges the answer to a modern `tasks/update` or `tasks/cancel`. */
export function judgeAcknowledgement(round: Round): Finding[] {
  const { resultType, _meta, ...rest } = resultOf(round) ?? {};
  if (resultType === "complete" && Object.keys(rest).length === 0) return [];
  const message = `${messageIn(round.sent.body).method} does not give an empty, complete result`;
  return [
    fail("task.shape", message, { actual: outcomeOf(round.got), server: serverWords(round.got) }),
  ];
}

/** The params of each progress notification on the streams of some rounds. */
export function progressIn(rounds: Round[]): JsonObject[] {
  return rounds.flatMap(({ got }) => got.messages).map(asObject)
    .filter(({ method }) => method === "notifications/progress").map(({ params }) =>
      asObject(params)
    );
}

/** The progress token that a task was given. */
export function tokenOf({ rounds: [first] }: Transcript): JsonObject[string] {
  return asObject(asObject(messageIn(first!.sent.body).params)._meta).progressToken;
}

function roundsOf({ rounds }: Transcript, method: string): Round[] {
  // The outcome of a modern task is a second reading of its last poll.
  return rounds.filter(({ sent }, at) =>
    sent !== rounds[at - 1]?.sent && messageIn(sent.body).method === method
  );
}

function resultsOf(transcript: Transcript, method: string): JsonObject[] {
  return roundsOf(transcript, method).map(resultOf).filter(isObject);
}

function judgeLegacy(transcript: Transcript, polls: JsonObject[]): Finding[] {
  const { created: { taskId, status: first }, ending } = transcript.task!;
  const findings: Finding[] = [];
  if (first !== "working") {
    findings.push(
      fail("task.status", 'the task does not begin as "working"', { actual: show(first) }),
    );
  }
  // A shared stream may carry the progress of another task.
  const own = transcript.rounds.filter(({ got }) => got.http);
  if (progressIn(own).some(({ progressToken }) => progressToken !== tokenOf(transcript))) {
    findings.push(fail("task.progress", "the task's progress has another token than its call"));
  }
  const last = lastRound(transcript);
  if (ending || last.got.broken !== undefined) return findings;

  const result = resultOf(last);
  const requests = asksIn({ rounds: transcript.rounds.slice(1) }).filter(needsUser);
  const unrelated = [result ?? [], requests.map(({ request }) => asObject(request.params))].flat()
    .find(({ _meta }) => asObject(asObject(_meta)[RELATED_TASK]).taskId !== taskId);
  if (unrelated) {
    const what = unrelated === result ? "the result" : "a request";
    findings.push(
      fail("task.related", `${what} of the task does not name it in _meta`, {
        expected: RELATED_TASK,
      }),
    );
  }
  const { status } = polls[polls.length - 1]!;
  const failed = !result || result.isError === true;
  if (isFinal(status) && failed !== (status === "failed")) {
    // An SDK leaves the status of an `isError` result to the author.
    const verdict = failed && result ? warn : fail;
    const message = `the task is ${status}, but tasks/result gives ${
      failed ? "an error" : "a success"
    }`;
    findings.push(verdict("task.result", message, { server: serverWords(last.got) }));
  }
  return findings;
}

function judgeModern(transcript: Transcript, polls: JsonObject[]): Finding[] {
  const findings = roundsOf(transcript, "tasks/update").flatMap(judgeAcknowledgement);
  const requests = new Map<string, string>();
  for (const { resultType, status, inputRequests, error } of polls) {
    if (resultType !== "complete") {
      findings.push(fail("task.shape", 'the resultType of tasks/get is not "complete"'));
    }
    if (status === "failed" && !isObject(error)) {
      findings.push(
        fail(
          "task.result",
          "the task is failed without a JSON-RPC error; one with an isError result is completed",
        ),
      );
    }
    if (status === "input_required" && !isObject(inputRequests)) {
      findings.push(fail("task.shape", "the task requires input, but has no inputRequests"));
    }
    for (const [key, request] of Object.entries(asObject(inputRequests))) {
      if ((requests.get(key) ?? canonical(request)) !== canonical(request)) {
        findings.push(
          fail("task.input", "the task uses one key for two requests", { actual: show(key) }),
        );
      }
      requests.set(key, canonical(request));
    }
  }
  return findings;
}
