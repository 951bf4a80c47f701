import { isLargeInteger } from "../../common/exact_json.ts";
import { getOwn, type Json, type JsonObject } from "../../common/json.ts";

/** One thing that a result tells of: a row, an entry of a list, an object. */
export interface DataRecord {
  /** By plain name (`ticketid`). What was read from text is text. */
  fields: JsonObject;
  /** Keys that are not labelled as such, and are only told by their place or their look. */
  guesses?: { id?: Json; name?: Json };
  /** The last word, in the singular, of the member or heading that it stands under. */
  under: string;
  /** The list that it is an entry of, as a path without indexes. Absent when it stands alone. */
  list?: string;
  /** How many listed records it is inside of. */
  depth: number;
  /** The lines that it was read from, unless it was JSON. */
  text?: string;
}

/** How many records are read from one result. */
export const MOST_RECORDS = 500;

/** A string or a number as text, with every digit. Anything else has none. */
export function scalarText(value: Json | undefined): string | undefined {
  if (typeof value === "string") return value;
  return typeof value === "number" || isLargeInteger(value) ? JSON.stringify(value) : undefined;
}

/** A field of a record as text, by its plain name. */
export function fieldText({ fields }: DataRecord, name: string): string | undefined {
  return scalarText(getOwn(fields, name));
}
