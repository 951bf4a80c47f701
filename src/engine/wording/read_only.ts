import { asObject, asString, isObject, type Json, type JsonObject } from "../../common/json.ts";
import { pointedAt } from "../../common/pointer.ts";
import { wordsOf } from "../../common/text.ts";
import { subschemasOf } from "../../protocol/subschemas.ts";
import { choosesAction, JOINS } from "./actions.ts";
import {
  ACTS,
  ACTS_WHEN_LEADING,
  COMPUTES,
  EXAMINES,
  isIn,
  MAY_BE_NOUNS,
  READS,
  WRITES,
  WRITES_OR_NOUNS,
  WRITES_WHEN_LEADING,
} from "./verbs.ts";
import { words } from "./words.ts";

/** Words that make a noun of the one before: order_status. */
const FACTS = words("details diff history info status statuses");

const PLAIN_DATA = words(
  `calc calculator date dates days float floats int integer integers ints math
  matrices num number numbers nums string strings text two values vectors`,
);

/** How many words may name a product and a noun before the verb. */
const MOST_PREFIX_WORDS = 3;

/** The keywords under which an attribute's own values are described. */
const CHOICE_KEYWORDS = words("allOf anyOf else items oneOf prefixItems then");

/** A word in quotes, or in a list such as "one of: a, b or c". */
const LISTED_WORD = /(?<=["'`]|[,|] ?|\bor )[\w-]+|(?<![\w-])[\w-]+(?= ?[,|]| or\b)/g;

const FIRST_WORD = /^\W*(?:th(?:e|is) (?:tool|function) (?:will )?)?(?:[a-z]{4,20}ly )?([a-z]+)/i;

/**
 * Whether a tool may be called by default. Annotations are hints from the server, so a name that
 * plainly writes overrules them; without them, only a name that plainly reads will do.
 */
export function isReadOnly(tool: JsonObject): boolean {
  const { readOnlyHint, destructiveHint } = asObject(tool.annotations);
  const name = wordsOf(asString(tool.name) ?? "");
  if (readOnlyHint === true) return !plainlyWrites(name);
  if ((readOnlyHint ?? null) !== null || destructiveHint) return false;
  const description = asString(tool.description) ?? "";
  return plainlyReads(name, description) && !describesWriting(description, name) &&
    !offersWriting(asObject(tool.inputSchema));
}

function plainlyWrites(name: string[]): boolean {
  if (name.every((word) => COMPUTES.has(word) || PLAIN_DATA.has(word))) return false;
  const reading = name.findIndex((word) => READS.has(word) || EXAMINES.has(word));
  return name.some((word, index) => {
    const joined = JOINS.has(name[index - 1] ?? "");
    if (isIn(WRITES, word)) return joined || !isWhatIsRead(name, reading, index);
    const leads = index <= 1 && reading < 0 && !FACTS.has(name[index + 1] ?? "");
    return isIn(WRITES_WHEN_LEADING, word) && (joined || leads);
  });
}

/** Whether a writing verb is part of the object of a reading one, as in get_issue_create_form. */
function isWhatIsRead(name: string[], reading: number, index: number): boolean {
  if (reading < 0 || index < reading) return false;
  if (index === name.length - 1 && MAY_BE_NOUNS.has(name[reading]!)) return false;
  return index > reading + 1 || WRITES_OR_NOUNS.has(name[index]!);
}

function plainlyReads(name: string[], description: string): boolean {
  const at = name.findIndex((word) => READS.has(word));
  if (at < 0) return false;
  const verb = name[at]!;
  // In wiki_page_get and todo_list, the description settles that the word is the verb.
  const isConfirmed = verb !== "fetch" && leadingVerbs(description).some((it) => READS.has(it));
  if (at > (isConfirmed ? MOST_PREFIX_WORDS : 1)) return false;
  const rest = name.slice(at + 1);
  if (rest.some((word) => JOINS.has(word) || isIn(WRITES, word) || ACTS.has(word))) return false;
  // A bare query is any statement at all.
  if (verb === "query" && rest.every((word) => /^(?:sql|db|database|raw)$/.test(word))) {
    return false;
  }
  if (MAY_BE_NOUNS.has(verb) && isIn(WRITES_WHEN_LEADING, rest.at(-1) ?? "")) return false;
  if (MAY_BE_NOUNS.has(verb) && rest.length === 1 && ACTS_WHEN_LEADING.has(rest[0]!)) return false;
  if (at === 0) return true;

  const prefixActs = [WRITES, WRITES_WHEN_LEADING, ACTS, ACTS_WHEN_LEADING].some((it) =>
    name.slice(0, at).some((word) => isIn(it, word) || JOINS.has(word))
  );
  // In shred_list or seen_read, the prefix may be a verb that we do not know; git_fetch writes.
  const verbMayBeNoun = rest.length === 0 && /^(?:list|view|count|read|fetch)$/.test(verb);
  return !prefixActs && (!verbMayBeNoun || isConfirmed);
}

/** The first word of a description, and what it may be without an ending: "Lists" gives "list". */
export function leadingVerbs(description: string): string[] {
  const first = FIRST_WORD.exec(description)?.[1]?.toLowerCase() ?? "";
  return [first, ...[/s$/, /es$/].map((it) => first.replace(it, "")), first.replace(/ies$/, "y")];
}

/** Whether a description starts with a verb that writes, or with what passed for a name's prefix. */
function describesWriting(description: string, [prefix = ""]: string[]): boolean {
  const [first, ...stems] = leadingVerbs(description);
  if (stems.some((stem) => WRITES.has(stem))) return true;
  // Without its ending, such a word is mostly a noun: "Order history".
  return stems.some((stem) =>
    stem !== first && (WRITES_WHEN_LEADING.has(stem) || (stem === prefix && !READS.has(stem)))
  );
}

/** Whether an attribute, at any depth, chooses what the tool does, and writing is among the choices. */
function offersWriting(root: JsonObject): boolean {
  const choosers = reachableFrom([root], root).flatMap(subschemasOf)
    .filter(({ keyword, key = "" }) => keyword === "properties" && choosesAction(key));
  const parts = reachableFrom(choosers.map(({ schema }) => schema), root, CHOICE_KEYWORDS);
  return parts.some((part) =>
    // What a reference that we cannot follow offers is in doubt.
    (part.$ref !== undefined && pointedAt(part.$ref, root) === undefined) ||
    choicesOf(part).some(isWritingChoice)
  );
}

/** Some schemas, with all that they refer to or hold under the given keywords, or under any. */
function reachableFrom(
  start: JsonObject[],
  root: JsonObject,
  keywords?: Set<string>,
): JsonObject[] {
  // The set is its own work list, so that a cycle ends and depth costs no stack.
  const found = new Set(start);
  for (const schema of found) {
    const target = pointedAt(schema.$ref, root);
    if (isObject(target)) found.add(target);
    for (const inner of subschemasOf(schema)) {
      if (keywords?.has(inner.keyword) ?? true) found.add(inner.schema);
    }
  }
  return [...found];
}

/** Every value that a sample may be taken from. Without a closed list, the words of one count. */
function choicesOf(schema: JsonObject): (Json | undefined)[] {
  const isClosed = schema.const !== undefined || schema.enum !== undefined;
  const text = isClosed ? "" : asString(schema.description) ?? "";
  return [
    ...[schema.const, schema.default, schema.enum, schema.examples, schema.example].flat(2),
    ...text.match(LISTED_WORD) ?? [],
    ...wordsOf(asString(schema.pattern) ?? ""),
  ];
}

function isWritingChoice(choice: Json | undefined): boolean {
  const name = wordsOf(asString(choice) ?? "");
  const [verb = ""] = name;
  // As a tool's name, a lone add or merge may only compute.
  return isIn(WRITES, verb) || (name.length === 1 && isIn(WRITES_WHEN_LEADING, verb)) ||
    plainlyWrites(name);
}
