/** How a request gets records of its own to write to. The planner writes it, and the run follows it. */
import type { JsonObject } from "../../common/json.ts";
import type { ToolPermit } from "./permit.ts";
import type { Key } from "./recipe.ts";

/** A call of the engine's own. Its arguments may hold the placeholders below. */
export interface Step {
  args: JsonObject;
  /** A Delivery, which may also hold the mirrors and the variables of the tool's own cases. */
  delivery: { tool: ToolPermit; answer?: "accept"; cleanup?: boolean };
  /** Arguments that say where a record is. They are sent if its create had them. */
  scopes?: string[];
  /** Its name does not show that it is about such records, so only what it finds counts. */
  loose?: true;
}

/** What a server can do with one kind of record. */
export interface RecordKind {
  /** What a report calls one: "ticket comment". */
  noun: string;
  create: Step;
  /** The place of the text that tells one from another, with "0" for any item of a list. */
  label: string[];
  get?: Step;
  list?: Step;
  search?: Step;
  remove?: Step;
  /** Takes it back to its first state, since a finished one may not be removable. */
  reopen?: Step;
  /** `remove` only archives. */
  archives?: true;
}

/** The kinds that one request may come to, by noun. */
export type RecordKinds = Record<string, RecordKind>;

/** Fills in the placeholders in a request's arguments, creating the records that they stand for. */
export interface RecordsSource {
  kind: "records";
  kinds?: RecordKinds;
  /** The kind of record that the request itself creates. */
  creates?: string;
  /** What it does to its record. One that it only "edits" may serve again. */
  does?: "edits" | "changes" | "deletes";
  /** Calls that may bring the record into the state that the request asks for. */
  prepares?: Step[];
  /** The request is left out once its tool's cases of this sort have left a few records behind. */
  sparing?: "valid" | "invalid";
  /** The record is looked at before the request. An "unread" one is new, and was never fetched. */
  watch?: "read" | "unread";
}

/** A tool does to a record of ours what it says. */
export interface RecordExpectation {
  kind: "record";
  subject: { kind: "tool"; name: string };
  test: "created" | "distinct" | "updated" | "deleted" | "unchanged";
  /** The plain name of the argument that an update changes. */
  field?: string;
}

/** Nothing that the run created is left. */
export interface CleanupExpectation {
  kind: "cleanup";
}

/** A value of a record that the run creates. */
export interface OwnKey {
  noun: string;
  /** The kind of key, or the plain name of a field. */
  key: string;
  type?: Key["type"];
  /** Tells apart the records of one kind in one call. */
  copy?: number;
  /**
   * "sent": what the create was sent. "seen": what a get shows now, such as a revision.
   * "mark": the marked word of what was sent, to search for.
   * "unguessable": the kind is a guess, so a key will only do if no other record can have it.
   */
  mode?: "sent" | "seen" | "mark" | "unguessable";
}

const OWN = "mcp2postman-own";

/** The text that stands for such a value in a planned call. Sent as it is, it names nothing. */
export function ownPlaceholder({ noun, key, type, copy, mode }: OwnKey): string {
  return [OWN, noun, key, type, copy || "", mode].join(":").replace(/:+$/, "");
}

/** What a text stands for, if it is such a placeholder. */
export function ownKeyIn(text: string): OwnKey | undefined {
  const [start, noun, key = "", type, copy, mode] = text.split(":");
  if (start !== OWN || noun === undefined) return undefined;
  return { noun, key, type: type || undefined, copy: Number(copy ?? 0), mode } as OwnKey;
}

/** Stands for the run's own eight characters. Four more follow, which tell marks apart. */
export const MARK_PLACEHOLDER = "x0x0x0x0";

/** Text that a create is sent to see whether it comes back intact. */
export const FOREIGN_TEXT = "Zoë 日本語";
