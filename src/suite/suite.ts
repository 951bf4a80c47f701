import type { Unshared } from "../checks/drift_snapshots.ts";
import type { JsonObject } from "../common/json.ts";
import type { Delivery, DriftLevel, Expectation, Subject } from "../checks/expectation.ts";
import type { CutReason } from "../schema/types.ts";
import type { Baseline } from "./baseline.ts";
import type { Values } from "./values.ts";

/** Everything to send to a server, and what to expect. Plain data. */
export interface Suite {
  /** The revision that the suite speaks. */
  version: string;
  folders: Folder[];
  coverage: Coverage;
  /** What the user gave in place of samples. */
  values?: Values;
}

/** A named group of cases. None is empty. */
export interface Folder {
  name: string;
  description?: string;
  /** Set on a tool's folder. Its cases run in order; read-only folders may run side by side. */
  tool?: { name: string; readOnly: boolean };
  items: (Folder | Case)[];
}

/** One request and its expectation. */
export interface Case {
  /** Unique in the suite; baselines and reports know a case by it. */
  name: string;
  description?: string;
  /** The message. Text is sent as it is: broken JSON on purpose, or nothing for DELETE. */
  body: JsonObject | string;
  delivery: Delivery;
  expect: Expectation;
  /** The argument values that the subject's cases share, which `--body-variables` lifts out. */
  shared?: JsonObject;
}

/** What the suite covers and what it leaves out, for `generate` and `test` to report. */
export interface Coverage {
  tools: number;
  validCases: number;
  invalidCases: number;
  /** Selected tools that may write and were not switched on. */
  switchedOff: string[];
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
  baseline?: Baseline;
  drift: DriftLevel;
  /** The suite runs at once, against the server that has just listed its contract. */
  freshContract?: boolean;
  /** Set when the contract was stored in another revision than the one that is tested. */
  unshared?: Unshared;
  negativeTests: boolean;
  wrongTypeTests: boolean;
  constraintTests: boolean;
  optionalVariants: boolean;
  protocolTests: boolean;
  /** The versions of the "91 Protocol versions" folder; none leaves it out. */
  protocolVersions: string[];
  resources: boolean;
  prompts: boolean;
  teardown: boolean;
}

/** Whether an item of a folder is itself a folder. */
export function isFolder(item: Folder | Case): item is Folder {
  return "items" in item;
}

/** Every case under the given items, in order. */
export function casesIn(items: (Folder | Case)[]): Case[] {
  const cases: Case[] = [];
  const gather = (item: Folder | Case): void =>
    isFolder(item) ? item.items.forEach(gather) : void cases.push(item);
  items.forEach(gather);
  return cases;
}
