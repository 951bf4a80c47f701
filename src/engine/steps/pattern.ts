/** Compares a value with a pattern. The pattern was checked when its file was read. */
import { exactText, isLargeInteger } from "../../common/exact_json.ts";
import { getOwn, isObject, type Json, type JsonObject } from "../../common/json.ts";
import { jsonOf } from "../data/value.ts";
import type { Path } from "../model/delivery.ts";
import type { Difference } from "../model/step.ts";

/** The value of each `{{name}}`. A variable is text, and so stands for a number or a flag too. */
export type Names = Map<string, { value: Json; isVariable?: boolean }>;

/** The names of the matchers. */
export type Matcher = keyof typeof TESTS | "$each";

type Actual = Json | undefined;
type Test = (operand: Json, actual: Actual, names: Names) => boolean;

const TESTS = {
  $contains: (operand, actual, names): boolean =>
    Array.isArray(actual)
      ? actual.some((item) => holds(operand, item, names))
      : typeof actual === "string" && actual.includes(textOf(filled(operand, names))),
  $matches: (operand, actual, names): boolean =>
    typeof actual === "string" && new RegExp(withNames(String(operand), names, true)).test(actual),
  $length: (operand, actual, names): boolean =>
    lengthOf(actual) !== undefined && holds(operand, lengthOf(actual), names),
  $type: (operand, actual): boolean =>
    [operand].flat().some((it) =>
      it === typeOf(actual) || it === "number" && typeOf(actual) === "integer"
    ),
  $eq: (operand, actual, names): boolean => equals(filled(operand, names, actual), actual),
  $gt: (operand, actual, names): boolean => order(actual, filled(operand, names, actual)) > 0,
  $gte: (operand, actual, names): boolean => order(actual, filled(operand, names, actual)) >= 0,
  $lt: (operand, actual, names): boolean => order(actual, filled(operand, names, actual)) < 0,
  $lte: (operand, actual, names): boolean => order(actual, filled(operand, names, actual)) <= 0,
  $absent: (operand, actual): boolean => operand === (actual === undefined),
  // A misspelt key must not pass for a value that differs.
  $not: (operand, actual, names): boolean => actual !== undefined && !holds(operand, actual, names),
} satisfies Record<string, Test>;

/** Whether a key of a pattern is a matcher. `$$ref` is the member `$ref`. */
export function isMatcher(key: string): boolean {
  return /^\$(?!\$)/.test(key);
}

/** Whether a value has named members. */
export function isMap(value: Actual): value is JsonObject {
  return isObject(value) && !isLargeInteger(value);
}

/** The type of a value, in the words of JSON Schema. */
export function typeOf(value: Actual): string {
  if (isLargeInteger(value) || Number.isInteger(value)) return "integer";
  return value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
}

/** The items of a list, or the characters of a text. */
export function lengthOf(value: Actual): number | undefined {
  return Array.isArray(value) || typeof value === "string" ? [...value].length : undefined;
}

/**
 * Where an answer differs from a pattern. What the pattern asks of text is asked of the answer's
 * `text` when its value is something else, as when an SDK wraps a text in an object.
 */
export function compare(pattern: Json, value: Json, text: string, names: Names): Difference[] {
  const hasText = Array.isArray(value)
    ? value.some((item) => !isMap(item))
    : typeof value === "string";
  const asksText = (it: Actual): boolean =>
    isMap(it) && (typeof it.$contains === "string" || "$matches" in it || asksText(it.$not));
  if (typeof filled(pattern, names, value) === "string" && typeof value !== "string") {
    return differences(pattern, text, names, [], []);
  }
  if (!isMap(pattern) || !asksText(pattern)) return differences(pattern, value, names, [], []);
  return Object.entries(pattern).flatMap(([key, operand]) => {
    const part = { [key]: operand };
    const ofText = asksText(part) && (!hasText || key === "$matches" && Array.isArray(value));
    return differences(part, ofText ? text : value, names, [], []);
  });
}

