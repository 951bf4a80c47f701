/** What each tool does, and to which kind of record, as far as its name tells. */
import { asObject, asString } from "../../common/json.ts";
import { wordsOf } from "../../common/text.ts";
import type { Key } from "../../engine/model/recipe.ts";
import {
  EFFECTS,
  FILLERS,
  hintsAtEffect,
  PREPOSITIONS,
  type ToolEffect,
} from "../../engine/wording/effects.ts";
import { IDS, isPlural, singular } from "../../engine/wording/keys.ts";
import { isReadOnly } from "../../engine/wording/read_only.ts";
import { isAboutCredentials } from "../../engine/wording/secret_names.ts";
import { ACTS, EXAMINES, isIn, READS, WRITES } from "../../engine/wording/verbs.ts";
import { WRITES_WHEN_LEADING } from "../../engine/wording/verbs.ts";
import { LONGEST_READ } from "../../engine/wording/words.ts";
import type { Named } from "../../protocol/snapshot.ts";
import { type KeyArgument, keyArguments } from "./key_arguments.ts";
import { naturalKeys } from "./natural_keys.ts";

/** What is known of a tool before it is called. */
export interface Profile {
  tool: Named;
  effect: ToolEffect;
  /** The verb of its name, when it has one that we know. */
  verb?: string;
  /** What it acts on, in the singular, the head last: ["ticket", "comment"]. May be empty. */
  noun: string[];
  readOnly: boolean;
  /** It may be given a key that was listed: it only reads, surely so, and no credential. */
  takesListedKeys: boolean;
  /** The arguments that may point at a record. */
  keys: KeyArgument[];
  /** The key of its kind of record, if no name says that it is one. */
  natural?: Key;
  /** What the tools of its server get, list, create, update or delete. */
  nouns?: Set<string>;
}

/** The profile of each tool, in order. */
export function profilesOf(tools: Named[]): Profile[] {
  const prefix = productPrefix(tools.map(({ name }) => wordsOf(name)));
  // Beside list_books, the book in borrow_book is no verb.
  const nouns = new Set(
    tools.map(({ name }) => readName(name, prefix))
      .flatMap(({ verb = "", noun }) => EFFECTS.has(verb) && noun.at(-1) || []),
  );
  const named = tools.map((tool) => {
    const read = readName(tool.name, prefix, nouns);
    return { tool, ...read, effect: EFFECTS.get(read.verb ?? "") };
  });
  const naturals = naturalKeys(named);
  return named.map(({ tool, verb, noun, isPlural }) => {
    const readOnly = isReadOnly(tool);
    const natural = noun.map((it) => naturals.get(it)).find(Boolean);
    let effect = EFFECTS.get(verb ?? "") ?? (readOnly ? "get" : "other");
    if (readOnly !== (effect === "list" || effect === "get")) effect = readOnly ? "get" : "other";
    const keys = keyArguments(tool.inputSchema, noun, effect, natural);
    // get_users lists them, unless it is told which.
    const isToldWhich = keys.some((it) => it.required && (it.bare || it.noun === noun.at(-1)));
    if (effect === "get" && isPlural && !isToldWhich && verb !== "count") effect = "list";
    const takesListedKeys = readOnly && isSafeWithRealKeys(tool);
    return { tool, effect, verb, noun, readOnly, takesListedKeys, keys, natural, nouns };
  });
}

/** The verb and the noun in the name of a tool, a prompt or a resource. */
export function readName(
  name: string,
  prefix?: string,
  nouns?: Set<string>,
): Pick<Profile, "verb" | "noun"> & { isPlural: boolean } {
  const all = wordsOf(name.slice(0, 200));
  const words = all[0] === prefix ? all.slice(1) : all;
  const verbs = words.map((word, at) =>
    at > 0 && WRITES_WHEN_LEADING.has(word) && nouns?.has(word) ? "" : word
  );
  let at = verbs.findIndex(isVerb);
  // In comment_list or order_get, the first word is the noun.
  const telling = verbs.findIndex((word) => EFFECTS.has(word));
  if (telling > at && !isIn(WRITES, words[at]!)) at = telling;
  const last = words.length - 1;
  if (at === 0 && last > 0 && /^(?:post|store|query|view|list)$/.test(words[0]!)) {
    if (/^(?:get|create|update|delete)$/.test(words[last]!)) at = last;
  }
  const before = nounIn(words.slice(0, Math.max(at, 0)));
  const after = nounIn(words.slice(at + 1));
  // get_ticket_list is list_tickets, and issue_list_group lists the issues of a group.
  const endsInList = after.length > 1 && after.at(-1) === "list" && words[at] === "get";
  if (endsInList) after.pop();
  const isScope = words[at] === "list" && before.length > 0 && !isPlural(after.at(-1));
  let noun = isScope ? before : [...before, ...after];
  if (noun.length === 0 && words !== all) noun = all.slice(0, 1);
  return {
    verb: endsInList ? "list" : words[at],
    noun: noun.map(singular),
    isPlural: isPlural(noun.at(-1)) || words.includes("all"),
  };
}

function isVerb(word: string): boolean {
  return EFFECTS.has(word) ||
    [READS, EXAMINES, WRITES, WRITES_WHEN_LEADING, ACTS].some((verbs) => verbs.has(word));
}

function nounIn(words: string[]): string[] {
  const end = words.findIndex((word) => PREPOSITIONS.has(word));
  const noun = words.slice(0, end < 0 ? undefined : end)
    .filter((word) => !FILLERS.has(singular(word)) && !/^v?\d+$/.test(word));
  // list_ticket_ids and list_table_names list tickets and tables.
  const last = singular(noun.at(-1) ?? "");
  return noun.length > 1 && (last === "name" || last.endsWith("id") && IDS.has(last))
    ? noun.slice(0, -1)
    : noun;
}

/** The word that nearly all names start with, when it is no verb. */
function productPrefix(names: string[][]): string | undefined {
  const middle = names.map(([first]) => first ?? "").sort()[names.length >> 1];
  const count = names.filter(([first]) => first === middle).length;
  return middle && !isVerb(middle) && count > 1 && count >= 0.8 * names.length ? middle : undefined;
}

/** A real key raises the price of a wrong guess about a tool. */
export function isSafeWithRealKeys(tool: Named): boolean {
  if (isAboutCredentials(tool.name)) return false;
  const description = (asString(tool.description) ?? "").slice(0, LONGEST_READ);
  return asObject(tool.annotations).readOnlyHint === true ||
    !hintsAtEffect(`${wordsOf(tool.name).join(" ")} ${description}`);
}
