import type { Json } from "../../common/json.ts";
import { brief } from "../../common/text.ts";
import { alternativesOf, typesOf } from "../read/alternatives.ts";
import { itemsFor, type Supply } from "../sample/containers.ts";
import { textHint } from "../../engine/wording/text_hints.ts";
import { harmlessSwitch } from "../../engine/wording/switches.ts";
import { numberHint } from "../../engine/wording/number_hints.ts";
import { isRounded, isTypeRange, isWhole, numbersNear, rangeOf, tidy } from "../sample/numbers.ts";
import type { Place, Probe } from "./places.ts";
import { arrayOf, literal, partsOf } from "../sample/sample.ts";
import { isSpelledAsText } from "../sample/scalars.ts";
import type { Schema } from "../read/schema.ts";
import { stringsOfLength } from "../sample/strings.ts";

const LARGEST_WHOLE_ENUM = 12;
const KEPT_AT_EACH_END = 3;
const LONGEST_TEXT = 1_000;
const MOST_ITEMS = 25;

// Two, three and four bytes in UTF-8; the last is two units in UTF-16.
const NON_ASCII = "é日本😀 Zoë";

/** The bounds of a number: the side that each closes, and whether it is itself allowed. */
export const NUMERIC_BOUNDS = [
  { keyword: "minimum", inward: 1, inclusive: true },
  { keyword: "exclusiveMinimum", inward: 1, inclusive: false },
  { keyword: "maximum", inward: -1, inclusive: true },
  { keyword: "exclusiveMaximum", inward: -1, inclusive: false },
] as const;

/** Valid values at the edges of one place. With `isGiven`, none of them is made-up text. */
export function* edgesAt(place: Place, supply: Supply, isGiven: boolean): Generator<Probe> {
  const { flat, flats, sample, shown } = place;
  if (flat.enum) return yield* memberEdges(place, flat.enum);
  if (flats.length > 1 || sample.value === null) {
    yield { label: `'${shown}' as ${branchName(flat, flats)}`, samples: [sample] };
  }
  if (typeof sample.value === "number") yield* numberEdges(place);
  else if (Array.isArray(sample.value)) yield* arrayEdges(place, supply, isGiven);
  else if (typeof sample.value === "string" && !isGiven) yield* textEdges(place);
}

function* memberEdges({ shown, name, flat }: Place, members: Json[]): Generator<Probe> {
  const isCut = members.length > LARGEST_WHOLE_ENUM;
  const kept = isCut
    ? [...members.slice(0, KEPT_AT_EACH_END), ...members.slice(-KEPT_AT_EACH_END)]
    : members;
  for (const member of kept) {
    const label = `'${shown}' as ${brief(member)}`;
    if (member === null && flat.nullable) continue;
    if (typeof member === "boolean" && harmlessSwitch(name) === !member) continue;
    const hint = typeof member === "number" ? numberHint(name, flat.description) : undefined;
    const isSlow = hint?.kind === "wait" && member as number > hint.light;
    yield isSlow
      ? { label }
      : { label, samples: isRounded(member) ? [] : [literal(member, false)] };
  }
  if (isCut) yield { label: `'${shown}' as the other ${members.length - kept.length} of its enum` };
}

/** A branch by its type and, among several of one type, by its constant member or its number. */
function branchName(flat: Schema, flats: Schema[]): string {
  const typeName = (branch: Schema): string => typesOf(branch)?.[0] ?? "any value";
  const type = typeName(flat);
  const rivals = flats.filter((other) => !other.enum && typeName(other) === type);
  if (rivals.length === 1) return type;
  for (const [name, property] of flat.properties ?? []) {
    const members = alternativesOf(property).flatMap((branch) => branch.enum ?? [undefined, null]);
    if (members.length === 1) return `${type} with ${name} ${brief(members[0])}`;
  }
  return `${type} ${rivals.indexOf(flat) + 1}`;
}

