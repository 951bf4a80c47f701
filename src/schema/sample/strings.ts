import { getOwn } from "../../common/json.ts";
import { LIMITS } from "../../common/limits.ts";
import { SAMPLE_FILE } from "../../common/sample_file.ts";
import { ownFileLike } from "../../engine/wording/files.ts";
import { type Format, FORMATS } from "../../engine/wording/formats.ts";
import { PLAIN_TEXT, samplesFor, sampleText, textHint } from "../../engine/wording/text_hints.ts";
import { textsMatching } from "../pattern/generate.ts";
import type { Pattern } from "../pattern/pattern.ts";
import { withReservedHosts } from "../../engine/wording/reserved_hosts.ts";
import type { Schema } from "../read/schema.ts";

const PATTERN_LENGTH = 3;
const MOST_VARIATIONS = 2_000;

// Tried against a pattern before anything is made from the pattern itself.
const COMMON_TEXTS = [FORMATS["date-time"], FORMATS.date, FORMATS.uuid, FORMATS.uri, FORMATS.email]
  .flatMap(({ samples }) => samples.slice(0, 2));

/** The format of a flat schema, if it is one that validators assert. */
export function formatOf(flat: Schema): Format | undefined {
  return flat.format === undefined ? undefined : getOwn<Format>(FORMATS, flat.format);
}

/** Strings that fit the format of a flat schema and probably the rest of it, most plausible first. */
export function* stringsFor(flat: Schema, name: string): Generator<string> {
  if ((flat.minLength ?? 0) > LIMITS.sampleBytes) return;
  const format = formatOf(flat);
  const seeds = format ? samplesFor(format, name) : textHint(name, flat.description).samples;
  const { minLength = 0, maxLength = Infinity } = flat;
  const fits = (text: string): boolean => !format || format.shape.test(text);
  for (const text of seeds) {
    if (text.length >= minLength && text.length <= maxLength && fits(text)) yield text;
  }
  const seed = format ? seeds[0]! : sampleText(name, flat.description);
  yield* variations(flat, seed).filter(fits);
}

function* variations(flat: Schema, seed: string): Generator<string> {
  const { minLength = 0, maxLength = Infinity, pattern } = flat;
  const fitted = (text: string): string => padded(text, minLength).slice(0, maxLength);
  // Cutting a URL or an address short could name a real host.
  const isCuttable = seed.length <= maxLength || !seed.includes(".");
  const base = isCuttable ? seed : PLAIN_TEXT;
  // Off the bounds first, which have cases of their own.
  if (maxLength - minLength > 1 && fitted(base) !== seed) {
    yield padded(base, minLength + 1).slice(0, maxLength - 1);
  }
  if (fitted(base) !== seed) yield fitted(base);

  if (flat.patterns) yield* joinedMatches(flat.patterns, minLength);
  if (pattern) {
    yield* [fitted(PLAIN_TEXT), ...COMMON_TEXTS].filter((text) => text !== seed);
    const length = Math.min(Math.max(minLength, PATTERN_LENGTH), maxLength);
    for (const text of textsMatching(pattern.term, length)) {
      const reserved = withReservedHosts(text);
      if (seed === SAMPLE_FILE) yield ownFileLike(text);
      if (reserved !== text) yield reserved;
      yield text;
      // A pattern that is not anchored leaves room on either side.
      if (text.length < minLength) yield* [padded(text, minLength), text.padStart(minLength, "a")];
      else if (flat.format) yield* [text + seed, seed + text, PLAIN_TEXT + text];
    }
  }
  const room = Math.min(maxLength, Math.max(minLength, base.length + 4));
  for (let count = 2; count < (pattern ? 20 : MOST_VARIATIONS); count++) {
    yield numbered(fitted(base), String(count), room);
  }
}

/** For patterns that each ask for one part of a text: a start, an end, a digit somewhere. */
function* joinedMatches(patterns: Pattern[], minLength: number): Generator<string> {
  const place = ({ source }: Pattern): number => +source.endsWith("$") - +source.startsWith("^");
  const [start, ...rest] = patterns.toSorted((left, right) => place(left) - place(right))
    .map(({ term }) => textsMatching(term, 0).next().value ?? "");
  const missing = Math.max(0, minLength - [start, ...rest].join("").length);
  for (const middle of [PLAIN_TEXT, ""]) {
    yield [start, middle.padEnd(missing, "a"), ...rest].join("");
  }
}

/** Text made longer at a place where that keeps its form. */
function padded(text: string, length: number): string {
  const missing = length - [...text].length;
  if (missing <= 0) return text;
  const filling = (/^\d+$/.test(text) ? "0" : "a").repeat(missing);
  if (!isAddress(text)) return text + filling;
  return text.includes("@") ? filling + text : `${filling.slice(1)}.${text}`;
}

/** A variation of a text that keeps its form, for a list whose items must differ. */
function numbered(text: string, number: string, room: number): string {
  if (text.includes("@")) return text.replace("@", `${number}@`);
  if (isAddress(text)) return `a${number}.${text}`;
  if (/^\d{4}-\d\d-/.test(text)) return 2025 - Number(number) + text.slice(4);
  const kept = /\d$/.test(text) ? text.length : room;
  return text.slice(0, Math.max(0, kept - number.length)) + number;
}

function isAddress(text: string): boolean {
  return text.endsWith(".com") && !text.includes("/");
}

/** Strings of exactly `length` characters that probably fit the rest of a flat schema. */
export function* stringsOfLength(flat: Schema, name: string, length: number): Generator<string> {
  const exact = { ...flat, minLength: length, maxLength: length };
  let tried = 0;
  for (const text of stringsFor(exact, name)) {
    if ([...text].length === length) yield text;
    if (++tried === 30) return;
  }
}
