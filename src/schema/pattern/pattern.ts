import { longestSafeText } from "./backtracking.ts";
import { nativeRegExp } from "./characters.ts";
import { matchesWithoutBacktracking } from "./match.ts";
import { parsePattern, type Term } from "./syntax.ts";

/** A regular expression from a schema, whose meaning is known. */
export interface Pattern {
  /** In JavaScript's syntax. */
  source: string;
  /** Whether it is valid with the `u` flag, and so read with it. */
  unicode: boolean;
  term: Term;
  /** The longest text that a backtracking engine may be given. */
  safeLength: number;
  /** Takes bounded time, and throws when that is not enough. */
  test(text: string): boolean;
}

const LONGEST_SOURCE = 10_000;

// How Python, Go and Rust spell what JavaScript has too.
const RESPELLED: Record<string, string> = { "\\A": "^", "\\Z": "$", "\\z": "$", "(?P<": "(?<" };
// Without the `u` flag JavaScript accepts these, but reads them as plain letters.
const FOREIGN = /\[:\^?[a-z]+:\]|\\[aeGhHKpPQRX]|\\[ux]\{|\\c(?![a-zA-Z])|\{,\d+\}/;

const known = new Map<string, Pattern | undefined>();

/** Reads a pattern. Undefined when it is in another dialect, so that its meaning is unknown. */
export function readPattern(source: string): Pattern | undefined {
  if (!known.has(source)) {
    known.set(source, source.length > LONGEST_SOURCE ? undefined : read(source));
  }
  return known.get(source);
}

function read(original: string): Pattern | undefined {
  const source = original.replace(/\\.|\(\?P</g, (token) => RESPELLED[token] ?? token);
  try {
    const native = nativeRegExp(source);
    if (!native.unicode && FOREIGN.test(source.replaceAll("\\\\", ""))) return undefined;
    const term = parsePattern(source);
    const safeLength = longestSafeText(term);
    const test = (text: string): boolean =>
      text.length <= safeLength ? native.test(text) : matchesWithoutBacktracking(term, text);
    return { source, unicode: native.unicode, term, safeLength, test };
  } catch {
    return undefined;
  }
}
