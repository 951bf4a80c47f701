/** Compares what was sent with what comes back. */
import { exactText, isLargeInteger } from "../../common/exact_json.ts";
import type { Json, JsonObject } from "../../common/json.ts";
import type { DataRecord } from "../data/record.ts";
import { plainName } from "../wording/keys.ts";

/** A value as text that is the same however a server trims, folds or escapes it. */
export function folded(value: Json | undefined): string {
  return (typeof value === "string" ? value : exactText(value ?? ""))
    .replace(/\\+u([\da-f]{4})/gi, (_, code) => String.fromCharCode(parseInt(code, 16)))
    .normalize("NFC").toLowerCase().replace(/\s+/g, " ").trim();
}

/** Those of the marks that a value holds. */
export function marksIn(value: Json | undefined, marks: string[]): string[] {
  const text = folded(value);
  return marks.filter((mark) => text.includes(mark));
}

/** Whether a record itself holds one of the marks. Its parent holds them only further down. */
export function carries({ fields, text, guesses }: DataRecord, marks: string[]): boolean {
  const own = [text, guesses?.name, ...Object.values(fields)];
  return own.some((value) => typeof value === "string" && marksIn(value, marks).length > 0);
}

/** Each single value in some arguments, by its plain name. Of two, the outer one stands. */
export function valuesByName(args: JsonObject): Map<string, Json> {
  const values = new Map<string, Json>();
  const queue = Object.entries(args);
  for (const [name, value] of queue) {
    if (Array.isArray(value)) queue.push([name, value[0]]);
    else if (typeof value === "object" && value !== null && !isLargeInteger(value)) {
      queue.push(...Object.entries(value));
    } else if (value !== undefined && !values.has(plainName(name))) {
      values.set(plainName(name), value);
    }
  }
  return values;
}