function* numberEdges({ flat, name, shown }: Place): Generator<Probe> {
  const { kind, light } = numberHint(name, flat.description);
  const [low, high] = rangeOf(flat);
  for (const { keyword, inward, inclusive } of NUMERIC_BOUNDS) {
    const bound = flat[keyword];
    if (bound !== (inward > 0 ? low : high) || isTypeRange(flat, bound)) continue;
    const gap = inclusive || isWhole(flat) ? 0 : Math.min(1, high - low) / 100;
    const [value] = numbersNear(flat, gap ? tidy(bound + inward * gap) : bound);
    if (value === undefined) continue;
    const relation = value === bound ? "at" : inward > 0 ? "just above" : "just below";
    const label = `'${shown}' ${relation} ${keyword} ${bound}`;
    // No schema promises that an id or a far page exists, or that the shortest timeout is enough.
    const invented = kind === "identifier" || kind === (inward > 0 ? "timeout" : "position");
    const isHeavy = inward < 0 && value > light;
    yield isHeavy ? { label } : { label, samples: [literal(value, invented)] };
  }
}

function* textEdges({ flat, flats, name, shown, sample }: Place): Generator<Probe> {
  const { kind } = textHint(name, flat.description);
  if (flat.format || flat.hasForeignPattern || kind === "token" || kind === "host") return;
  const invented = kind !== "prose";
  // A default word, or a number beside it, shows that an unknown string is no free text either.
  if (invented && flat.default || flats.some(isSpelledAsText)) return;
  const optional = flat.pattern !== undefined;
  // A server that took an arbitrary word can refuse another only for its length.
  const mayNotExist = invented && (optional || !sample.invented);
  for (const keyword of ["minLength", "maxLength"] as const) {
    const length = flat[keyword];
    if (length === undefined || length === 0 || isTypeRange(flat, length)) continue;
    const label = `'${shown}' at ${keyword} ${length}`;
    const texts = stringsOfLength(flat, name, length);
    if (length > LONGEST_TEXT) yield { label };
    else yield { label, optional, samples: texts.map((text) => literal(text, mayNotExist)) };
  }
  const { minLength = 0, maxLength = Infinity } = flat;
  if (minLength > LONGEST_TEXT || maxLength === 0 || flat.type === undefined) return;
  const characters = [...NON_ASCII, ..."é".repeat(Math.max(0, minLength - [...NON_ASCII].length))];
  // Some servers count UTF-16 units, so a text near its limit keeps to one unit a character.
  const text = characters.length < maxLength
    ? characters.join("")
    : characters.map((one) => one.length > 1 || one === " " ? "é" : one).slice(0, maxLength).join(
      "",
    );
  yield { label: `'${shown}' with non-ASCII text`, optional, samples: [literal(text, invented)] };
}

function* arrayEdges(
  { flat, name, sample, shown }: Place,
  supply: Supply,
  isGiven: boolean,
): Generator<Probe> {
  for (const keyword of ["minItems", "maxItems"] as const) {
    const length = flat[keyword];
    if (length === undefined || isTypeRange(flat, length)) continue;
    const label = `'${shown}' at ${keyword} ${length}`;
    if (length > MOST_ITEMS) {
      if (keyword === "maxItems") yield { label };
      continue;
    }
    const start = [...partsOf(sample).values()];
    // A server may well refuse a repeated item, although the schema does not say so.
    const distinct = itemsFor({ ...flat, uniqueItems: true }, name, length, supply, start);
    const items = distinct ?? itemsFor(flat, name, length, supply, start);
    const list = items && arrayOf(items);
    if (!list) yield { label, samples: [] };
    else {
      const isFree = !isGiven &&
        list.parts!.values().every((item) => isFreeValue(item.value, name));
      yield { label, samples: [{ ...list, invented: list.invented && !isFree || !distinct }] };
    }
  }
}

/** Whether a value refers to nothing, so that a server that takes one such should take more. */
function isFreeValue(value: Json, name: string): boolean {
  if (typeof value === "number") return numberHint(name).kind === "unknown";
  return typeof value === "string" && textHint(name).kind === "prose";
}
