import { eraOf, HEADER } from "./era.ts";
import type { Exchange, Outgoing } from "./exchange.ts";

/** The session id of an answer, if it has one. */
export function sessionIdIn(exchange: Exchange): string | undefined {
  return exchange.http?.headers[HEADER.session.toLowerCase()];
}

/** The DELETE that ends a session. */
export function deletion(session: { id?: string; version: string }): Outgoing {
  const headers = eraOf(session.version).headers({}, { sessionId: session.id });
  return { body: "", httpMethod: "DELETE", headers };
}
