/** Picks the keys of one kind of record out of what a source answered. */
import { exactNumber } from "../../common/exact_json.ts";
import { asObject, getOwn, type Json } from "../../common/json.ts";
import type { Fit, Key } from "../model/recipe.ts";
import { IDS, NAMES } from "../wording/keys.ts";
import { mayPassOn } from "./passable.ts";
import { type DataRecord, fieldText, scalarText } from "./record.ts";

/** A key as one record has it. */
export interface FoundKey {
  /** Of the type that the argument takes. */
  value: Json;
  text: string;
  /** The plain name of the field, unless the key was told by its place or look. */
  field?: string;
  record: DataRecord;
  /** The server itself says that this is such a key, of a record that is there. */
  sure: boolean;
}

/** The keys that may be passed on, best first, each once. */
export function keysIn(records: DataRecord[], wanted: Key, fit: Fit): FoundKey[] {
  const own = new Set(recordsOfKind(records, wanted, fit));
  const keys = records.flatMap((record) => {
    const keys = own.has(record) ? keysOf(record, wanted) : [referenceIn(record, wanted)];
    const isListed = own.has(record) && (fit === "such" || isUnder(record, wanted.noun));
    const isLive = !isPutAway(record);
    return keys.filter((found) => found !== undefined).map((found) => ({
      ...found,
      sure: found.sure && isListed && isLive,
      rank: Number(!own.has(record)) + Number(!found.field) + 4 * Number(!isLive),
    }));
  }).sort((one, other) => one.rank - other.rank);
  const seen = new Set<string>();
  return keys.filter(({ text }) => !seen.has(text) && seen.add(text));
}

/** The records that stand under the noun, else the main ones of a source that fits. */
export function recordsOfKind(records: DataRecord[], { noun }: Key, fit: Fit): DataRecord[] {
  const named = records.filter((it) => it.text === undefined && isUnder(it, noun));
  if (fit === "may" || named.some(({ list }) => list !== undefined)) return named;
  const list = mainList(records);
  // Beside entries with an id, a line without one is a heading.
  const labelled = list.filter((it) =>
    it.text !== undefined && (it.fields.id ?? it.fields[`${noun}id`])
  );
  const main = labelled.length > 0 ? labelled : list;
  return main.length > 0 ? main : records.filter(({ depth }) => depth === 0);
}

/** The entries of the longest of the outermost lists. Objects count before plain values. */
export function mainList(records: DataRecord[]): DataRecord[] {
  const lists = new Map<string, DataRecord[]>();
  for (const record of records) {
    if (record.list === undefined || record.depth > 0) continue;
    lists.get(record.list)?.push(record) ?? lists.set(record.list, [record]);
  }
  const weight = (list: DataRecord[]): number =>
    list.length * (list[0]!.text === undefined && !list[0]!.guesses ? 1_000 : 1);
  return [...lists.values()].sort((one, other) => weight(other) - weight(one))[0] ?? [];
}

/** An argument that is only named for its noun may take the id or the name. */
function keysOf(record: DataRecord, wanted: Key): (FoundKey | undefined)[] {
  if (wanted.key !== "") return [keyOf(record, wanted)];
  const [id, name] = [keyOf(record, { ...wanted, key: "id" }), keyOf(record, wanted)];
  const isOrdinal = record.text?.trimStart().startsWith(`${id?.text}. `);
  return (isOrdinal ? [name] : [id, name]).map((it) => it && { ...it, sure: false });
}

/** The key of a record that is of the wanted kind. */
export function keyOf(record: DataRecord, wanted: Key): FoundKey | undefined {
  const { noun, key } = wanted;
  const isId = IDS.has(key) || wanted.type !== undefined;
  const labelled = (names: string[]): FoundKey | undefined =>
    firstOf(record, wanted, names.flatMap((name) => [noun + name, name]));
  const exact = key === "" ? undefined : labelled([key]);
  if (exact) return { ...exact, sure: true };
  const guessed = (which: "id" | "name"): FoundKey | undefined =>
    asKey(record, wanted, scalarText(record.guesses?.[which]));
  if (isId) return labelled([...IDS]) ?? guessed("id") ?? labelled([...NAMES]) ?? guessed("name");
  return labelled(key === "path" ? ["", "name", "filename"] : ["", ...NAMES]) ?? guessed("name") ??
    (key === "path" ? undefined : labelled([...IDS]));
}

/** The key by which a record of another kind points at one of the wanted kind: `project_id`. */
export function referenceIn(record: DataRecord, wanted: Key): FoundKey | undefined {
  const { noun, key } = wanted;
  if (noun === "") return undefined;
  const inner = asObject(getOwn(record.fields, noun));
  return firstOf(record, wanted, [noun + key]) ??
    firstOf({ ...record, fields: inner }, wanted, key === "" ? [...NAMES, "id"] : [key]);
}

function isUnder({ under }: DataRecord, noun: string): boolean {
  return under === noun && noun !== "";
}

function firstOf(record: DataRecord, wanted: Key, fields: string[]): FoundKey | undefined {
  for (const field of fields) {
    const found = asKey(record, wanted, fieldText(record, field), field);
    if (found) return found;
  }
  return undefined;
}

function asKey(
  record: DataRecord,
  { type }: Key,
  text: string | undefined,
  field?: string,
): FoundKey | undefined {
  if (text === undefined || !mayPassOn(text, /(?:id|sha|hash)$/.test(field ?? ""))) return;
  if (type === "integer" && !/^(?:0|[1-9]\d*)$/.test(text)) return;
  if (type === "uuid" && !/^[\da-f-]{32,36}$/i.test(text)) return;
  return { value: type === "integer" ? exactNumber(text) : text, text, field, record, sure: false };
}

/** Whether a record says that it was deleted or archived, which a listing may still show. */
export function isPutAway({ fields }: DataRecord): boolean {
  return Object.entries(fields).some(([name, value]) =>
    /^(?:status|state)$/.test(name)
      ? /^(?:deleted|archived|trashed)$/i.test(scalarText(value) ?? "")
      : /^(?:is)?(?:deleted|archived|trashed)(?:at)?$/.test(name) && Boolean(value) &&
        !/^(?:false|no|none|null)$/i.test(scalarText(value) ?? "")
  );
}
