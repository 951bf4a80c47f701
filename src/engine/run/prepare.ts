import { exactText } from "../../common/exact_json.ts";
import { asObject } from "../../common/json.ts";
import type { RequestId } from "../../protocol/jsonrpc.ts";
import { deletion } from "../../protocol/sessions.ts";
import { outcomeOf, serverWords } from "../checks/answer.ts";
import type { Conversation, Session } from "../conversation/conversation.ts";
import { beginSession, closeSession, openSession } from "../conversation/session.ts";
import type { Task } from "../conversation/task.ts";
import { accessTo } from "../model/access.ts";
import type { Delivery } from "../model/delivery.ts";
import { fail, type Finding, skip } from "../model/finding.ts";
import { messageIn, type Round } from "../model/transcript.ts";
import type { Prepared } from "../model/trial.ts";
import { bind } from "./bind.ts";
import { listToolsOnce, whyNotCalled } from "./guard.ts";
import { askForProgress } from "./overhear.ts";
import type { RunState } from "./run_state.ts";
import { AS_TASK, runsToolsAsTasks } from "../../protocol/tasks.ts";

const SESSION_CHECKS = {
  omitted: "session.missing",
  ends: "session.delete",
  ended: "session.ended",
} as const;

/**
 * Does what must happen before any request is sent: guards its tool, opens the session when there
 * is none, binds its values, and derives the headers. A finding means that it must not be sent.
 */
export function* prepare(
  body: string,
  delivery: Delivery,
  run: RunState,
): Task<Prepared | Finding> {
  const { talk, facts, settings } = run;
  const obstacle = yield* obstacleTo(delivery, run);
  if (obstacle) return obstacle;
  if (delivery.session === "ends") {
    return { delivery, outgoing: deletion(talk.session!), bound: [] };
  }

  const message = messageIn(body);
  const bound = delivery.bind ? yield* bind(asObject(message.params), delivery, run) : [];
  if (!Array.isArray(bound)) return bound;
  if (delivery.bindAnswer) {
    const answer = messageIn(exactText(asObject(delivery.answer)));
    const unbound = yield* bind(answer, { ...delivery, bind: delivery.bindAnswer }, run);
    if (!Array.isArray(unbound)) return unbound;
    delivery = { ...delivery, answer };
  }
  yield* talk.rateLimit.pause();
  const context = { sessionId: sessionFor(delivery, talk)?.id, mirrors: delivery.mirrors };
  const derived = delivery.session === "own" ? {} : talk.era.headers(message, context);
  const { tool, anonymous } = delivery;
  if (needsTask(delivery, run)) asObject(message.params).task ??= AS_TASK;
  const outgoing = {
    body: askForProgress(message, delivery, run) || bound.length > 0 ? exactText(message) : body,
    id: message.id as RequestId | undefined,
    headers: { ...derived, ...delivery.headers },
    anonymous,
    mayWrite: tool && accessTo(tool, settings.allowWrites, facts.tools) !== "reads",
  };
  return { delivery, outgoing: talk.answering(outgoing, delivery.answer), bound, planned: body };
}

/** In the legacy era it is for the client to make a task of a call. */
function needsTask({ tool, plain }: Delivery, { talk, facts }: RunState): boolean {
  if (!tool || plain || talk.era.typesResults || !facts.tools?.taskOnly?.has(tool.name)) {
    return false;
  }
  const declared = talk.session?.capabilities;
  return !declared || runsToolsAsTasks(declared);
}

function* obstacleTo(delivery: Delivery, run: RunState): Task<Finding | undefined> {
  const { tool, step } = delivery;
  const held = step && run.parts.admit?.(delivery, run);
  if (held) return held;
  if (tool && run.facts.toolCoverage === "none") run.facts.toolCoverage = "selected";
  if (delivery.skip !== undefined) {
    const { withheld } = delivery;
    const check = withheld === "needs-values" ? "call.needs-values" : "call.accepted";
    return (withheld && whyNotCalled(tool!, run)) ??
      skip(check, withheld ?? "not-callable", delivery.skip);
  }
  // A tool that is switched off needs no session to say so.
  const early = (tool && whyNotCalled(tool, run, delivery.cleanup)) ??
    (yield* sessionObstacle(delivery, run));
  // The listing also keeps the start of a process out of the time that a first step takes.
  if (early || !(tool ?? step) || run.facts.tools) return early;
  yield* listToolsOnce(run);
  return tool && whyNotCalled(tool, run, delivery.cleanup);
}

function* sessionObstacle({ session }: Delivery, run: RunState): Task<Finding | undefined> {
  const { talk } = run;
  if (session === "opens" || session === "own") return undefined;
  if (session === "ended" && talk.endedSession) return undefined;
  const refusal = yield* (session === "completes" ? beginSession(talk) : openSession(talk));
  if (refusal) return noSession(refusal, run);
  if (session === "completes" && talk.session) talk.session.unfinished = false;
  if (session === undefined || session === "completes") return undefined;

  const check = SESSION_CHECKS[session];
  if (!talk.session?.id) return skip(check, "not-applicable", "the server gives no session id");
  if (session !== "ended") return undefined;
  yield* closeSession(talk);
  if (talk.endedSession) return undefined;
  return skip(check, "not-applicable", "the server does not let a client end its session");
}

function noSession({ got }: Round, { facts }: RunState): Finding {
  const message = "no session could be opened";
  if (facts.openingRefused) return skip("lifecycle.open", "already-reported", message);
  facts.openingRefused = true;
  const details = { actual: got.broken ?? outcomeOf(got), server: serverWords(got) };
  return fail("lifecycle.open", message, details);
}

function sessionFor({ session }: Delivery, talk: Conversation): Session | undefined {
  if (session === "omitted" || session === "opens") return undefined;
  return session === "ended" ? talk.endedSession : talk.session;
}
