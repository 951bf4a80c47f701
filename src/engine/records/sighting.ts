/** Reads what an answer shows of a record of ours. */
import { isPutAway, mainList } from "../data/keys.ts";
import type { DataRecord } from "../data/record.ts";
import { recordsOf } from "../data/records.ts";
import { valueOf } from "../data/value.ts";
import type { Step } from "../model/records.ts";
import { repeatsQuery, saysGone, saysMorePages } from "../wording/records.ts";
import type { Reply, Sighting, View } from "./ledger.ts";
import { carries, folded, marksIn } from "./texts.ts";

/** A listing of this many may be a page, although it does not say so. */
const SMALLEST_PAGE = 10;
const LONGEST_DENIAL = 200;

/** What a reply shows of the record with these marks. `isAlone`: it is about no other. */
export function sighting(
  reply: Reply,
  marks: string[],
  { loose }: Pick<Step, "loose">,
  isAlone: boolean,
): Sighting {
  const records = reply.result ? recordsOf(reply.result) : [];
  const text = reply.result ? folded(valueOf(reply.result)) : "";
  // An answer may repeat a mark that it was sent, only to say that it found nothing.
  const isEchoed = marksIn(reply.args, marks).length > 0;
  const holders = records.filter((it) => carries(it, marks) && !(isEchoed && isCaption(it, marks)));
  const ours = holders.find(({ list }) => list !== undefined) ?? holders[0];
  const denies = text.length < LONGEST_DENIAL && saysGone(text) || !isAlone && !ours;
  const shows = !(isEchoed && denies) && marksIn(text, marks).length > 0;
  // In text, a record's title and its fields may be read as several records.
  const parts = isAlone && ours?.text !== undefined ? [...records].reverse() : [ours];
  const fields = shows ? Object.assign({}, ...parts.map((it) => it?.fields)) : {};
  return { ...reply, text, records, shows, ours: shows ? ours : undefined, fields, sure: !loose };
}

/** Whether a part of an answer holds a mark only as the query that it repeats. */
function isCaption({ text, fields }: DataRecord, marks: string[]): boolean {
  const holding = Object.keys(fields).filter((name) =>
    typeof fields[name] === "string" && marksIn(fields[name], marks).length > 0
  );
  const line = text?.split("\n").find((it) => marksIn(it, marks).length > 0);
  return (line === undefined
    ? holding.length > 0 && holding.every(repeatsQuery)
    : repeatsQuery(line));
}

/** Like {@link sighting}, for a listing, whose silence proves nothing when it is one page of many. */
export function listed(seen: Sighting): Sighting {
  const isPage = mainList(seen.records).length >= SMALLEST_PAGE || saysMorePages(seen.text);
  return { ...seen, sure: seen.sure && seen.result !== undefined && !isPage };
}

/** Whether a sighting shows the record, and not as deleted or archived. */
export function showsLive(seen: Sighting | undefined): boolean {
  return seen?.shows === true && !isPutAway({ fields: seen.fields, under: "", depth: 0 });
}

/** Whether a record is still there. A soft delete may leave it to be fetched, but not listed. */
export function isThere({ get, list }: View): boolean {
  if (get?.shows) return showsLive(get) && (showsLive(list) || !list?.sure);
  return showsLive(list);
}
