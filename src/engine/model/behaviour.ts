/** What is expected of tools that only read. Each case starts with its tool's control. */
import type { Recipe } from "./recipe.ts";

interface OfTool {
  subject: { kind: "tool"; name: string };
}

/** An argument that bounds a listing, and the least value that it takes. */
export type Limit = [argument: string, least: number];

/** A get answers each listed key with that record. */
export interface SameRecordExpectation extends OfTool {
  kind: "sameRecord";
}

/** A listing is no longer than its limit. */
export interface LimitExpectation extends OfTool {
  kind: "limit";
  limit: Limit;
}

/** A listing holds only records with the member of an enum that was asked for. */
export interface FilterExpectation extends OfTool {
  kind: "filter";
  argument: string;
  members: string[];
  /** The argument takes a list of members. */
  inList?: boolean;
}

/** The next page holds other records. */
export interface PagesExpectation extends OfTool {
  kind: "pages";
  argument: string;
  by: "cursor" | "offset" | "page";
  limit?: Limit;
}

/** A search finds a record that another tool lists. */
export interface FoundExpectation extends OfTool {
  kind: "found";
  /** Its first need is the query, which takes the title of a listed record. */
  recipe: Recipe;
  /** The tool says that it searches titles or names. */
  promised?: boolean;
}

/** A text that the tool repeats is the one that it was sent. */
export interface EchoExpectation extends OfTool {
  kind: "echo";
  argument: string;
}

/** The expectations of read-only behaviour. */
export type BehaviourExpectation =
  | SameRecordExpectation
  | LimitExpectation
  | FilterExpectation
  | PagesExpectation
  | FoundExpectation
  | EchoExpectation;
