import type { Json } from "../common/json.ts";
import { eraOf, HEADER } from "./era.ts";
import type { Exchange, Outgoing } from "./exchange.ts";
import { ERROR } from "./jsonrpc.ts";

/** The session id of an answer, if it has one. */
export function sessionIdIn(exchange: Exchange): string | undefined {
  return exchange.http?.headers[HEADER.session.toLowerCase()];
}

/** The DELETE that ends a session. */
export function deletion(session: { id?: string; version: string }): Outgoing {
  const headers = eraOf(session.version).headers({}, { sessionId: session.id });
  return { body: "", httpMethod: "DELETE", headers };
}

/** Whether an answer says that its session is gone, and not that a method or a name is unknown. */
export function saysSessionIsGone(status: number | undefined, errorCode?: Json): boolean {
  return status === 404 && errorCode !== ERROR.methodNotFound && errorCode !== ERROR.invalidParams;
}
