/**
 * The keys of a record of ours. A key is given out only with proof that the record did not exist
 * before: it carries a mark, or a listing lacked it. An answer also names owners and parents, and
 * may be about an older record.
 */
import type { Json } from "../../common/json.ts";
import type { Task } from "../conversation/task.ts";
import { type FoundKey, keyOf } from "../data/keys.ts";
import type { DataRecord } from "../data/record.ts";
import { recordsOf } from "../data/records.ts";
import { textsOf } from "../data/value.ts";
import type { Key } from "../model/recipe.ts";
import type { OwnKey, Step } from "../model/records.ts";
import type { RunState } from "../run/run_state.ts";
import { IDS } from "../wording/keys.ts";
import { idAfterNoun } from "../wording/records.ts";
import {
  Ledger,
  type OwnRecord,
  type Reply,
  scopeKey,
  type Sighting,
  type View,
} from "./ledger.ts";
import { stemOf } from "./marks.ts";
import { carries, folded, marksIn } from "./texts.ts";
import { listed, sighting } from "./sighting.ts";
import { patiently, scoped, send, withKeys } from "./steps.ts";

const MOST_CANDIDATES = 3;
const SHORTEST_UNGUESSABLE = 20;

/** Calls a step for a record. Its placeholders stand for the record, or for one of its parents. */
export function* sendFor(record: OwnRecord, step: Step, run: RunState): Task<Reply> {
  const args = yield* withKeys(
    scoped(step, record.args),
    function* (wanted): Task<Json | undefined> {
      const isItself = wanted.noun === record.kind.noun && !wanted.copy;
      const owner = isItself ? record : record.parents.get(scopeKey(wanted.noun, wanted.copy));
      return owner && (yield* keyFor(owner, wanted, run));
    },
  );
  return yield* send(step, args, run);
}

/** What one of the reading tools shows of a record, if the server has that tool. */
export function* look(
  record: OwnRecord,
  how: "get" | "list" | "search",
  run: RunState,
): Task<Sighting | undefined> {
  const step = record.kind[how] ?? (how === "list" ? record.kind.search : undefined);
  if (!step) return undefined;
  const seen = sighting(yield* sendFor(record, step, run), record.marks, step, how === "get");
  if (how === "get") return seen;
  // A search may not look at the text that holds the mark.
  if (step !== record.kind.list) return { ...seen, sure: seen.sure && how === "search" };
  const all = listed(seen);
  const found = all.shows || all.sure ? undefined : yield* look(record, "search", run);
  return found?.shows ? found : all;
}

/** Like a look at the listing, but it waits for one that lags. */
export function* listedSoon(
  record: OwnRecord,
  run: RunState,
  willDo = (seen?: Sighting): boolean => !seen?.sure || seen.shows,
): Task<Sighting | undefined> {
  const { waitedInVain } = run.store(Ledger);
  const { noun } = record.kind;
  const seen = yield* patiently(
    () => look(record, "list", run),
    (it) => !it || waitedInVain.has(noun) || willDo(it),
  );
  if (!willDo(seen)) waitedInVain.add(noun);
  return seen;
}

/** What the reading tools show of a record. */
export function* view(record: OwnRecord, run: RunState): Task<View> {
  return { get: yield* look(record, "get", run), list: yield* look(record, "list", run) };
}

