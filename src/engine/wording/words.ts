/** Word lists, and how a name is looked up in one. */
import type { Json } from "../../common/json.ts";
import { memoized } from "../../common/memoized.ts";
import { wordsOf } from "../../common/text.ts";

/** What is said about an argument, or about a field of a form. */
export interface Argument {
  name: string;
  description?: string;
  format?: string;
  /** Its only values, when the schema lists them. */
  members?: Json[];
  /** The name and description of its tool. */
  tool?: string;
  /** Its tool may write, so that any file that it names may be replaced. */
  toolWrites?: boolean;
}

/** How much of a description is searched for hints. */
export const LONGEST_READ = 600;

/** A set of the words in a text. */
export function words(text: string): Set<string> {
  return new Set(text.trim().split(/\s+/));
}

/** A table by word, from rows that list their words. Two words may be written as one. */
export function byWord<T>(rows: [words: string, meaning: T][]): Map<string, T> {
  const table = new Map<string, T>();
  for (const row of rows) row[0].split(" ").forEach((word) => table.set(word, row[1]));
  return table;
}

/** The words and pairs of words in a name, last first, since the last says most. */
export const keysOf = memoized((name: string): string[] =>
  wordsOf(name.slice(-100)).flatMap((word, at, words) => [word, (words[at - 1] ?? "") + word])
    .reverse()
);

/** What a table holds for a word, or for its singular. */
export function lookUp<T>(table: Map<string, T>, key = ""): T | undefined {
  return table.get(key) ?? (key.endsWith("s") ? table.get(key.slice(0, -1)) : undefined);
}
