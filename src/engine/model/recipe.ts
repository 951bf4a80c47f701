/** How a request finds real data for its arguments. The planner writes it, and the run follows it. */
import type { Json, JsonObject } from "../../common/json.ts";

/** A key of some kind of record. */
export interface Key {
  /** One word in the singular: "ticket". Empty when the kind is unknown. */
  noun: string;
  /** "id", "name", "path" and so on. Empty when the argument is only named for the noun. */
  key: string;
  /** What the argument takes, when that is not any text. */
  type?: "integer" | "uuid";
}

/**
 * How a source relates to a key: it lists "such" records, its records are "likely" to be such, or
 * they "may" name one among their fields.
 */
export type Fit = "such" | "likely" | "may";

/** An argument that needs a real key, or a query that finds something. */
export interface Need extends Key {
  /** The place within the arguments. */
  into: string[];
  /** The made-up value. Any other value in its place is the user's, and stays. */
  sample?: Json;
  /** Sources, best first, by their index in the recipe. */
  from?: [lookup: number, fit: Fit][];
  /** What to try when no source has a key, such as "." for a folder. */
  tries?: string[];
}

/** A read-only call whose answer may hold keys. */
export interface Lookup {
  /** The tool, or the URI of a resource. */
  name: string;
  /** Absent for a resource. */
  args?: JsonObject;
  /** What the tool's own cases are sent with, such as the user's variables. A Delivery, in part. */
  delivery?: object;
  needs?: Need[];
}

/** All that one request needs, with every source that it may come to. */
export interface Recipe {
  needs: Need[];
  lookups: Lookup[];
}

/** Keys from the server's own listings. They are chosen together, so that they fit each other. */
export interface ListedSource extends Recipe {
  kind: "listed";
  /** The request reads a template, whose variables stand for its arguments. */
  template?: { text: string; values: JsonObject };
}

/** The cursor of the page that the same call gives without one. */
export interface CursorSource {
  kind: "cursor";
  /** Arguments that make that page short, so that there is another. */
  short: JsonObject;
  /** The call is about other arguments too, so without a next page it goes without a cursor. */
  dispensable?: true;
}
