/** How a request finds real data for its arguments. The planner writes it, and the run follows it. */
import type { JsonObject } from "../../common/json.ts";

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

/** An argument that needs a real key. */
export interface Need extends Key {
  /** The place within the arguments. */
  into: string[];
  /** Sources, best first, by their index in the recipe. */
  from: [lookup: number, fit: Fit][];
  /** What to try when no source has a key, such as "." for a folder. */
  tries?: string[];
  /** The user gave its value, which the sources of other keys then get too. */
  given?: true;
}

/** A read-only call whose answer may hold keys. */
export interface Lookup {
  /** The tool, or the URI of a resource. */
  name: string;
  /** Absent for a resource. */
  args?: JsonObject;
  needs?: Need[];
  /** The argument that a search requires, and short common texts for it. */
  query?: [name: string, tries: string[]];
}

/** All that one request needs, with every source that it may come to. */
export interface Recipe {
  needs: Need[];
  lookups: Lookup[];
}
