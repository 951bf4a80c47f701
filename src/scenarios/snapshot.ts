/** Turns an answer into a pattern that the next answer can match too. */
import { isLargeInteger } from "../common/exact_json.ts";
import type { Json } from "../common/json.ts";
import type { Secrets } from "../common/secrets.ts";
import { shown } from "../engine/steps/diff.ts";
import { isMap, typeOf } from "../engine/steps/pattern.ts";
import { holdsCredential } from "../engine/wording/credentials.ts";
import { namesChangingValue } from "../engine/wording/changing.ts";
import { BRACES } from "./names.ts";

const LONGEST_TEXT = 2_000;
const LONGEST_LIST = 20;
const EXCERPT = 60;

/** Ids, times and the marks of `{{$unique}}`, as they stand in text. */
const CHANGING = new RegExp(
  [
    /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/,
    /\b\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?/,
    /\b(?:[a-z]{3},? )?(?:\d\d? [a-z]{3}|[a-z]{3} \d\d?,?) \d{4}\b(?= \d\d?:)/,
    /\b\d\d?\/\d\d?\/\d{4}\b|\b\d\d?:\d\d:\d\d(?:\.\d+)?(?: [AP]M)?/,
    /\b\d+(?:\.\d+)? ?(?:ms|milliseconds|seconds)\b|\b\d{10,}\b|m2p[a-z\d]{10,}/,
    /\b(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{7,}\b|\b(?=[a-z_]*\d)(?=[\d_]*[a-z])\w{20,}\b/,
    /(?<=\bid["']?[:=]? ?["']?)[\w-]*\d[\w-]*|(?<=#)\d+\b/,
  ].map(({ source }) => source).join("|"),
  "gi",
);

/** The pattern of a value. Ids, times and secrets become matchers. `key` is the value's name. */
export function patternOf(value: Json | undefined, secrets: Secrets, key = ""): Json {
  if (value === undefined) return { $absent: true };
  if (Array.isArray(value)) {
    if (value.length > LONGEST_LIST) return { $length: value.length };
    return value.map((item) => patternOf(item, secrets, key));
  }
  if (isMap(value)) {
    // A map by id or by time has other keys the next time.
    const members = Object.entries(value)
      .filter(([name]) => name.search(CHANGING) < 0 && secrets.redact(name) === name);
    return Object.fromEntries(
      members.map(([name, it]) => [name.replace(/^\$/, "$$$$"), patternOf(it, secrets, name)]),
    );
  }
  if (value === null || typeof value === "boolean") return value;
  if (typeof value === "string") return textPattern(value, secrets, key);
  const changes = namesChangingValue(key) || isLargeInteger(value) || isUnixTime(value as number);
  return changes || holdsCredential(key, String(value)) ? typePattern(value) : value;
}

/** The matcher of a value's type. A time that is whole today may not be tomorrow. */
export function typePattern(value: Json): { $type: string } {
  return { $type: typeOf(value).replace("integer", "number") };
}

function textPattern(text: string, secrets: Secrets, key: string): Json {
  const isSecret = shown(text, secrets, key) !== JSON.stringify(text);
  const fixed = text.split(CHANGING);
  if (isSecret || namesChangingValue(key)) return typePattern(text);
  if (fixed.length === 1 && text.length <= LONGEST_TEXT) return text.replaceAll("{{", BRACES);
  if (!/\p{L}/u.test(fixed.join(""))) return typePattern(text);
  if (text.length > LONGEST_TEXT) {
    const words = fixed.find((it) => /\p{L}/u.test(it))!.trim().split("\n")[0]!;
    return { $contains: [...words].slice(0, EXCERPT).join("").replaceAll("{{", BRACES) };
  }
  const escaped = fixed.map((it) => it.replace(/[$(-+.?[-^{-}]/g, "\\$&").replaceAll("\n", "\\n"));
  return { $matches: `^${escaped.join(".+")}$` };
}

/** Seconds or milliseconds since 1970, in these decades. */
function isUnixTime(number: number): boolean {
  return [1, 1_000].some((unit) => number / unit > 1.4e9 && number / unit < 2.6e9);
}
