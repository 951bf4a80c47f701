import { asObject } from "../../common/json.ts";
import { eraOf, HEADER } from "../../protocol/era.ts";
import { type Exchange, type Outgoing, replyIn } from "../../protocol/exchange.ts";
import { ERROR } from "../../protocol/jsonrpc.ts";
import { deletion, saysSessionIsGone, sessionIdIn } from "../../protocol/sessions.ts";
import { isLegacyVersion } from "../../protocol/versions.ts";
import type { Round } from "../model/transcript.ts";
import type { Conversation, Session } from "./conversation.ts";
import type { Task } from "./task.ts";

const LOOK_AGAIN_MS = 5;

/** The session that an answer to `initialize` opens, however faulty the answer is otherwise. */
export function sessionFrom({ sent, got }: Round, proposed: string): Session | undefined {
  const result = replyIn(got, sent.id)?.result;
  if (!result) return undefined;
  const { protocolVersion: answered, capabilities } = asObject(result);
  return {
    id: sessionIdIn(got),
    version: isLegacyVersion(answered) ? answered : proposed,
    capabilities: asObject(capabilities),
    unfinished: true,
  };
}

/** Ends the session that a probe's `initialize` opened, and says whether it opened one. */
export function* discardSession(round: Round, proposed: string): Task<boolean> {
  const session = sessionFrom(round, proposed);
  if (session?.id) yield { send: deletion(session) };
  return session !== undefined;
}

/** Sends the era's first request, and keeps the session that it opens, if the era has them. */
export function* greet(talk: Conversation): Task<Round> {
  const { era } = talk;
  const round = yield* talk.deliver(talk.outgoing(era.opening(talk.nextId())));
  if (era.hasSessions) talk.session = sessionFrom(round, era.version);
  return round;
}

/** Sends `initialize` unless a session is open. Returns the round when it opens none. */
export function* beginSession(talk: Conversation): Task<Round | undefined> {
  if (talk.session || !talk.era.hasSessions) return undefined;
  const round = yield* greet(talk);
  return talk.session ? undefined : round;
}

/** Makes sure of a session, in an era that has them. Returns the round when that fails. */
export function* openSession(talk: Conversation): Task<Round | undefined> {
  while (talk.opening) yield { waitMs: LOOK_AGAIN_MS };
  talk.opening = true;
  try {
    const refusal = yield* beginSession(talk);
    if (talk.session?.unfinished) {
      talk.session.unfinished = false;
      // Any status will do: whether it is the right one is for its own case to say.
      yield* talk.deliver(talk.outgoing(talk.era.openedNotification!));
    }
    return refusal;
  } finally {
    talk.opening = false;
  }
}

/** Takes over a session from an earlier run, if the server still knows it. */
export function* resumeSession(talk: Conversation, session: Session): Task<void> {
  if ((yield* ping(talk, session)).http?.status === 200) talk.session = session;
}

/**
 * Sends a message in the session. A server may drop that at any time: `again` then gives what to
 * send once more, in a new one. `first` is the answer, if the message has been sent.
 */
export function* sendInSession(
  talk: Conversation,
  message: Outgoing,
  first?: Exchange,
  again = (): Outgoing => talk.renewed(message),
): Task<Round> {
  const round = yield* talk.deliver(message, first);
  const used = message.headers?.[HEADER.session];
  if (used === undefined || !(yield* lostSession(talk, round, used))) return round;

  if (talk.session?.id === used) talk.session = undefined;
  yield* openSession(talk);
  if (talk.session?.id === undefined) return round;
  return { ...yield* talk.deliver(talk.inSession(again())), lostSession: round.got.http?.status };
}

function* lostSession(talk: Conversation, { sent, got }: Round, id: string): Task<boolean> {
  const { code } = asObject(replyIn(got, sent.id)?.error);
  if (got.http?.status !== 400) return saysSessionIsGone(got.http?.status, code);
  if (code === ERROR.invalidParams || code === ERROR.methodNotFound || code === ERROR.parse) {
    return false;
  }
  // Some SDKs say it with 400, like any bad request. Then they refuse a ping too.
  const probe = yield* ping(talk, { id, version: talk.era.version });
  const refusal = asObject(replyIn(probe, undefined)?.error).code;
  return [400, 404].includes(probe.http?.status ?? 0) && refusal !== ERROR.methodNotFound;
}

function* ping(talk: Conversation, session: Session): Task<Exchange> {
  const era = eraOf(session.version);
  const message = era.request(talk.nextId(), "ping");
  const headers = era.headers(message, { sessionId: session.id });
  return (yield* talk.deliver({ ...talk.outgoing(message), headers })).got;
}

/** Takes the answer to the DELETE of the session. */
export function noteDeletion(talk: Conversation, exchange: Exchange): void {
  if ((exchange.http?.status ?? 500) >= 300) return;
  talk.endedSession = talk.session;
  talk.session = undefined;
}

/** Ends the session, if there is one that can be ended. */
export function* closeSession(talk: Conversation): Task<void> {
  if (talk.session?.id) noteDeletion(talk, yield { send: deletion(talk.session) });
}
