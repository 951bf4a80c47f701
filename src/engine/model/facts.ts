import type { Json, JsonObject } from "../../common/json.ts";
import type { Era } from "../../protocol/era.ts";
import type { Subject, SuccessExpectation } from "./expectation.ts";

/** The first way in which a value breaks a schema, in words. Throws for an unusable schema. */
export type ValidateOutput = (schema: Json, value: Json) => string | undefined;

/** What the run's own listing says about the tools. */
export interface ListedTools {
  /** "invalid": its annotations forbid calling it. */
  byName: Map<string, "reads" | "writes" | "invalid">;
  /** Those that run only as a task. */
  taskOnly?: Set<string>;
  /** Whether every page arrived. */
  whole: boolean;
}

/** What a subject's earlier cases showed. */
export class SubjectFacts {
  /** "refused": the server said no. "failed": it gave no answer about the call, or stopped to. */
  control?: "accepted" | "refused" | "failed";
  /** The run's own listing no longer has it, which the drift check has reported. */
  removed?: boolean;
  /** The attributes whose valid values were refused. */
  readonly refusedAttributes = new Set<string>();
  /** An optional attribute has been shown to be required. */
  needsOptional?: boolean;
  /** It has been shown to miss or mix up listed records, which is reported. */
  unreliable?: boolean;
  /** What its control expected, which holds for all its results. */
  promised?: SuccessExpectation;
  /** The kinds of extra request that it has had. */
  probed?: { inputs?: boolean; task?: boolean };
  timeouts = 0;
}

/** What a run has learned so far. A judge only reads it; its procedure adds to it afterwards. */
export class Facts {
  /** Undefined until the tools are listed. */
  tools: ListedTools | undefined;
  /** For each method: whether any control was accepted. Absent when none has run. */
  readonly anyAccepted = new Map<string, boolean>();
  openingRefused = false;
  /** The run has begun with its opening request, so it is likely to come to its end too. */
  begun = false;
  /** The capabilities in the latest answer to `server/discover`. */
  greeted: JsonObject | undefined;
  /** The case of `tools/list` has said that the listing broke off. */
  listingFailureReported = false;
  /** The server breaks down on a method that it lacks, which has been reported. */
  breaksOnUnknownMethod = false;
  /** It breaks down on any cancellation, which has been reported. */
  breaksOnCancellation = false;
  /** How far the best of the run's tools has come. */
  toolCoverage: "none" | "selected" | "answered" = "none";
  /** How many tools in a row have let their control time out. */
  hangingTools = 0;
  /** Some case has failed, and no baseline lists that. */
  failed = false;

  private readonly subjects = new Map<string, SubjectFacts>();

  /** `talk` is asked each time, since a changed server may negotiate an older revision. */
  constructor(
    private readonly talk: { readonly era: Era; readonly session?: { capabilities?: JsonObject } },
    readonly validate: ValidateOutput,
    /** Whether text holds a credential of the run that the request did not. */
    readonly holdsCredential: (text: string, request?: string) => boolean = () => false,
  ) {}

  /** The era as negotiated. */
  get era(): Era {
    return this.talk.era;
  }

  /** What the server declares now, if the run has heard. */
  get capabilities(): JsonObject | undefined {
    return this.era.hasSessions ? this.talk.session?.capabilities : this.greeted;
  }

  /** The opening request starts a run anew. */
  restart(): void {
    this.listingFailureReported = this.breaksOnUnknownMethod = this.failed = false;
    this.begun = true;
    this.breaksOnCancellation = false;
    this.toolCoverage = "none";
    this.hangingTools = 0;
    this.subjects.forEach((subject) => subject.timeouts = 0);
  }

  /** What is known about a subject. */
  about(subject: Subject): SubjectFacts {
    const key = keyOf(subject);
    if (!this.subjects.has(key)) this.subjects.set(key, new SubjectFacts());
    return this.subjects.get(key)!;
  }

  /** A control starts its subject from nothing, so that a run can repeat. */
  forget(subject: Subject): void {
    const { removed } = this.about(subject);
    this.subjects.set(keyOf(subject), Object.assign(new SubjectFacts(), { removed }));
  }
}

/** A subject as the key of a map. */
export function keyOf({ kind, name }: Subject): string {
  return `${kind} ${name}`;
}
