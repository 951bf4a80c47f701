/** Finds records in text: tables, lists, labelled lines and plain lines. */
import { setOwn } from "../../common/json.ts";
import { IDS, NAMES, plainName, termsOf } from "../wording/keys.ts";
import { type DataRecord, MOST_RECORDS } from "./record.ts";

const LONGEST_LINE = 500;
const MOST_LINES = 10 * MOST_RECORDS;

const BULLET = /^(?:[-*+•]|(\d+)[.)]|#{1,6}) +/;
const RULE = /^[-=|+:_*~`\s─-╿]*$/;
const PICTURES = /^[\p{So}\p{Sk}\p{Cf}\p{Mn}\s]+/u;
const LABELLED = /^([a-z_][a-z_-]*(?: [a-z_]+){0,2})(?:: +| ?= ?)(\S.*)$/i;
const PAIR = /(?:^|[([{,;|] ?|[-–—] | (?=\w+=| ?id\b))["']?([a-z_]+(?: id)?)["']?(?:: ?|=)/gi;
const UUID = /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/i;
const ONE_LINE = /^([\w ()]+: )?((?:[\w./-]+, ?)+[\w./-]+)$/;
/** Lines that tell about a listing, and are no part of it. */
const CAPTION =
  /^\(?(?:no\b|none\b|nothing\b|empty\b|found \d|showing \d|total\b|page \d|\d+ \w+(?: found| total|\.?$)|.* (?:not found|is empty))/i;

/** The records of a text, in order. */
export function recordsInText(text: string): DataRecord[] {
  const lines = unfolded(text).split(/\r?\n/, MOST_LINES).map((line) =>
    line.slice(0, LONGEST_LINE)
  );
  const found: DataRecord[] = [];
  let under = "";
  let open: DataRecord | undefined;
  let columns: string[] | undefined;
  const add = (line: string, guesses?: DataRecord["guesses"]): DataRecord =>
    found[found.push({ fields: {}, guesses, under, list: "text", depth: 0, text: line }) - 1]!;

  lines.forEach((raw, index) => {
    const cells = cellsOf(raw);
    if (RULE.test(raw)) {
      if (raw.trim() === "") columns = undefined;
      // A blank line ends a record, but not one that has only its title yet, or a heading.
      if (raw.trim() === "" && /^[^#][^]*\n/.test(open?.text ?? "")) open = undefined;
    } else if (columns && cells.length === columns.length) {
      const { fields } = add(raw, { id: idIn(cells[0]!), name: cells[0] });
      columns.forEach((name, at) => setOwn(fields, name, cells[at]));
    } else if (isHeader(cells, lines[index + 1])) {
      columns = cells.map((cell) => cell === "#" ? "number" : plainName(cell));
      open = undefined;
    } else {
      const [bullet = "", ordinal] = BULLET.exec(raw.trim()) ?? [];
      const marked = raw.trim().slice(bullet.length).replace(PICTURES, "");
      const line = unmarked(marked);
      const label = LABELLED.exec(line)?.[1];
      if (line.endsWith(":") || CAPTION.test(line)) {
        if (line.endsWith(":")) under = termsOf(line.replace(/\(.*/, "")).pop() ?? "";
        open = undefined;
      } else if (label === undefined || ordinal) {
        open = add(raw, guessesIn(marked, ordinal));
        readPairs(line, open);
      } else {
        const name = plainName(label);
        // "- groceries: milk" is an entry, and "- Status: open" a field of the one above.
        const isEntry = /^[-*+•]/.test(raw) && !isKey(name) &&
          (!open || /^[-*+•]/.test(open.text!) && open.guesses !== undefined);
        if (isEntry) open = add(raw, { name: label });
        else if (!open || Object.hasOwn(open.fields, name)) open = add(raw);
        else open.text += `\n${raw}`;
        readPairs(line, open, label);
      }
    }
  });
  return found.slice(0, MOST_RECORDS);
}

/** Gives a line to each entry of a list in one line: "Tables: users, orders", or a Python list. */
function unfolded(text: string): string {
  if (/^\[(?:\{'|\w+\()/.test(text)) {
    // The first key tells the start of an entry from that of an object inside one.
    const start = text.slice(1, LONGEST_LINE).split(/[:=]/)[0]!;
    return text.slice(1, -1).replaceAll(`, ${start}`, () => `\n${start}`);
  }
  const [, caption = "", names] = ONE_LINE.exec(text.trim().slice(0, 10 * LONGEST_LINE)) ?? [];
  return names ? [caption.trim(), ...names.split(",")].join("\n") : text;
}

function isKey(name: string): boolean {
  return IDS.has(name) || NAMES.has(name) || name.endsWith("id");
}

function unmarked(text: string): string {
  return text.replace(/\*\*|`/g, "").replace(/\[([^[\]]+)\]\([^()]*\)/g, "$1").trim();
}