/** The value that a placeholder stands for, unless it cannot be proved to be of this record. */
export function* keyFor(record: OwnRecord, wanted: OwnKey, run: RunState): Task<Json | undefined> {
  const { key, mode, type } = wanted;
  if (mode === "sent") return record.sent.get(key);
  if (mode === "mark") {
    return String(record.names.at(-1)).match(`[a-z\\d]*${stemOf(run)}\\w{4}`)?.[0];
  }
  const noun = headOf(record);
  if (mode === "seen") {
    const got = yield* look(record, "get", run);
    const seen = got?.shows ? got : yield* prove(record, run);
    return seen?.fields[key] ?? (type === "integer" ? 1 : "1");
  }
  const chosen = [record.sent.get(noun + key), record.sent.get(key)]
    .find((value) => typeof value === "string" && marksIn(value, record.marks).length > 0);
  if (chosen && !type) return chosen;

  const proved = yield* prove(record, run);
  const found = proved && keyOf(proved, { noun, key: key || "id", type });
  const isId = IDS.has(key) || type !== undefined;
  const label = isId || record.marks.length === 0 || record.lost ? undefined : record.names[0];
  const value = found && standsFor(found, wanted, record) ? found.value : label;
  const text = folded(value);
  const isUnguessable = /(?=\d*[a-f])(?=[a-f]*\d)[\da-f]{8}/.test(text) && !/0{4}/.test(text) ||
    text.length >= SHORTEST_UNGUESSABLE && /\d/.test(text) ||
    text.includes(stemOf(run));
  return mode === "unguessable" && !isUnguessable ? undefined : value;
}

/** Whether the key that a record of ours holds is of the sort that an argument takes. */
function standsFor(
  { field, text }: FoundKey,
  { key, type }: OwnKey,
  { kind, marks }: OwnRecord,
): boolean {
  const isMarked = marksIn(text, marks).length > 0;
  // The id of our issue may be the number of another.
  if (/^(?:number|iid)$/.test(key) && !field?.endsWith(key)) {
    return JSON.stringify(kind.get?.args ?? "").includes(`:${key}`);
  }
  if (IDS.has(key) || type) return true;
  // A name that was only guessed from its place in a line may be cut short.
  if (isMarked || marks.length === 0) return field !== undefined;
  return key === "" && (field === undefined || /(?:id|key|number)$/.test(field));
}

/** What holds the keys of a record, if it is ours. `unread` spares it from being fetched. */
export function* prove(record: OwnRecord, run: RunState, unread = false): Task<DataRecord | null> {
  if (record.proved === undefined) {
    // The calls that gather the proof must not ask for it. If they are cut off, it is still open.
    const proved = yield* findProof({ ...record, proved: null }, record, run, unread);
    record.older ||= proved !== null && wasListedBefore(record, proved, run);
    record.proved = record.older ? null : proved;
  }
  return record.proved;
}

function* findProof(
  unproved: OwnRecord,
  record: OwnRecord,
  run: RunState,
  unread: boolean,
): Task<DataRecord | null> {
  const id = idOf(record);
  const candidates = candidatesOf(record);
  const [best] = candidates;
  record.older = best !== undefined && keyOf(best, id)!.field !== undefined &&
    wasListedBefore(record, best, run) && carries(best, record.marks);
  if (record.marks.length === 0) return yield* newlyListed(unproved, record, best, run);

  const seenFirst = unread ? (yield* listedSoon(unproved, run))?.ours : undefined;
  if (seenFirst && keyOf(seenFirst, id)?.field) return seenFirst;
  // A listing in plain lines does not say which word is the key, but it may agree with the answer.
  if (seenFirst && best && holds([seenFirst], keyOf(best, id)!.text, record)) return best;

  let got: Sighting | undefined;
  for (const candidate of record.kind.get ? candidates : []) {
    const seen = (yield* look({ ...record, proved: candidate }, "get", run))!;
    got ??= seen;
    if (!seen.shows) continue;
    const { text } = keyOf(candidate, id)!;
    // A get that answers with the wrong record would confirm any key.
    const isAbout = hasWord(folded(seen.args), text) &&
      (candidate === best || hasWord(seen.text, text));
    if (isAbout) return candidate;
    if (seen.ours && keyOf(seen.ours, id)?.field) return seen.ours;
  }

  // Where the get shows another's record under the key, the answer only echoed our text.
  const key = best && keyOf(best, id)!;
  const isEcho = got?.result !== undefined && got.sure && !got.shows &&
    hasWord(got.text, key!.text);
  // In { code: 200, message }, the code is that of the call.
  const isPlain = key !== undefined && /(?:id|key|number|slug|name|title)$/.test(key.field ?? "") &&
    carries(best!, record.marks) && !isEcho &&
    ![...record.sent.values()].some((sent) => folded(sent) === folded(key.text));
  const list = yield* listedSoon(
    unproved,
    run,
    (seen) =>
      !seen?.result || seen.shows || !record.creation?.result || !seen.sure ||
      isPlain && !got?.refusal,
  );
  if (list?.ours && keyOf(list.ours, id)?.field) return list.ours;
  const isMissing = list?.sure === true && !list.shows &&
    !holds(list.records, key?.text ?? "", record);
  if (isPlain && isMissing && got?.refusal !== undefined) record.lost = got;
  if (isPlain && !isMissing) return best!;
  record.older ||= isEcho && wasListedBefore(record, best!, run);
  // A word that only looks like an id may be a priority, or the id of a parent.
  const guess = list?.ours && keyOf(list.ours, id)?.text;
  if (!guess || marksIn(guess, record.marks).length > 0) return list?.ours ?? null;
  const isShared = list!.records.some((it) => it !== list!.ours && holds([it], guess, record));
  const leads = folded(list!.ours!.text ?? guess).replace(/^\W+/, "").startsWith(folded(guess));
  return !isShared && (leads || guess === key?.text) ? list!.ours! : null;
}

