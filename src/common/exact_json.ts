import { type Json, type JsonObject, parseJson } from "./json.ts";

// Source text access is in V8, but not yet in TypeScript's library.
const RAW = JSON as unknown as { rawJSON(text: string): Json; isRawJSON(value: unknown): boolean };

/**
 * The number that a JSON literal stands for. An integer beyond 2^53 becomes an opaque value that
 * `JSON.stringify` writes back digit for digit.
 */
export function exactNumber(literal: string): Json {
  const value = Number(literal);
  return /^-?\d+$/.test(literal) && !Number.isSafeInteger(value) ? RAW.rawJSON(literal) : value;
}

/** Whether a value is one of the large integers that {@link exactNumber} keeps. */
export function isLargeInteger(value: unknown): boolean {
  return RAW.isRawJSON(value);
}

/** Like `parseJson`, but large integers survive. */
export function parseExactJson(text: string): Json {
  const value = parseJson(text);
  if (!/\d{16}/.test(text)) return value;
  return JSON.parse(
    text,
    (_key: string, member: Json, context?: { source?: string }): Json =>
      typeof member === "number" && context?.source ? exactNumber(context.source) : member,
  );
}

/** A copy with large integers as ordinary numbers, for code that compares or validates. */
export function rounded<T extends Json>(value: T): T {
  return JSON.parse(JSON.stringify(value));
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
