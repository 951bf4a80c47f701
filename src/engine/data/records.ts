/** Finds the records in a result, whatever its style. */
import { isLargeInteger } from "../../common/exact_json.ts";
import { asObject, asString, isObject, type Json, type JsonObject } from "../../common/json.ts";
import { decodedFragment } from "../../common/pointer.ts";
import { plainName, termsOf, WRAPPERS } from "../wording/keys.ts";
import { type DataRecord, MOST_RECORDS, scalarText } from "./record.ts";
import { recordsInText } from "./text_records.ts";
import { blocksOf, jsonOf, textsOf, valueOf } from "./value.ts";

const DEEPEST = 8;

type Place = Pick<DataRecord, "under" | "list" | "depth"> & { path: string; level: number };

/** The records of a result, in its own order, each before those inside it. */
export function recordsOf(result: JsonObject): DataRecord[] {
  const value = valueOf(result);
  const blocks = typeof value === "string" ? textsOf(result).map(jsonOf).filter(isComposite) : [];
  const links = blocksOf(result).flatMap(linkedRecord);
  // Beside blocks of JSON or links, the words are a caption.
  if (blocks.length > 0) return [...recordsIn(blocks.length > 1 ? blocks : blocks[0]!), ...links];
  return [...links, ...recordsIn(value)];
}

/** The records of a value that {@link valueOf} gave. */
export function recordsIn(value: Json): DataRecord[] {
  const found: DataRecord[] = [];
  collect(value, { under: "", depth: 0, path: "", level: 0 }, found);
  return found.slice(0, MOST_RECORDS);
}

function collect(value: Json | undefined, place: Place, found: DataRecord[]): void {
  const { path, level, ...where } = place;
  if (level > DEEPEST || found.length >= MOST_RECORDS) return;
  const inner = { ...place, level: level + 1 };
  if (Array.isArray(value)) {
    for (const item of value.slice(0, MOST_RECORDS)) {
      if (isComposite(item) && !Array.isArray(item)) collect(item, { ...inner, list: path }, found);
      else {
        // A row that is itself a list leads with its key.
        const key = Array.isArray(item) ? item[0] : item;
        if (scalarText(key) === undefined) continue;
        found.push({ ...where, list: path, fields: {}, guesses: { id: key, name: key } });
      }
    }
  } else if (typeof value === "string") {
    const json = jsonWithin(value);
    if (json !== undefined) collect(json, inner, found);
    else found.push(...recordsInText(value));
  } else if (isComposite(value)) collectObject(value as JsonObject, inner, found);
}

function collectObject(object: JsonObject, place: Place, found: DataRecord[]): void {
  const { path, level, ...where } = place;
  const members = Object.entries(object).slice(0, MOST_RECORDS);
  const record: DataRecord = { ...where, fields: fieldsOf(object) };
  const at = found.push(record);
  const isListed = place.list !== undefined;
  const depth = place.depth + Number(isListed);
  const isMap = !isListed && isMapByKey(members);
  for (const [name, member] of members) {
    if (!isComposite(member)) continue;
    const noun = termsOf(name).pop() ?? "";
    const first = found.length;
    if (isMap) {
      collect(member, { ...place, list: path }, found);
      if (found[first]) found[first].guesses = { id: name, name };
    } else if (isListed && isObject(member) && WRAPPERS.has(noun)) {
      record.fields = { ...fieldsOf(member), ...record.fields };
    } else {
      const under = WRAPPERS.has(noun) && !isListed ? place.under : noun;
      collect(member, { under, depth, path: `${path}/${name}`, level }, found);
    }
  }
  if (isListed || found.length > at || members.length > 3) return;
  // An SDK wraps a tool's text in an object, such as { result: "…" }.
  for (const [name, member] of members) {
    const wraps = members.length === 1 || /^(?:result|text|output)$/.test(name);
    if (wraps && typeof member === "string") collect(member, place, found);
  }
}

/** Whether an object holds records of one shape, each under its key. */
function isMapByKey(members: [string, Json | undefined][]): boolean {
  const shapes = new Set(members.map(([, it]) => Object.keys(asObject(it))[0]));
  return shapes.size === 1 && !shapes.has(undefined) &&
    members.every(([, it]) => isComposite(it)) && (members.length > 1 || /\d/.test(members[0]![0]));
}

function fieldsOf(object: JsonObject): JsonObject {
  // Of two members with one plain name, the first stands.
  const members = Object.entries(object).slice(0, MOST_RECORDS).reverse();
  return Object.fromEntries(members.map(([name, member]) => [plainName(name), member]));
}

/** The objects or lists in a text: all of it, what follows a caption, or one on each line. */
function jsonWithin(text: string): Json | undefined {
  const start = text.search(/(?<=^|: |\n)[[{]/);
  if (start < 0) return undefined;
  const end = Math.max(text.lastIndexOf("]"), text.lastIndexOf("}")) + 1;
  const part = text.slice(start, end);
  const json = jsonOf(part) ?? jsonOf(`[${part.replace(/}\s*\n{/g, "},{")}]`);
  // "[7] Title" is a line of a listing, and "Tags: []" one of a record.
  return isComposite(json) && part.includes('"') && 2 * part.length > text.length - 80
    ? json
    : undefined;
}

function linkedRecord(block: JsonObject): DataRecord[] {
  const uri = asString(block.type === "resource_link" ? block.uri : undefined);
  if (uri === undefined) return [];
  const id = decodedFragment(uri.split(/[?#]/)[0]!.split(/[/:]/).pop()!);
  return [{ fields: fieldsOf(block), guesses: { id }, under: "", list: "links", depth: 0 }];
}

function isComposite(value: Json | undefined): value is JsonObject | Json[] {
  return typeof value === "object" && value !== null && !isLargeInteger(value);
}
