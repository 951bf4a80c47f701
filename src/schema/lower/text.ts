import type { Pattern } from "../pattern/pattern.ts";
import type { Term } from "../pattern/syntax.ts";

// Ajv 6 writes property names and patterns into the code that it generates. It then replaces its
// own variables `data1`, `data2`, … in that code as text, also inside string literals, and it looks
// names up in objects that inherit from Object.prototype. So only names that are safe from both reach
// it as names; the others are spelled as patterns of escapes, or kept as data.

const AJV_VARIABLE = /data(?=\d)/;
const LONGEST_NAME = 256;

/** Whether a property name may be given to Ajv 6 as it is. */
export function isPlainName(name: string): boolean {
  return /^[\w$@][\w$@.:-]*$/.test(name) && !AJV_VARIABLE.test(name) && !(name in Object.prototype);
}

/** A pattern that matches one name and holds none of its characters. */
export function exactName(name: string): string {
  return `^${name.replace(/[^]/g, escaped)}$`;
}

/** The text of a pattern, with the same meaning, as Ajv 6 may be given it. */
export function patternText({ source }: Pattern): string {
  const text = source.replace(new RegExp(AJV_VARIABLE, "g"), `dat${escaped("a")}`);
  return text in Object.prototype ? `(?:${text})` : text;
}

function escaped(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** Whether a pattern means something else without the `u` flag, which Ajv 6 never sets. */
export function needsUnicode({ source, unicode, term }: Pattern): boolean {
  return unicode && (/\\[pPu]\{|\\u[dD][89a-fA-F]|[\u{10000}-\u{10ffff}]/u.test(source) ||
    countsWideCharacters(term));
}

/** Whether it matters that `.` or `[^…]` takes half of an emoji where it should take all. */
function countsWideCharacters(term: Term): boolean {
  switch (term.kind) {
    case "character":
      return /^\.$|^\[\^|\\[SWD]|\\uf{4}/i.test(term.source.replace(/\\[swd]/g, ""));
    case "sequence":
    case "choice":
      return term.terms.some(countsWideCharacters);
    case "repeat":
      if (term.body.kind === "character" && term.min <= 1 && term.max === Infinity) return false;
      return countsWideCharacters(term.body);
    case "capture":
    case "look":
      return countsWideCharacters(term.body);
    default:
      return false;
  }
}

/** Whether Ajv 6 may run a pattern on property names, where it cannot be guarded or replaced. */
export function isUsableForNames(pattern: Pattern): boolean {
  return pattern.safeLength >= LONGEST_NAME && !needsUnicode(pattern);
}
