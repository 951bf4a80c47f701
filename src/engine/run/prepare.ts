import { asObject, type JsonObject } from "../../common/json.ts";
import type { Exchange, Outgoing } from "../../protocol/exchange.ts";
import type { RequestId } from "../../protocol/jsonrpc.ts";
import { deletion } from "../../protocol/sessions.ts";
import { outcomeOf, serverWords } from "../checks/answer.ts";
import type { Delivery } from "../model/expectation.ts";
import { fail, type Finding, skip } from "../model/finding.ts";
import { listToolsOnce } from "../checks/listing.ts";
import { isNews, type RunState, type Session, type Steps } from "./run_state.ts";
import { beginSession, closeSession, openSession } from "../conversation/session.ts";
import { settle } from "./settle.ts";
import { HOW_TO_ALLOW_WRITES } from "../checks/tool_listing.ts";

/**
 * Does what must happen before a case is sent: guards its tool, opens the session when there is
 * none, and derives the headers from the body. Findings mean that the case must not be sent.
 */
export function* prepare(
  body: string,
  delivery: Delivery,
  state: RunState,
): Steps<Outgoing | Finding[]> {
  const hindrance = switchedOff(delivery, state) ?? (yield* sessionHindrance(delivery, state)) ??
    (yield* listingHindrance(delivery, state));
  if (hindrance) return settle([hindrance], state);
  if (delivery.session === "ends") return deletion(state.session!);

  const message = messageIn(body);
  const context = { sessionId: sessionFor(delivery, state)?.id, mirrors: delivery.mirrors };
  const derived = delivery.session === "own" ? {} : state.era.headers(message, context);
  return {
    body,
    id: message.id as RequestId | undefined,
    headers: { ...derived, ...delivery.headers },
    anonymous: delivery.anonymous,
    mayWrite: mayWrite(delivery, state),
  };
}

function mayWrite({ tool }: Delivery, { barredTools }: RunState): boolean {
  return tool !== undefined &&
    (tool.permit !== "read-only" || barredTools?.get(tool.name) === "writes");
}

function switchedOff({ skip: reason, tool }: Delivery, state: RunState): Finding | undefined {
  if (reason !== undefined) return skip("call.accepted", "not-callable", reason);
  if (tool?.permit !== "allowWrites" || state.settings.allowWrites) return undefined;
  const message = `${tool.name} may write, so it is switched off; ${HOW_TO_ALLOW_WRITES}`;
  return skip("call.accepted", "switched-off", message);
}

function* sessionHindrance({ session }: Delivery, state: RunState): Steps<Finding | undefined> {
  if (session === "opens" || session === "own") return undefined;
  if (session === "ended" && state.endedSession) return undefined;
  const refusal = yield* (session === "completes" ? beginSession(state) : openSession(state));
  if (refusal) return noSession(refusal, state);
  if (session === "completes" && state.session) state.session.unfinished = false;
  if (session === undefined || session === "completes") return undefined;

  const check =
    ({ omitted: "session.missing", ends: "session.delete", ended: "session.ended" } as const)[
      session
    ];
  if (!state.session?.id) return skip(check, "not-applicable", "the server gives no session id");
  if (session !== "ended") return undefined;
  yield* closeSession(state);
  if (state.endedSession) return undefined;
  return skip(check, "not-applicable", "the server does not let a client end its session");
}

function noSession(refusal: Exchange, state: RunState): Finding {
  if (!isNews(state.reported, "lifecycle.open")) {
    return skip("lifecycle.open", "already-reported", "no session could be opened");
  }
  const details = { actual: refusal.broken ?? outcomeOf(refusal), server: serverWords(refusal) };
  return fail("lifecycle.open", "no session could be opened", details);
}

function* listingHindrance({ tool }: Delivery, state: RunState): Steps<Finding | undefined> {
  if (!tool) return undefined;
  yield* listToolsOnce(state);
  const bar = state.barredTools?.get(tool.name);
  if (state.subject({ kind: "tool", name: tool.name }).removed) {
    return skip("call.accepted", "already-reported", `the server no longer lists ${tool.name}`);
  }
  if (bar === "invalid") {
    const message = `${tool.name} has an invalid x-mcp-header annotation`;
    return skip("call.accepted", "not-callable", message);
  }
  if (tool.permit !== "read-only" || state.settings.allowWrites) return undefined;
  if (state.confirmedTools?.has(tool.name) === false) {
    const message = `tools/list failed before it showed that ${tool.name} is still read-only`;
    return isNews(state.reported, "listing.complete")
      ? fail("listing.complete", message)
      : skip("call.accepted", "already-reported", message);
  }
  if (bar !== "writes") return undefined;
  const message = `the server no longer lists ${tool.name} as read-only; ${HOW_TO_ALLOW_WRITES}`;
  return skip("call.accepted", "switched-off", message);
}

function sessionFor({ session }: Delivery, state: RunState): Session | undefined {
  if (session === "omitted" || session === "opens") return undefined;
  return session === "ended" ? state.endedSession : state.session;
}

/** The message in a body. Some bodies are broken on purpose, and users edit others. */
function messageIn(body: string): JsonObject {
  try {
    return asObject(JSON.parse(body));
  } catch {
    return {};
  }
}
