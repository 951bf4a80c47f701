import { memoized } from "./memoized.ts";
import type { Json } from "./json.ts";

// C0 and C1 controls, line separators, and the marks that reorder text on a screen.
// deno-lint-ignore no-control-regex
const UNPRINTABLE = /[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g;

function escapeCharacter(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** Text that cannot steer a terminal. Line breaks and tabs stay. */
export function harmless(text: string): string {
  return text.replace(/\r\n/g, "\n").replace(
    UNPRINTABLE,
    (character) =>
      character === "\n" || character === "\t" ? character : escapeCharacter(character),
  );
}

/** Harmless text on one line, for a name or a table cell. */
export function oneLine(text: string): string {
  return text.replace(UNPRINTABLE, (character) => {
    return /[\n\r\t]/.test(character) ? " " : escapeCharacter(character);
  });
}

/** At most `length` characters, with an ellipsis where text was cut. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  return `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** About `length` characters, cut only at a separator: half a secret could not be redacted. */
export function clipAt(separator: string, text: string, length: number): string {
  if (text.length <= length) return text;
  const before = text.lastIndexOf(separator, length);
  const end = before > 0 ? before : text.indexOf(separator, length);
  return end < 0 ? text : `${text.slice(0, end)}…`;
}

/** A value as JSON, or "nothing" when it is absent. */
export function show(value: Json | undefined): string {
  return value === undefined ? "nothing" : JSON.stringify(value);
}

/** A value, short enough to stand inside a sentence or a name. */
export function brief(value: Json | undefined): string {
  return clip(show(value), 60);
}

/** "1 tool", "2 tools". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

const splitWords = memoized((identifier: string): string[] =>
  identifier
    .replace(/([a-z\d])([A-Z])|([A-Z])([A-Z][a-z]{2})/g, "$1$3 $2$4")
    .toLowerCase()
    .split(/[^\p{L}\d]+/u)
    .filter((word) => word !== "")
);

/** The lower-case words of an identifier in any common style: `getHTTPStatus` has three. */
export function wordsOf(identifier: string): string[] {
  return splitWords(identifier).slice();
}

/** Names as `'a', 'b'`. */
export function quotedNames(names: string[]): string {
  return names.map((name) => `'${name}'`).join(", ");
}