/** A record without a mark is ours if the listing lacked its key before, and has it now. */
function* newlyListed(
  unproved: OwnRecord,
  record: OwnRecord,
  best: DataRecord | undefined,
  run: RunState,
): Task<DataRecord | null> {
  if (!best || !run.store(Ledger).listedBefore.get(record.kind.noun)) return null;
  if (wasListedBefore(record, best, run)) return best;
  const key = keyOf(best, idOf(record))!.text;
  const hasKey = (seen?: Sighting): boolean => holds(seen?.records ?? [], key, record);
  const list = yield* listedSoon(unproved, run, hasKey);
  return hasKey(list) ? best : null;
}

/** The parts of a create's answer that may hold its key, the likeliest first. */
export function candidatesOf(record: OwnRecord): DataRecord[] {
  const result = record.creation?.result;
  if (!result) return [];
  const id = idOf(record);
  const text = textsOf(result).join("\n");
  const named = idAfterNoun(text, id.noun);
  const records = recordsOf(result);
  if (named) records.unshift({ fields: { id: named.id }, text: named.line, under: "", depth: 0 });
  const rank = (it: DataRecord): number =>
    4 * Number(!keyOf(it, id)!.field?.match(/id$|key$|number$/)) +
    2 * Number(!carries(it, record.marks)) + Number(it.under !== id.noun);
  const keys = new Set<string>();
  return records.filter((it) => keyOf(it, id)).sort((one, other) => rank(one) - rank(other))
    .filter((it) => !keys.has(keyOf(it, id)!.text) && keys.add(keyOf(it, id)!.text))
    .slice(0, MOST_CANDIDATES);
}

function wasListedBefore(record: OwnRecord, part: DataRecord, run: RunState): boolean {
  const before = run.store(Ledger).listedBefore.get(record.kind.noun) ?? [];
  const key = keyOf(part, idOf(record))?.text;
  return key !== undefined && holds(before, key, record);
}

function holds(records: DataRecord[], key: string, record: OwnRecord): boolean {
  return records.some((it) => it.depth === 0 && keyOf(it, idOf(record))?.text === key);
}

function hasWord(text: string, word: string): boolean {
  const literal = folded(word).replace(/\W/g, (it) => it < "\x7f" ? `\\${it}` : it);
  return new RegExp(`(?<![a-z\\d])${literal}(?![a-z\\d])`).test(text);
}

function headOf({ kind }: OwnRecord): string {
  return kind.noun.split(" ").pop()!;
}

/** The key by which a record is told from others. */
export function idOf(record: OwnRecord): Key {
  return { noun: headOf(record), key: "id" };
}
