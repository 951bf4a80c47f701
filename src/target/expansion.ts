/** A stretch of a setting's text. One that came out of a variable names it, and is a secret. */
export interface Part {
  text: string;
  variable?: string;
}

/**
 * A setting whose variables are expanded on demand: one that a flag overrides is never expanded,
 * and so needs none of its variables.
 */
export type Setting = () => Part[];

/** The text that the parts spell. */
export function textOf(parts: Part[]): string {
  return parts.map((part) => part.text).join("");
}

/** Replaces each match of a global pattern with parts. What comes out is not searched again. */
export function expand(
  text: string,
  pattern: RegExp,
  replace: (match: RegExpExecArray) => Part[],
): Part[] {
  const pieces: Part[][] = [];
  let done = 0;
  for (const match of text.matchAll(pattern)) {
    pieces.push([{ text: text.slice(done, match.index) }], replace(match));
    done = match.index + match[0].length;
  }
  return [...pieces.flat(), { text: text.slice(done) }].filter((part) => part.text !== "");
}

/** A name as it appears in a placeholder: lower case, with `_` for every other character. */
export function placeholderName(prefix: string, name: string): string {
  return `${prefix}_${name.toLowerCase().replace(/[^a-z\d]/g, "_")}`;
}
