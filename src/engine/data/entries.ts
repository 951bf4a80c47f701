/** What a listing holds: its entries, and the cursor of its next page. */
import { canonical } from "../../common/json.ts";
import { mainList } from "./keys.ts";
import type { Reading } from "./reading.ts";
import { type DataRecord, fieldText, scalarText } from "./record.ts";

const CURSOR =
  /\b((?:next|end)[ _-]?(?:page[ _-]?)?(?:cursor|token)|(?:continuation|page)[ _-]?token|cursor)[*"'`]*\s?[:=][\s*"'`]{0,5}([\w+/=:.%~-]*[\w+/=])/gi;
const NOTHING_FOUND = /^\W*(?:no|0) .{0,80}\b(?:found|match|results?\b)/im;
const NO_MORE = /\bhas[ _]?(?:more|next(?:[ _]?page)?)\W{1,5}false/i;

/** The entries of a listing. In text, lines that do not look like the others are left out. */
export function entriesOf({ records, text }: Reading): DataRecord[] {
  const list = mainList(records);
  if (list[0]?.text === undefined) return list;
  // What follows such words is advice.
  if (NOTHING_FOUND.test(text) && !list.some(idOf)) return [];
  const looks: ((record: DataRecord) => unknown)[] = [
    idOf,
    ({ guesses }) => guesses?.id,
    ({ text }) => /^\s*[-*+•] /.test(text!),
    ({ guesses, fields }) => guesses ?? fields.name ?? fields.title,
  ];
  return looks.map((look) => list.filter(look)).find((entries) => entries.length > 0) ?? [];
}

/** The id that a record is labelled with. */
export function idOf(record: DataRecord): string | undefined {
  return fieldText(record, "id") ?? fieldText(record, "uuid");
}

/** What tells the entries of a listing apart, on whichever page and in whichever place they are. */
export function identitiesIn(reading: Reading): string[] {
  return entriesOf(reading).map((record) =>
    idOf(record) ?? record.text?.replace(/^\s*\d+[.)] |\n.*(?:cursor|token|page|total).*/gi, "") ??
      canonical([record.fields, record.guesses?.id ?? null])
  );
}

/** Whether two answers list the same entries, in any order. */
export function listTheSame(one: Reading, other: Reading): boolean {
  return canonical(identitiesIn(one).sort()) === canonical(identitiesIn(other).sort());
}

/** The cursor that a page gives for the next one. */
export function cursorIn({ records, text, args }: Reading): string | undefined {
  if (NO_MORE.test(text)) return undefined;
  const sent = Object.values(args).filter((it) => typeof it === "string");
  const inFields = records.filter((it) => it.list === undefined && it.depth === 0)
    .flatMap(({ fields }) => Object.entries(fields))
    .filter(([name]) =>
      /^(?:next|end)?(?:page)?cursor$|^(?:next|page|continuation)+token$/.test(name)
    )
    .map(([name, value]) => [name, scalarText(value) ?? ""]);
  const isText = records.some((it) => it.text !== undefined);
  const found = isText
    ? [...inFields, ...[...text.matchAll(CURSOR)].map((it) => it.slice(1))]
    : inFields;
  // Beside a next cursor, even an empty one, a plain "cursor" is that of this page.
  const next = found.filter(([name]) => /^(?:next|end)/i.test(name!));
  return (next.length > 0 ? next : found.filter(([, cursor]) => !sent.includes(cursor!)))
    .map(([, cursor]) => cursor!)
    .find((cursor) => !/^(?:null|none|undefined|0?)$|:\/\/|\{\{/i.test(cursor));
}
