/** What the name of an argument or a field says about the record that it points at. */
import { memoized } from "../../common/memoized.ts";
import { wordsOf } from "../../common/text.ts";
import { byWord, words } from "./words.ts";

/** Keys that a server makes up, best first. */
export const IDS = words("id uuid guid uid iid identifier key slug number code sha hash ref ts");

/** Keys that a person chooses, best first. */
export const NAMES = words("name slug username login handle key title path filename");

/** Members that hold a result's records, and say nothing of their kind. */
export const WRAPPERS = words(`attribute body content data edge entry field hit item list match
  node object output page payload property record response result row source value`);

/** Short and irregular forms. */
const FULL_FORMS = byWord([
  ["app apps", "application"],
  ["children", "child"],
  ["db dbs", "database"],
  ["dir dirs", "directory"],
  ["doc docs", "document"],
  ["indices", "index"],
  ["msg msgs", "message"],
  ["org orgs", "organization"],
  ["people", "person"],
  ["repo repos", "repository"],
]);

/** The singular of an English noun. It need only be the same for both forms. */
export const singular = memoized((word: string): string =>
  FULL_FORMS.get(word) ?? word.replace(/(..)ies?$/, "$1y")
    .replace(/(ss|x|[^a]ch|sh|tus|ias)es$/, "$1").replace(/([^su])(?<!alia)s$/, "$1")
);

/** Whether a word is in the plural. */
export function isPlural(word = ""): boolean {
  return /[^siu]s$|^(?:people|children)$/.test(word) && !/^(?:alias|canvas)$/.test(word);
}

const singularWords = memoized((name: string): string[] =>
  wordsOf(name.slice(0, 200).replace(/IDs\b/, "Ids")).map(singular)
);

/** The words of a name in any style, each in the singular. */
export function termsOf(name: string): string[] {
  return singularWords(name).slice();
}

/** A name without its style: `Ticket ID`, `ticketId` and `ticket_ids` are one. */
export function plainName(name: string): string {
  return termsOf(name).join("");
}
