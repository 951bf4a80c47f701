import type { Json, JsonObject } from "../common/json.ts";
import type { Schema } from "./read/schema.ts";

/** One way in which a value breaks a schema. */
export interface Violation {
  /** The keyword that failed. */
  keyword: string;
  /** Where in the value, as property names and indexes. */
  path: string[];
  /** Follows the name of the place: "must be integer, not string". */
  message: string;
}

/** Judges values against one schema, with `format` as an annotation. Empty means valid. */
export type Validate = (value: Json) => Violation[];

/** Prepares a schema for judging. It, or a judgement, throws when the schema cannot be used. */
export type Compile = (schema: Json | Schema) => Validate;

/** Arguments that the schema accepts. */
export interface ValidCall {
  args: JsonObject;
  /** The top-level attributes whose values differ from the control's. */
  varies: string[];
  /**
   * Whether one of those values is made up in a way that a correct server may refuse (an id, a
   * path, a cursor), rather than promised by the schema (an enum member, a bound, null).
   */
  invented: boolean;
  /** It may change something, although its tool passes for read-only. */
  writes?: boolean;
}

/** A valid call that reaches an edge. Only what the edge itself brings can make it `invented`. */
export interface EdgeCall extends ValidCall {
  /** Completes "valid, …" and is unique in its tool: `'limit' at maximum 50`. */
  label: string;
}

/** Arguments that break exactly one rule of the schema. */
export interface InvalidCall {
  args: JsonObject;
  /** The keyword that is broken. */
  keyword: string;
  /** The place of the broken rule; for `required` and extra properties, with the name itself. */
  path: string[];
  /** Unique in its tool: `missing required 'a'`, `'limit' above maximum 50`. */
  label: string;
}

/** Which kinds of call to work out, and with which values. */
export interface CallOptions {
  /** Top-level values from the user, already checked. They replace samples. */
  given: JsonObject;
  /** No valid call varies one of them. */
  keepsGiven?: boolean;
  /** No call may change anything. Otherwise the tool is tried with each action that it offers. */
  readOnly?: boolean;
  /** The name and description of the tool, which may say what its attributes are for. */
  about?: string;
  optionalVariants: boolean;
  missingRequired: boolean;
  wrongTypes: boolean;
  edges: boolean;
  violations: boolean;
}

/**
 * Why a case was not made: "budget" for a documented cut, "unproved" when the validator disagreed,
 * "given" when a tool that may write would be called without a value that the user gave, "harm"
 * when the call could change something or reach a real host.
 */
export type CutReason = "budget" | "unproved" | "given" | "harm";

/** Every call for one input schema, each proved with the validator. */
export interface Calls {
  /** The one value of each top-level attribute that all calls share, unless they vary it. */
  values: JsonObject;
  /**
   * The simplest valid call that holds the user's values. `varies` lists all it holds. Without
   * one, nothing else is made.
   */
  control?: ValidCall;
  /** Some optional attribute has no call of its own, being unsafe to send or to leave out. */
  restricted?: boolean;
  /** The control without the optional attributes that the user gave, when there are any. */
  bare?: { args: JsonObject; lacks: string[] };
  /** The control plus one optional attribute, in schema order, unless it repeats `everything`. */
  optionals: (ValidCall & { attribute: string })[];
  /** As many attributes as are valid together. Absent when it would repeat the control. */
  everything?: ValidCall;
  edges: EdgeCall[];
  missingRequired: InvalidCall[];
  wrongTypes: InvalidCall[];
  violations: InvalidCall[];
  leftOut: { what: string; why: CutReason }[];
  /** Why there is no control, as a clause: "its $ref #/$defs/x points nowhere". */
  unusable?: string;
}
