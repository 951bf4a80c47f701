/** The verbs in the names of tools, by what they do. */
import { words } from "./words.ts";

/** Verbs that only read. */
export const READS = words(
  `count describe fetch find get inspect list lookup query read retrieve search
  show view`,
);

/** In list_push or search_index_delete, the first word is a noun. */
export const MAY_BE_NOUNS = words("count list query search view");

/** Verbs that suit a read-only tool, though they are no proof of one. */
export const EXAMINES = words(
  `analyse analyze calculate check compare compute estimate explain preview
  summarise summarize track validate verify`,
);

/** Verbs that change something, unless they name what is read: get_change_log. */
export const WRITES_OR_NOUNS = words(
  `change edit grant install invite mark pay purchase refund register
  reply reset rollback set start stop sync update upload`,
);

/** Verbs that change something, wherever they stand in a name. */
export const WRITES = words(
  `activate add append apply approve assign attach ban buy cancel clear click
  clone create deactivate decrement del delete destroy detach disable discard dismiss drop enable
  enroll erase evict expire flush forget increment insert invalidate kill logout migrate modify
  move mutate mute notify nuke overwrite pop prune publish purge put reboot rebuild reindex reject remove
  rename reorder replace restart restore revert revoke rm rotate save sell send shred shutdown submit
  subscribe terminate toggle truncate upsert wipe withdraw write ${[...WRITES_OR_NOUNS].join(" ")}`,
);

/** Verbs that write when they lead a name, and are mostly nouns after a reading verb. */
export const WRITES_WHEN_LEADING = words(
  `archive block book charge close comment commit copy deploy fork
  import lock merge order patch pin post push schedule share store transfer`,
);

/** Verbs that may or may not write, so that they are a second action wherever they stand. */
export const ACTS = words(
  `accept ack acknowledge acquire cleanup configure confirm consume exec execute
  extend hide invoke refresh shuffle trim vacuum`,
);

/** More such verbs. They are often nouns, so they only count as being no product prefix. */
export const ACTS_WHEN_LEADING = words(
  `alter broadcast build bump call claim clean compact complete connect
  convert define do download duplicate empty export fill finish fix flag follow force format forward
  generate index init initialise initialize launch load log make manage materialize new open optimize
  persist populate prepare print process provision record release repair resolve retry run seed select
  setup sort switch tag track trigger use warm`,
);

/** Verbs that only compute when all that they act on is plain data: add, add_numbers. */
export const COMPUTES = words(
  "add append decrement increment merge order replace reorder rotate truncate",
);

/** Verbs that lose data, and are hardly ever anything else. */
export const DESTROYS = words(
  "delete destroy drop erase overwrite prune purge remove shred trash wipe",
);

/** Words that do harm as a value, though no tool is named by them alone. */
const HARMS = words(
  `autofix bgsave clobber deletion dequeue drain mkcol mutation proppatch removal sigkill sigterm
  deleteall destructive dropdb expunge flushall flushdb force getdel getset halt
  hdel hset lpop lpush mkfs poweroff readwrite reset rmdir rpop rpush sadd srem uninstall unlink`,
);

/** More verbs that write as a choice or a switch: `fix: true`. */
export const WRITES_AS_CHOICE = words(
  "checkout claim clean compact fix gc lease persist rebase repair rw snooze stash take",
);

/** Whether a word changes something, and is no noun for what is read. */
export function surelyWrites(word: string): boolean {
  return isIn(WRITES, word) && !isIn(WRITES_OR_NOUNS, word) || DESTROYS.has(word) ||
    HARMS.has(word);
}

/** Whether a list has a verb. `unlock` and `resend` act like `lock` and `send`. */
export function isIn(verbs: Set<string>, word: string): boolean {
  return verbs.has(word) || verbs.has(word.replace(/^(?:un|re)(?=...)/, ""));
}
