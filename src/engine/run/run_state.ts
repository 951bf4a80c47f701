import type { Json, JsonObject } from "../../common/json.ts";
import type { Secrets } from "../../common/secrets.ts";
import { type Era, eraOf } from "../../protocol/era.ts";
import type { Exchange, Outgoing } from "../../protocol/exchange.ts";
import type { Subject } from "../model/expectation.ts";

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
  /** What the server declared. Unknown for a session taken over from an earlier run. */
  capabilities?: JsonObject;
  /** `initialize` was answered, but the notification that follows has not been sent. */
  unfinished?: boolean;
}

/** What a subject's earlier cases showed. */
export interface SubjectState {
  /** "refused": the server said no. "failed": it gave no answer about the call. */
  control?: "accepted" | "refused" | "failed";
  /** The run's own listing no longer has it, which the drift check has reported. */
  removed?: boolean;
  /** The attributes whose valid values were refused. */
  refused: Set<string>;
  /** The causes that already have their one failure. */
  reported: Set<string>;
}

/** What the run's own listing says about a tool of the contract, when it forbids calling it. */
export type ToolBar = "writes" | "invalid";

/** What a run has learned so far. A runner that reconnects clears `session`. */
export class RunState {
  session: Session | undefined;
  /** The session that DELETE ended. */
  endedSession: Session | undefined;
  /** Undefined until the tools are listed. */
  barredTools: Map<string, ToolBar> | undefined;
  /** Only when that listing broke off: the tools that it did show. */
  confirmedTools: Set<string> | undefined;
  /** For each method: whether any control was accepted. Absent when none has run. */
  readonly anyAccepted = new Map<string, boolean>();
  /** The causes, not tied to one subject, that already have their one failure. */
  readonly reported = new Set<string>();

  private readonly subjects = new Map<string, SubjectState>();
  private extraRequests = 0;
  private lastEra: Era | undefined;

  constructor(public settings: RunSettings) {}

  /** The era as negotiated, which a changed server may make older than the suite's. */
  get era(): Era {
    const version = this.session?.version ?? this.settings.version;
    if (this.lastEra?.version !== version) this.lastEra = eraOf(version);
    return this.lastEra;
  }

  /** What is known about a subject. A control starts from nothing, so that a run can repeat. */
  subject({ kind, name }: Subject, afresh = false): SubjectState {
    const key = `${kind} ${name}`;
    if (afresh || !this.subjects.has(key)) {
      const { removed } = this.subjects.get(key) ?? {};
      this.subjects.set(key, { removed, refused: new Set(), reported: new Set() });
    }
    return this.subjects.get(key)!;
  }

  /** An id for a request of our own, which no case uses. */
  nextId(): string {
    return `mcp2postman-${++this.extraRequests}`;
  }
}

/** True the first time that a cause is reported, and false from then on. */
export function isNews(reported: Set<string>, cause: string): boolean {
  return reported.size < reported.add(cause).size;
}
