import { Failure } from "./failure.ts";
import { LIMITS } from "./limits.ts";

/** Any JSON value. */
export type Json = null | boolean | number | string | Json[] | JsonObject;

/** A JSON object. An undefined member is absent, as it is to `JSON.stringify`. */
export interface JsonObject {
  [key: string]: Json | undefined;
}

/** Whether a value is an object, and neither null nor an array. */
export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The value if it is an object, else an empty one. */
export function asObject(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

/** The value if it is an array, else an empty one. */
export function asArray(value: unknown): Json[] {
  return Array.isArray(value) ? value : [];
}

/** The value if it is a string. */
export function asString(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

/** Reads a key that someone else chose, so that `constructor` and `__proto__` are plain names. */
export function getOwn<T>(object: { readonly [key: string]: T }, key: string): T | undefined {
  return Object.prototype.hasOwnProperty.call(object, key) ? object[key] : undefined;
}

/** Writes a key that someone else chose. */
export function setOwn<T>(object: { [key: string]: T }, key: string, value: T): void {
  if (key !== "__proto__") object[key] = value;
  else {
    const plain = { enumerable: true, writable: true, configurable: true };
    Object.defineProperty(object, key, { value, ...plain });
  }
}

/** JSON text with sorted keys: two values mean the same exactly when these are equal. */
export function canonical(value: Json | undefined): string {
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  if (!isObject(value)) return JSON.stringify(value) ?? "";
  const keys = Object.keys(value).filter((key) => value[key] !== undefined).sort();
  return `{${keys.map((key) => `${JSON.stringify(key)}:${canonical(value[key])}`).join(",")}}`;
}

/** A copy of a value with every string in it changed, keys too. */
export function mapStrings<T extends Json | undefined>(
  value: T,
  change: (text: string) => string,
): T {
  if (typeof value === "string") return change(value) as T;
  if (Array.isArray(value)) return value.map((member) => mapStrings(member, change)) as T;
  // A frozen object is a large integer kept as its source text.
  if (!isObject(value) || Object.isFrozen(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, member]) => [change(key), mapStrings(member, change)]),
  ) as T;
}

/** `JSON.parse` that refuses nesting deep enough to overflow the code that walks the value. */
export function parseJson(text: string): Json {
  if (nestsTooDeep(text)) {
    throw new Failure("failed", `JSON is nested deeper than the limit of ${LIMITS.jsonNesting}`);
  }
  return JSON.parse(text);
}

const MANY_BRACKETS = new RegExp(`^(?:[^[{]*[[{]){${LIMITS.jsonNesting + 1}}`);

/** Reads the text itself: parsing a message of nothing but brackets would take gigabytes. */
function nestsTooDeep(text: string): boolean {
  if (!/^\s*[[{]/.test(text) || !MANY_BRACKETS.test(text)) return false;
  // The repeat is bounded, or the engine would keep a way back for every string.
  const brackets = text.replace(/\\./g, "").replace(/(?:"[^"]*"?|[^"[\]{}]){1,99}/g, "");
  let depth = 0;
  for (const bracket of brackets) {
    depth += bracket === "[" || bracket === "{" ? 1 : -1;
    if (depth > LIMITS.jsonNesting) return true;
  }
  return false;
}

/** The value of a text, or undefined when it is not JSON. Past a limit, it still throws. */
export function jsonIn(text: string, parse = parseJson): Json | undefined {
  try {
    return parse(text);
  } catch (error) {
    if (error instanceof SyntaxError) return undefined;
    throw error;
  }
}
