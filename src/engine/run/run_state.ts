import type { Json, JsonObject } from "../../common/json.ts";
import type { Secrets } from "../../common/secrets.ts";
import type { ClientSide } from "../answering/answers.ts";
import { Conversation } from "../conversation/conversation.ts";
import type { Task } from "../conversation/task.ts";
import type { Delivery, Path, Source } from "../model/delivery.ts";
import type { Expectation } from "../model/expectation.ts";
import { Facts, type ValidateOutput } from "../model/facts.ts";
import type { Finding } from "../model/finding.ts";
import type { StreamingExpectation } from "../model/protocol_expectations.ts";
import type { BoundValue, Prepared, Trial } from "../model/trial.ts";
import { Repeats } from "./repeats.ts";
import type { Difference } from "../model/step.ts";

/** What a runner tells the engine. */
export interface RunSettings {
  /** The revision of the suite. */
  version: string;
  /** Warnings are failures. */
  strict: boolean;
  /** Tools that may write are called. */
  allowWrites: boolean;
  /** What is declared to the server, and said when it asks. */
  client?: ClientSide;
  /** The longest that a task is followed. */
  timeoutMs?: number;
  validate: ValidateOutput;
  secrets(): Secrets;
  /** The text of one of the user's variables, if it is set. */
  variable?(name: string): string | undefined;
}

export interface Conclusion {
  findings: Finding[];
  differences?: Difference[];
}

/** How one kind of expectation is tested, once its request has been answered. */
export interface Procedure<E, Evidence = void> {
  /** Sends the request again with other values, and gives the call that counts. */
  retry?(trial: Trial<E>, run: RunState): Task<Omit<Trial<E>, "expect">>;
  /** Sends whatever else the judge needs to see. It may be repeated, so it changes no fact. */
  gather?(trial: Trial<E>, run: RunState): Task<Evidence>;
  /** Pure: it sends nothing and changes nothing. */
  judge(trial: Trial<E>, facts: Facts, evidence: Evidence): Finding[];
  /** Adds to the facts what the trial showed. */
  learn?(trial: Trial<E>, run: RunState, evidence: Evidence): void;
  /** The words of a refusal that may be due only to other calls in flight. */
  refusal?(trial: Trial<E>, facts: Facts, evidence: Evidence): string | undefined;
  /** Hears of the findings as they are reported, and has the last word on them. */
  conclude?(
    trial: Trial<E>,
    run: RunState,
    evidence: Evidence,
    settled: Finding[],
  ): Conclusion;
  /** Whether a tool gave a real answer. */
  answered?(trial: Trial<E>, evidence: Evidence): boolean;
}

/** The request that a value is being found for. */
export interface BindingContext {
  into: Path;
  delivery: Delivery;
  /** Its params, with the values bound so far. */
  params: JsonObject;
  bound: BoundValue[];
}

/** A value; or why the request must not be sent; or nothing, which leaves the sample in place. */
export type Resolution =
  | Omit<BoundValue, "into"> & {
    /** Values that were chosen together, each with its own place. They stand in for `value`. */
    values?: BoundValue[];
  }
  | { finding: Finding }
  | undefined;

/** Finds the value of one kind of source. */
export type Resolver<S> = (source: S, context: BindingContext, run: RunState) => Task<Resolution>;

type Procedures<All extends Expectation> = { [E in All as E["kind"]]: Procedure<E, unknown> };

/** All that the engine can do, by kind. It is handed in, since a resolver may itself make a call. */
export interface Parts {
  procedures:
    & Procedures<Exclude<Expectation, StreamingExpectation>>
    & Partial<Procedures<StreamingExpectation>>;
  resolvers: { [S in Source as S["kind"]]: Resolver<S> };
  /** Gives a scenario's step its turn. A finding says why it is not sent. */
  admit?(delivery: Delivery, run: RunState): Finding | undefined;
}

/** One run of a suite. */
export class RunState {
  readonly talk: Conversation;
  readonly facts: Facts;
  readonly repeats = new Repeats();
  /** What requests have captured. It lives in memory only. */
  readonly slots = new Map<string, { value: Json; origin?: string }>();
  /** The accepted controls that only read: each subject's, and the latest of each method. */
  readonly controls = new Map<string, Prepared>();
  /** Text that is in everything that this run makes up to be unique, and in nothing else. */
  readonly mark = `m2p${Math.random().toString(36).slice(2, 10).padEnd(8, "0")}`;

  private readonly stores = new Map<new () => object, object>();
  private uniqueCount = 0;

  constructor(public settings: RunSettings, readonly parts: Parts) {
    const { version, client } = settings;
    this.talk = new Conversation(version, { idPrefix: "mcp2postman-", client });
    this.talk.taskLimitMs = settings.timeoutMs ?? this.talk.taskLimitMs;
    this.facts = new Facts(
      this.talk,
      settings.validate,
      (text, request) => this.settings.secrets().holdsCredential(text, request),
    );
  }

  /** Lower-case letters and digits that nobody else can have, and that differ each time. */
  unique(): string {
    return `${this.mark}${(++this.uniqueCount).toString(36).padStart(2, "0")}`;
  }

  /** The run's one instance of a class, in which a part keeps what only it needs. */
  store<T extends object>(Store: new () => T): T {
    if (!this.stores.has(Store)) this.stores.set(Store, new Store());
    return this.stores.get(Store) as T;
  }
}
