import type { ClientSide } from "../engine/answering/answers.ts";
import type { AbsentFields } from "../engine/drift/snapshots.ts";
import type { Folder } from "../engine/model/case.ts";
import type { DriftLevel, Subject } from "../engine/model/expectation.ts";
import type { LintFinding } from "../lint/finding.ts";
import type { CutReason } from "../schema/types.ts";
import type { Baseline } from "../baseline/baseline.ts";
import type { Values } from "../values/values.ts";
import type { Steps } from "../scenarios/fit.ts";

/** Everything to send to a server, and what to expect. Plain data. */
export interface Suite {
  /** The revision that the suite speaks. */
  version: string;
  /** What it declares, and says when the server asks. */
  client?: ClientSide;
  folders: Folder[];
  coverage: Coverage;
  /** The invalid schemas and the broken host rules, which the listings' cases report. */
  breakage: LintFinding[];
  /** What the user gave in place of samples. */
  values?: Values;
}

/** What the suite covers and what it leaves out, for `generate` and `test` to report. */
export interface Coverage {
  tools: number;
  validCases: number;
  invalidCases: number;
  /** Selected tools that may write and were not switched on. */
  switchedOff: string[];
  /** The subjects and cases that a collection leaves out, as only `test` can run them. */
  directOnly?: string[];
  leftOut: { subject: Subject; what: string; why: CutReason | "unusable" }[];
}

/** How the suite reaches the server, which decides the protocol checks that make sense. */
export type Reach =
  /** Streamable HTTP. */
  | "http"
  /** stdio or HTTP+SSE, driven directly. */
  | "channel"
  /** stdio or HTTP+SSE behind the bridge. */
  | "bridge";

/** What the user asked for. */
export interface SuiteOptions {
  reach: Reach;
  includeTools: string[];
  excludeTools: string[];
  allowWrites: boolean;
  allowTools: string[];
  values?: Values;
  steps?: Steps;
  baseline?: Baseline;
  drift: DriftLevel;
  /** The values of `--host`. */
  hosts?: string[];
  /** The suite runs at once, against the server that has just listed its contract. */
  freshContract?: boolean;
  /** Set when the contract was stored in another revision than the one that is tested. */
  absentFields?: AbsentFields;
  /** The suite is for Postman, which cannot answer in mid-stream or keep a stream open. */
  closedAnswers?: boolean;
  answers?: Omit<ClientSide, "capabilities">;
  negativeTests: boolean;
  wrongTypeTests: boolean;
  constraintTests: boolean;
  optionalVariants: boolean;
  /** Keys come from the server's own answers, and what tools do with them is checked. */
  realData: boolean;
  protocolTests: boolean;
  /** The versions of the "91 Protocol versions" folder; none leaves it out. */
  protocolVersions: string[];
  resources: boolean;
  prompts: boolean;
  teardown: boolean;
}
