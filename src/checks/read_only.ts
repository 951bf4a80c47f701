import { asObject, asString, type JsonObject } from "../common/json.ts";
import { wordsOf } from "../common/text.ts";

const words = (text: string): Set<string> => new Set(text.trim().split(/\s+/));

const READS = words(`count describe fetch find get inspect list lookup query read retrieve search
  show view`);

/** Verbs that change something, wherever they stand in a name. */
const WRITES = words(`activate add append apply approve assign attach ban buy cancel change clear
  click clone create deactivate decrement del delete destroy detach disable dismiss drop edit enable
  erase evict expire flush grant increment insert install invalidate invite kill logout mark migrate
  modify move mute overwrite pay pop prune publish purchase purge put reboot rebuild refund register
  reindex reject remove rename reorder replace reply reset restart restore revert revoke rm rollback
  rotate save sell send set shutdown start stop submit subscribe sync terminate toggle truncate
  update upload upsert wipe withdraw write`);

/** Verbs that write when they lead a name, and are mostly nouns after a reading verb. */
const WRITES_WHEN_LEADING = words(`archive block book charge close comment commit copy deploy fork
  import lock merge order patch pin post push schedule share store transfer`);

/** Verbs that may or may not write, so that they are no product prefix. */
const OTHER_ACTIONS = words(`accept ack acknowledge build call clean cleanup complete configure
  confirm connect consume convert do download empty exec execute export finish fix flag follow force
  format generate index init invoke launch load make manage new open process refresh release
  resolve retry run select shuffle sort switch tag track trigger trim use`);

/** Verbs that only compute when all that they act on is plain data: add, add_numbers. */
const COMPUTES = words(
  "add append decrement increment merge order replace reorder rotate truncate",
);
const PLAIN_DATA = words(
  `calc calculator date dates days float floats int integer integers ints math
  matrices num number numbers nums string strings text two values vectors`,
);

const JOINS = words("and or then n");

/** `unlock` and `resend` act like `lock` and `send`. */
function isIn(verbs: Set<string>, word: string): boolean {
  return verbs.has(word) || verbs.has(word.replace(/^(?:un|re)(?=...)/, ""));
}

/**
 * Whether a tool may be called by default. Annotations are hints from the server, so a name that
 * plainly writes overrules them; without them, only a name that plainly reads will do.
 */
export function isReadOnly(tool: JsonObject): boolean {
  const { readOnlyHint, destructiveHint } = asObject(tool.annotations);
  const name = wordsOf(asString(tool.name) ?? "");
  if (readOnlyHint === true) return !plainlyWrites(name);
  if ((readOnlyHint ?? null) !== null || destructiveHint) return false;
  return plainlyReads(name) && !describesWriting(asString(tool.description) ?? "");
}

function plainlyWrites(name: string[]): boolean {
  if (name.every((word) => COMPUTES.has(word) || PLAIN_DATA.has(word))) return false;
  const firstRead = name.findIndex((word) => READS.has(word));
  return name.some((word, index) => {
    const joined = JOINS.has(name[index - 1] ?? "");
    // Further on, a verb is part of what is read: get_workspace_update.
    const isObjectOfReading = firstRead >= 0 && index > firstRead + 1 && !joined;
    if (isIn(WRITES, word)) return !isObjectOfReading;
    return isIn(WRITES_WHEN_LEADING, word) && (joined || (index <= 1 && firstRead < 0));
  });
}

function plainlyReads(name: string[]): boolean {
  const at = name.findIndex((word) => READS.has(word));
  if (at < 0 || at > 1) return false;
  const verb = name[at]!;
  const rest = name.slice(at + 1);
  if (rest.some((word) => JOINS.has(word) || isIn(WRITES, word))) return false;
  // A bare query is any statement at all.
  if (verb === "query" && rest.every((word) => /^(?:sql|db|database|raw)$/.test(word))) {
    return false;
  }
  // In list_push or view_share, the first word is the noun.
  const lastActs = rest.length === 1 && isIn(WRITES_WHEN_LEADING, rest[0]!);
  if (lastActs && /^(?:list|view|count|search|query)$/.test(verb)) return false;
  if (at === 0) return true;

  const prefixActs = [WRITES, WRITES_WHEN_LEADING, OTHER_ACTIONS].some((it) => isIn(it, name[0]!));
  // In shred_list or seen_read, the prefix may be a verb that we do not know; git_fetch writes.
  const verbMayBeNoun = rest.length === 0 && /^(?:list|view|count|read|fetch)$/.test(verb);
  return !prefixActs && !verbMayBeNoun;
}

function describesWriting(description: string): boolean {
  const first = /^\W*([a-z]+)/i.exec(description)?.[1]?.toLowerCase() ?? "";
  return WRITES.has(first) || WRITES.has(first.replace(/s$/, ""));
}
