/** What is known of a call before and after it is made safe. */
import type { JsonObject } from "../../common/json.ts";
import type { Roles } from "./roles.ts";
import type { Tool } from "./tools.ts";

/** A tool with the roles of its places. */
export interface Cast extends Roles {
  tool: Tool;
  /** The user asked for this very tool, and so for whatever it acts on. */
  isWished: boolean;
  /** Other tools take keys of what it stores, so it is no single setting that it replaces. */
  storesMany: boolean;
  /** A number for each text that has had a mark, so that equal texts stay equal. */
  serials: Map<string, number>;
}

/** What a case is about, as far as that bears on its values. */
export interface Purpose {
  given: JsonObject;
  /** The place of the rule that it breaks. */
  broken?: string[];
  /** The attributes that differ from the control, and whether they are at an edge. */
  varies?: string[];
  edge?: boolean;
}

/** A call that may be sent. */
export interface Safe {
  args: JsonObject;
  /** It names a record of ours, and none of the user's. */
  isOurs: boolean;
  isGiven: boolean;
  /** It gives its record another name. */
  renames: boolean;
}

/** Why a call is not sent. Values from the user may mend that, or nothing can. */
export interface Withheld {
  why: string;
  needsValues?: true;
}
