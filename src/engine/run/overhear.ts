/** Asks a server to say more than its replies, and keeps what it says. */
import { asObject, isObject, type JsonObject } from "../../common/json.ts";
import { LOG_LEVEL, metaOf, NOTIFICATION } from "../../protocol/notifications.ts";
import { tokenFor } from "../../protocol/progress_token.ts";
import { CALL_METHODS } from "../conversation/converse.ts";
import { greet } from "../conversation/session.ts";
import type { Task } from "../conversation/task.ts";
import type { Delivery } from "../model/delivery.ts";
import { resultOf, type Round } from "../model/transcript.ts";
import type { RunState } from "./run_state.ts";

/**
 * Adds a progress token to a call, and says whether it did. A modern tool is asked for its logs
 * until its control has run; its later calls show whether it also logs unasked.
 */
export function askForProgress(
  request: JsonObject,
  { tool }: Delivery,
  { facts }: RunState,
): boolean {
  const { method, params } = request;
  if (!CALL_METHODS.includes(String(method)) || !isObject(params)) return false;
  const isFirst = tool && !facts.about({ kind: "tool", name: tool.name }).control;
  params._meta = {
    progressToken: tokenFor(request),
    ...isFirst && facts.era.needsMeta ? { [LOG_LEVEL]: "debug" } : {},
    ...metaOf(request),
  };
  return true;
}

/** Runs a task, and adds to `rounds` each message that it sends, with its answer. */
export function* recording<T>(task: Task<T>, rounds: Round[]): Task<T> {
  let step = task.next();
  while (!step.done) {
    const effect = step.value;
    let got;
    try {
      got = yield effect;
    } catch (error) {
      step = task.throw(error);
      continue;
    }
    if ("send" in effect) rounds.push({ sent: effect.send, got });
    else if ("sendAll" in effect) {
      effect.answers.forEach((got, at) => rounds.push({ sent: effect.sendAll[at]!, got }));
    }
    step = task.next(got);
  }
  return step.value;
}

/** Whether the server has sent a log message. */
export function hasLogged(rounds: Round[]): boolean {
  return rounds.some(({ got }) =>
    got.messages.some((it) => asObject(it).method === NOTIFICATION.log)
  );
}

/** Asks what the server declares, for a modern request that runs alone and so has not heard. */
export function* learnCapabilities({ talk, facts }: RunState): Task<void> {
  if (facts.capabilities || talk.era.hasSessions) return;
  const greeting = resultOf(yield* greet(talk));
  if (greeting) facts.greeted = asObject(greeting.capabilities);
}
