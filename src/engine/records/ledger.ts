/** What a run has created, and what became of it. It lives in memory only. */
import type { Json, JsonObject } from "../../common/json.ts";
import type { DataRecord } from "../data/record.ts";
import type { RecordKind, RecordsSource } from "../model/records.ts";

/** The records that a call is about, by their noun and copy. */
export type Scope = Map<string, OwnRecord>;

/** A record that the run asked for. It is noted before the create leaves, whatever comes of that. */
export interface OwnRecord {
  kind: RecordKind;
  /** The records that its create was given. */
  parents: Scope;
  /** The create's arguments, and each single value in them by its plain name. */
  args: JsonObject;
  sent: Map<string, Json>;
  /** The texts that only this record can hold. */
  marks: string[];
  /** Its label, and then each name that it was given later. */
  names: string[];
  /** The tool and the sort of case that it was made for. */
  madeFor: string;
  /** The create, and its answer. Absent while none has come. */
  creation?: Reply;
  /** What holds its keys, once it is proved to be ours. Null when that failed. */
  proved?: DataRecord | null;
  /** The create answered with a record that was there before. */
  older?: boolean;
  /** The refusal of its get, when the create succeeded and the listing lacks it too. */
  lost?: Sighting;
  /** What an accepted call has done to it. */
  used?: RecordsSource["does"];
  /** A "spare" serves later cases, since it cannot be removed for good. */
  state: "open" | "spare" | "gone" | "archived" | "left";
  whyLeft?: string;
}

/** A call of a tool, and what came of it. It has neither result nor refusal when it was not answered. */
export interface Reply {
  tool: string;
  /** Absent when it was not sent. */
  args?: JsonObject;
  result?: JsonObject;
  refusal?: string;
}

/** What a reading call shows of a record. */
export interface Sighting extends Reply {
  /** All of the answer, folded for comparing. */
  text: string;
  records: DataRecord[];
  /** Whether the answer holds the record, and the part of it that does. */
  shows: boolean;
  ours?: DataRecord;
  /** The fields of the record, by plain name. */
  fields: JsonObject;
  /** The tool is known to be about such records, and its answer is not one page of many. */
  sure: boolean;
}

/** What the reading tools show of a record at one time. */
export interface View {
  get?: Sighting;
  list?: Sighting;
}

/** The records of the request that is under way. */
export interface Use {
  source: RecordsSource;
  scope: Scope;
  /** The record that it acts on. */
  subject?: OwnRecord;
  /** Those that it creates itself. */
  creating: OwnRecord[];
  /** The marks in its own arguments. */
  marks: string[];
  before?: View;
}

/** Cases that may write run one at a time, so one use is all that there is. */
export class Ledger {
  /** In the order of their creation, so parents come first. */
  readonly records: OwnRecord[] = [];
  /** Those of them that are open or spare. */
  readonly alive = new Set<OwnRecord>();
  /** By noun: what was listed before the run created any. */
  readonly listedBefore = new Map<string, DataRecord[] | undefined>();
  /** By noun: whether the first removal was seen to work. */
  readonly removalWorks = new Map<string, boolean>();
  /** By tool and sort of case: how many records stay, an archived one counting for less. */
  readonly litter = new Map<string, number>();
  /** The nouns whose listing was waited for in vain. Once is enough. */
  readonly waitedInVain = new Set<string>();
  /** By noun: how many in a row were created, and were of no use. */
  readonly misses = new Map<string, number>();
  use: Use | undefined;
  markCount = 0;
}

/** The name of a record in a scope. */
export function scopeKey(noun: string, copy = 0): string {
  return `${noun}#${copy}`;
}
