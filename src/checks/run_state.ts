import type { Json } from "../common/json.ts";
import type { Secrets } from "../common/secrets.ts";
import type { Exchange, Outgoing } from "../protocol/exchange.ts";

/**
 * Work that may need further requests: a session, the next page. It yields each one and is resumed
 * with the exchange, so that the same code runs under Postman's callbacks and under `await`.
 */
export type Steps<T> = Generator<Outgoing, T, Exchange>;

/** What a runner tells the checks. */
export interface RunSettings {
  /** The revision of the suite. */
  version: string;
  /** Warnings are failures. */
  strict: boolean;
  /** Tools that may write are called. */
  allowWrites: boolean;
  /** The first way in which a value breaks a schema, in words. Throws for an unusable schema. */
  validate(schema: Json, value: Json): string | undefined;
  secrets(): Secrets;
}

/** An open legacy session. A server need not give it an id. */
export interface Session {
  id?: string;
  version: string;
}

/** What a subject's earlier cases showed. */
export interface SubjectState {
  control?: "accepted" | "refused";
  /** The attributes whose valid values were refused. */
  refused: Set<string>;
  /** The causes that already have their one failure. */
  reported: Set<string>;
}

/** What a run has learned so far. A runner that reconnects clears `session`. */
export class RunState {
  session: Session | undefined;
  /** The id of the session that DELETE ended. */
  endedSessionId: string | undefined;
  /** Why the run's own listing forbids calling a tool. Undefined until the tools are listed. */
  liveTools: Map<string, "writes" | "invalid" | "read-only"> | undefined;
  readonly subjects = new Map<string, SubjectState>();
  /** For each kind of subject: whether any control was accepted. Absent when none has run. */
  readonly anyAccepted = new Map<string, boolean>();

  constructor(public settings: RunSettings) {}
}