function holds(pattern: Json, actual: Actual, names: Names): boolean {
  return differences(pattern, actual, names, []).length === 0;
}

function differences(
  pattern: Json,
  actual: Actual,
  names: Names,
  at: Path,
  written?: Path,
): Difference[] {
  const whole = (): Difference[] => [{
    at,
    expected: filled(pattern, names, actual),
    actual,
    written: exactText(pattern).includes("{{") ? undefined : written,
  }];
  const within = (step: string | number, part: Json, item: Actual, key = step): Difference[] =>
    differences(part, item, names, [...at, step], written && [...written, key]);
  if (Array.isArray(pattern)) {
    if (!Array.isArray(actual) || actual.length !== pattern.length) return whole();
    return pattern.flatMap((part, index) => within(index, part, actual[index]));
  }
  if (!isMap(pattern)) return equals(filled(pattern, names, actual), actual) ? [] : whole();
  const keys = Object.keys(pattern);
  const needsMap = keys.length === 0 || !keys.every(isMatcher);
  if (needsMap && !isMap(actual)) return whole();
  return keys.flatMap((key) => {
    const operand = pattern[key]!;
    if (!isMatcher(key)) {
      const name = key.replace(/^\$/, "");
      return within(name, operand, getOwn(actual as JsonObject, name), key);
    }
    if (key === "$each" && Array.isArray(actual)) {
      return actual.flatMap((item, index) => differences(operand, item, names, [...at, index]));
    }
    if (getOwn<Test>(TESTS, key)?.(operand, actual, names)) return [];
    const describes = key === "$type" || key === "$absent" ||
      key === "$length" && typeof operand === "number" ||
      key === "$matches" && at.length === 0 && /^\^[^]*\$$/.test(String(operand));
    const expected = { [key]: filled(operand, names, actual) };
    return { at, expected, actual, written: describes ? written && [...written, key] : undefined };
  });
}

/** A part of a pattern with its names filled in. A saved value never becomes a matcher. */
function filled(pattern: Json, names: Names, actual?: Json): Json {
  if (names.size === 0) return pattern;
  if (Array.isArray(pattern)) return pattern.map((item) => filled(item, names));
  if (isMap(pattern)) {
    return Object.fromEntries(
      Object.entries(pattern).map(([key, it]) => [key, filled(it!, names)]),
    );
  }
  if (typeof pattern !== "string") return pattern;
  const alone = names.get(/^\{\{([^{}]+)\}\}$/.exec(pattern)?.[1] ?? "");
  if (!alone) return withNames(pattern, names);
  const converts = alone.isVariable && actual !== undefined && typeof actual !== "string";
  return converts ? jsonOf(String(alone.value)) ?? alone.value : alone.value;
}

function withNames(text: string, names: Names, inRegExp = false): string {
  return text.replace(/\{\{([^{}]+)\}\}/g, (whole, name) => {
    const value = names.has(name) ? textOf(names.get(name)!.value) : whole;
    return inRegExp ? value.replace(/[$(-+./?[-^{-}-]/g, "\\$&") : value;
  });
}

function textOf(value: Json): string {
  return typeof value === "string" ? value : exactText(value);
}

function equals(one: Actual, other: Actual): boolean {
  if (typeOf(one) !== typeOf(other)) return false;
  if (!isMap(one) && !Array.isArray(one)) return one === other || order(one, other) === 0;
  const [a, b] = [one, other] as [JsonObject, JsonObject];
  return Object.keys(a).length === Object.keys(b).length &&
    Object.keys(a).every((key) => equals(a[key], getOwn(b, key)));
}

/** Numbers have an order, and so have texts, such as dates. Anything else gives NaN. */
function order(one: Actual, other: Actual): number {
  const [a, b] = [one, other].map((it) => isLargeInteger(it) ? BigInt(exactText(it!)) : it);
  const comparable = [a, b].every((it) => typeof it === "string") ||
    [a, b].every((it) => typeof it === "number" || typeof it === "bigint");
  return !comparable ? NaN : a! < b! ? -1 : a! > b! ? 1 : 0;
}
