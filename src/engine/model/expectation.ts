import type { Json, JsonObject } from "../../common/json.ts";
import type { ListingName } from "../../protocol/listings.ts";
import type { BehaviourExpectation } from "./behaviour.ts";
import type { CheckId } from "./catalog.ts";
import type { Finding } from "./finding.ts";
import type { CleanupExpectation, RecordExpectation } from "./records.ts";
import type {
  CancellationExpectation,
  RelistingExpectation,
  StreamingExpectation,
  Variant,
} from "./protocol_expectations.ts";
import type { StepExpectation } from "./step.ts";

/** Which changes to a contract fail a run. */
export type DriftLevel = "breaking" | "schema" | "all";

/** The thing that a call is about. The cases of one subject share its control. */
export type Subject = {
  kind: "tool" | "prompt" | "resource" | "template";
  /** The name of a tool or prompt, the URI of a resource, the text of a template. */
  name: string;
};

/** A failure that the baseline lists for a case. */
export interface KnownFailure {
  check: CheckId;
  at?: string;
  /** The kind of answer that it was. An entry without one holds for any. */
  answer?: string;
}

/** What a case expects of the answer. Plain data: a collection carries it as JSON. */
export type Expectation =
  & (
    | OpeningExpectation
    | VersionExpectation
    | ListingExpectation
    | SuccessExpectation
    | RejectionExpectation
    | UnknownExpectation
    | UndeclaredExpectation
    | RuleExpectation
    | TaskExpectation
    | CancellationExpectation
    | RelistingExpectation
    | StreamingExpectation
    | CoverageExpectation
    | StepExpectation
    | UnusualExpectation
    | ExitExpectation
    | BehaviourExpectation
    | RecordExpectation
    | CleanupExpectation
  )
  & { known?: KnownFailure[] };

/** `initialize` or `server/discover` succeeds, and the capabilities have not drifted. */
export interface OpeningExpectation {
  kind: "opening";
  capabilities: JsonObject;
  drift: DriftLevel;
  /** The contract is of another revision, and the tested one lacks these capabilities. */
  absentFields?: string[];
  /** The contract has no tool, resource, template or prompt. */
  empty?: boolean;
}

/** One version is offered, and the server answers by the rules of that version's era. */
export interface VersionExpectation {
  kind: "version";
  version: string;
  /** "yes": the contract says it is spoken. "never": no such version exists. */
  spoken: "yes" | "maybe" | "never";
  /** The server does not speak HTTP itself, so a status says nothing about it. */
  anyStatus?: boolean;
}

/** Every page of a listing is well formed, and the entries have not drifted. */
export interface ListingExpectation {
  kind: "listing";
  listing: ListingName;
  entries: JsonObject[];
  drift: DriftLevel;
  /** The contract is of another revision, and the tested one lacks these fields of an entry. */
  absentFields?: string[];
  /** The entries were listed moments ago by the same command, and nobody stored them. */
  fresh?: boolean;
  /** The contract shows no entries, so -32601 only warns. */
  optional?: boolean;
  /** No selected tool can be called at all. */
  unusable?: boolean;
  /** The tools that are called because they only read. Absent when one is allowed by its name. */
  readers?: string[];
  /** What is plain from the contract alone, with the tool that each finding is about. */
  planned?: { tool?: string; finding: Finding }[];
}

/** A valid call succeeds, with a well-formed result. */
export interface SuccessExpectation {
  kind: "success";
  subject: Subject;
  /** The subject's simplest valid call, which the others are judged against. */
  control?: boolean;
  /** The attributes that differ from the control. */
  varies?: string[];
  /** Whether those include an optional attribute that the control leaves out. */
  adds?: boolean;
  /** The optional attributes of the control that this call leaves out. */
  lacks?: string[];
  /** The call tries an edge of the schema: a bound, an enum member, null. */
  edge?: boolean;
  /** The call holds values that are made up, so that a correct server may refuse it. */
  invented?: boolean;
  /** The attributes that take a key which the user has not given, with their samples. */
  keys?: JsonObject;
  /** On a control: the optional keys that it leaves out. */
  omits?: string[];
  /** It acts on a new record of ours, which may lack the state or the parts that it asks for. */
  ofOwnRecord?: boolean;
  /** Which attributes it needs depends on its action, and the schema does not say. */
  byAction?: boolean;
  /** The call does nothing but fetch the record of its keys. */
  fetches?: boolean;
  /** The answer is a listing, which shows more when it is not empty. */
  lists?: boolean;
  outputSchema?: Json;
  /** On a control: what else the results of its tool are held to. */
  results?: ResultRules;
}

/** What hosts and clients ask of a tool's results, beyond their schema. */
export interface ResultRules {
  /** The places in `structuredContent` that have a format. "*" is each item of a list. */
  formats?: { path: string[]; format: string; pattern: string }[];
  /** The size that the tool declares for its results. */
  mostCharacters?: number;
  /** The checks that fail, since the user has named their host. */
  failing?: CheckId[];
}

/** A valid call that is easily forgotten. The check's id says which, and what must become of it. */
export interface UnusualExpectation {
  kind: "unusual";
  subject: Subject;
  check: "call.no-arguments" | "call.empty-text";
}

/** A stdio server ends when its input closes. */
export interface ExitExpectation {
  kind: "exit";
}

/** A call that breaks one rule is rejected. */
export interface RejectionExpectation {
  kind: "rejection";
  subject: Subject;
  /** The JSON Schema keyword that is broken. */
  rule: string;
  /** The place of the broken rule in the arguments. */
  path: string[];
}

/** A call to something that does not exist is an error. */
export interface UnknownExpectation {
  kind: "unknown";
  subject: Subject;
}

/** A listing whose capability is not declared holds nothing. */
export interface UndeclaredExpectation {
  kind: "undeclared";
}

/** One rule of the protocol holds. The check's id says which. */
export interface RuleExpectation {
  kind: "rule";
  check: CheckId;
  variants?: Variant[];
  /** The server does not speak HTTP itself, so a status says nothing about it. */
  anyStatus?: boolean;
}

/** One rule about tasks holds. */
export interface TaskExpectation {
  kind: "task";
  check: `task.${"unknown" | "capability" | "required" | "ignored" | "declared"}`;
}

/** Some tool of the run has given a real answer by now. */
export interface CoverageExpectation {
  kind: "coverage";
}
