import { isObject, type Json, type JsonObject, parseJson } from "./json.ts";

// Source text access is in V8, but not yet in TypeScript's library, nor in newman's sandbox.
const RAW = JSON as { rawJSON?(text: string): Json };

/** Starts the string that stands for a large integer while JSON is read or written. */
const MARK = `integer-${Math.random().toString(36).slice(2)}:`;
const ESCAPE_QUOTE_OR_NUMBER = /\\.|"|-?\d[\d.eE+-]*/g;

/**
 * The number that a JSON literal stands for. An integer beyond 2^53 becomes an opaque value that
 * {@link exactText} writes back digit for digit, as does `JSON.stringify` outside Postman.
 */
export function exactNumber(literal: string): Json {
  if (!isLargeLiteral(literal)) return Number(literal);
  return RAW.rawJSON?.(literal) ?? Object.freeze({ rawJSON: literal });
}

/** Whether a value is one of the large integers that {@link exactNumber} keeps. */
export function isLargeInteger(value: unknown): boolean {
  return isObject(value) && typeof value.rawJSON === "string" && Object.isFrozen(value);
}

/** Like `parseJson`, but large integers survive. */
export function parseExactJson(text: string): Json {
  const value = parseJson(text);
  if (!/\d{16}/.test(text)) return value;
  let inString = false;
  const marked = text.replace(ESCAPE_QUOTE_OR_NUMBER, (token) => {
    if (token === '"') inString = !inString;
    return !inString && isLargeLiteral(token) ? `"${MARK}${token}"` : token;
  });
  return JSON.parse(
    marked,
    (_key, member) =>
      typeof member === "string" && member.startsWith(MARK)
        ? exactNumber(member.slice(MARK.length))
        : member,
  );
}

/** Like `JSON.stringify`, but large integers survive in Postman's sandbox too. */
export function exactText(value: Json): string {
  const text = JSON.stringify(value);
  if (!text.includes('{"rawJSON":')) return text;
  return JSON.stringify(value, (_key, it) => isLargeInteger(it) ? MARK + it.rawJSON : it)
    .replace(new RegExp(`"${MARK}(-?\\d+)"`, "g"), "$1");
}

function isLargeLiteral(literal: string): boolean {
  return /^-?\d{16,}$/.test(literal) && !Number.isSafeInteger(Number(literal));
}

/** A copy with large integers as ordinary numbers, for code that compares or validates. */
export function rounded<T extends Json>(value: T): T {
  return JSON.parse(exactText(value));
}

/** Like {@link rounded}, but no two integers become one number. `exact` leads back from each. */
export function withStandIns(given: JsonObject): { plain: JsonObject; exact: Map<Json, Json> } {
  const exact = new Map<Json, Json>();
  const standIns = new Map<string, number>();
  const text = JSON.stringify(given, (_key, value) => {
    if (!isLargeInteger(value)) return value;
    const digits = JSON.stringify(value);
    let standIn = standIns.get(digits) ?? Number(digits);
    // Two ids that differ only in their last digits round to one number.
    while (!standIns.has(digits) && exact.has(standIn)) standIn *= 1 + Number.EPSILON;
    standIns.set(digits, standIn);
    exact.set(standIn, value);
    return standIn;
  });
  return { plain: exact.size > 0 ? JSON.parse(text) : given, exact };
}