function cellsOf(line: string): string[] {
  const inner = line.trim().replace(/^[|│]|[|│]$/g, "");
  const separator = [/(?<!\\)[|│]/, /\t/, / {2,}/, /,(?! )/].find((it) => it.test(inner));
  return (separator ? inner.split(separator) : [inner]).map(unmarked);
}

/** A row of labels, over a rule or with the name of a key among them. */
function isHeader(cells: string[], next = ""): boolean {
  return cells.length > 1 && cells.every((cell) => /^[^\d:]{0,40}$/.test(cell)) &&
    (RULE.test(next) && next.includes("--") || cells.some((cell) => isKey(plainName(cell))));
}

/** Takes the `label: value` and `label=value` parts of a line as fields. */
function readPairs(line: string, { fields }: DataRecord, firstLabel?: string): void {
  const parts = (firstLabel ? LABELLED.exec(line)![2]! : line).split(PAIR);
  const pairs = firstLabel ? [firstLabel, ...parts] : parts.slice(1);
  // In "Title: Note: milk" and "Link: https://…", what follows the label is all its value.
  if (firstLabel && parts[0] === "") pairs.splice(1, 3, `${pairs[2]}:${pairs[3]}`);
  for (let at = 0; at < pairs.length; at += 2) {
    const name = plainName(pairs[at]!);
    let value = pairs[at + 1]!.trim().replace(/[,;|]$/, "");
    if (!/[([{]/.test(value)) value = value.replace(/[)\]}].*/, "");
    value = /^(["'])(.*?)\1/.exec(value)?.[2] ?? value.trim();
    if (name.endsWith("id")) value = value.replace(/^#|\s.*|[.,]$/g, "");
    if (!Object.hasOwn(fields, name)) setOwn(fields, name, value);
  }
  const tag = /^\[([a-z][a-z _-]*)\]/i.exec(line)?.[1];
  if (tag) fields.type ??= tag;
}

function guessesIn(marked: string, ordinal?: string): DataRecord["guesses"] {
  const line = unmarked(marked).replace(/^\[[a-z _-]*\] +/i, "");
  const id = idIn(line);
  const setOff = /\*\*(.+?)\*\*|`(.+?)`|^"(.+?)"/.exec(marked)?.slice(1).find(Boolean);
  const [first, second] = (setOff ?? line).split(/ [-–—|] |: |\t| {2}| [([]|(?<=^\[\S+\]) /);
  const leadsWithId = id !== undefined && first!.replace(/^[[(#]+|[\])]$/g, "") === id;
  return { id: id ?? ordinal, name: leadsWithId && second ? second : first };
}

/** The word of a line that looks most like an id. */
function idIn(line: string): string | undefined {
  return UUID.exec(line)?.[0] ??
    /^[[(#]*((?!\d{4}-\d\d-)[\w.-]*\d[\w-]*)(?:[\]):\s]|$)/.exec(line)?.[1] ??
    /(?:#|\bid )([\w-]*\d[\w-]*)/i.exec(line)?.[1] ??
    /[[(]([\w-]*\d[\w-]*)[\])]/.exec(line)?.[1] ??
    /\b[a-z]+[-_]?\d[\w-]*/i.exec(line)?.[0];
}
