import { asObject, type JsonObject } from "../../common/json.ts";
import { type Era, eraOf } from "../../protocol/era.ts";
import { type Exchange, type Outgoing, replyIn } from "../../protocol/exchange.ts";
import { isRequest, type RequestId } from "../../protocol/jsonrpc.ts";
import { deletion, sessionIdIn } from "../../protocol/sessions.ts";
import { VERSIONS } from "../../protocol/versions.ts";
import type { RunState, Session, Steps } from "../run/run_state.ts";

/** A message of our own, ready to send in a session. */
export function inSession(message: JsonObject, era: Era, session: Session | undefined): Outgoing {
  return {
    body: JSON.stringify(message),
    id: isRequest(message) ? message.id : undefined,
    headers: era.headers(message, { sessionId: session?.id }),
  };
}

/** Whether a version can be the outcome of `initialize`. */
export function isLegacyVersion(version: unknown): version is string {
  return typeof version === "string" && VERSIONS.includes(version) &&
    eraOf(version).name === "legacy";
}

/** The session that an answer to `initialize` opens, however faulty the answer is otherwise. */
export function sessionFrom(
  exchange: Exchange,
  id: RequestId | undefined,
  proposed: string,
): Session | undefined {
  const result = replyIn(exchange, id)?.result;
  if (!result) return undefined;
  const { protocolVersion: answered, capabilities } = asObject(result);
  const version = isLegacyVersion(answered) ? answered : proposed;
  return {
    id: sessionIdIn(exchange),
    version,
    capabilities: asObject(capabilities),
    unfinished: true,
  };
}

/** Sends `initialize` unless a session is open. Returns the exchange when it opens none. */
export function* beginSession(state: RunState): Steps<Exchange | undefined> {
  if (state.session || !state.era.hasSessions) return undefined;
  const { era } = state;
  const opening = inSession(era.opening(state.nextId()), era, undefined);
  const exchange = yield opening;
  state.session = sessionFrom(exchange, opening.id, era.version);
  return state.session ? undefined : exchange;
}

/** Makes sure of a session, in an era that has them. Returns the exchange when that fails. */
export function* openSession(state: RunState): Steps<Exchange | undefined> {
  const refusal = yield* beginSession(state);
  const { era, session } = state;
  if (session?.unfinished) {
    session.unfinished = false;
    yield inSession(era.openedNotification!, era, session);
  }
  return refusal;
}

/** Takes over a session from an earlier run, if the server still knows it. */
export function* resumeSession(state: RunState, session: Session): Steps<void> {
  const era = eraOf(session.version);
  const exchange = yield inSession(era.request(state.nextId(), "ping"), era, session);
  if (exchange.http?.status === 200) state.session = session;
}

/** Takes the answer to the DELETE of the run's session. */
export function noteDeletion(state: RunState, exchange: Exchange): void {
  if ((exchange.http?.status ?? 500) >= 300) return;
  state.endedSession = state.session;
  state.session = undefined;
}

/** Ends the run's session, if it has one that can be ended. */
export function* closeSession(state: RunState): Steps<void> {
  if (state.session?.id) noteDeletion(state, yield deletion(state.session));
}
