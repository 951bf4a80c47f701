/** What the words of a tool that may write say about the data that it can reach. */
import { wordsOf } from "../../common/text.ts";
import { JOINS } from "./actions.ts";
import { EFFECTS } from "./effects.ts";
import { ACTS, DESTROYS, EXAMINES, isIn, READS, surelyWrites, WRITES } from "./verbs.ts";
import { LONGEST_READ, words } from "./words.ts";

/**
 * "reads": by its words it changes nothing. "adds": it sends or runs something. "creates": it makes
 * a record. "stores": so it does, in place of any with that name. "changes": it alters or removes
 * what is there. "acts": nothing is known.
 */
export type Stance = "reads" | "adds" | "creates" | "stores" | "changes" | "acts";

const CREATES = words("book draft log open record remember schedule start submit");
const STORES = words("put save set store upload upsert write");
const ADDS = words("append comment exec execute invoke notify reply run send");
const COMPUTES = words(
  `build convert count decode echo encode evaluate export extract generate greet
  help info parse ping provide render report return roll simulate translate`,
);
const CHANGES = words(
  `adjust archive block checkout clean close commit compact complete dedupe deploy empty finish
  fix gc import init initialise initialize load lock login merge optimize patch pause process push rebase redo
  reopen repair resolve resume seed setup sort sweep switch tidy transfer undo upgrade downgrade resize scale`,
);

/** Verbs that put a record out of sight, where none deletes it. */
export const ARCHIVES = words("archive trash discard");

/** Words for a state, which end a name without naming a thing: mark_task_done. */
export const STATES = words(`complete completed completion done state status priority title name
  description assignee label tag field`);

/** The states with which a record's life starts and ends. */
export const STATE_WORDS = {
  first: /^(?:open|to.?do|new|pending)$/i,
  last: /done|complet|closed|resolved/i,
};

/** What other records are kept in. One that the run did not make is somebody's. */
export const CONTAINERS = words(`account board branch bucket channel cluster collection database
  group namespace organization owner project queue repository room session table team tenant vault
  workspace`);

/** Names for either end of a move or a link, which say nothing of its kind. */
export const SOURCES = words("from source src old");
export const TARGETS = words("to destination dest dst target into new parent");

/** Words for the part that a record plays beside another: depends_on_task_id. */
export const RELATIONS = words(
  "blocked blocker blocking by child depend linked on other related with",
);

/** Text that picks how a tool works, and names no record. */
export const SETTINGS = words(
  `action category format kind level method mode operation order priority
  role severity sort state status style type unit visibility`,
);

/** Whether a choice of this name may say which table an id belongs to: `entity_type`. */
export function choosesType(name: string): boolean {
  return /^(?:type|kind|entity|resource)$/.test(wordsOf(name).at(-1) ?? "");
}

/** Whether a tool acts beyond the record that it is given: set_default_project, restore_backup. */
export function reachesFurther(tool: string): boolean {
  const name = wordsOf(tool).join(" ");
  return /\b(?:default|active|current|primary|switch|checkout|except|others?|(?:to|on|in|for) (?:all|every\w*))\b|\b(?:restore|rollback|revert|apply|load)\b.*\b(?:backup|snapshot|checkpoint|migration|version)|\b(?:backup|snapshot|checkpoint) (?:restore|apply|load)/
    .test(name);
}

/** Whether a switch, or a choice, widens a call from one record to others. */
export function widens(name: string, value: unknown): boolean {
  return value === true
    ? /\b(?:all|every\w*|global\w*|bulk|others?|default|primary|existing)\b/.test(
      wordsOf(name).join(" "),
    )
    : typeof value === "string" &&
      /^(?:\*|all|everything|global)$|[_ -]all$|^clear.?all/i.test(value);
}

/** Whether an argument of this name moves a record into another state. */
export function setsState(name: string): boolean {
  return /status|state|done|complet|archiv|clos|lock|activ|enabl|delet|publish|resolv|action|operation/i
    .test(name);
}

/** What a tool that may write does, by its name, else its description, else its annotations. */
export function stanceOf(name: string, description: string, isDestructive: unknown): Stance {
  const all = wordsOf(name.slice(0, 200));
  const text = description.slice(0, LONGEST_READ);
  const lead = wordsOf(text.slice(0, 60).replace(/^this (?:tool|function) (?:will )?/i, ""))[0] ??
    "";
  const told = [lead, lead.replace(/s$/, ""), lead.replace(/es$/, "")].map(stanceOfVerb).find(
    Boolean,
  );
  // At the end of a name, log and record are nouns.
  const stances = all.map((word, at) =>
    at > 0 && at === all.length - 1 && /^(?:book|draft|log|record|schedule)$/.test(word)
      ? undefined
      : stanceOfVerb(word)
  );
  const isHarmful = (word: string, at: number): boolean =>
    stances[at] === "changes" &&
    (DESTROYS.has(word) || surelyWrites(word) || JOINS.has(all[at - 1] ?? ""));
  // In comment_create or log_list, the first word is the noun.
  const first = all.find((_, at) => stances[at]) ?? "";
  const telling = all.findIndex((word) => EFFECTS.has(word));
  const isNoun = !WRITES.has(first) && !READS.has(first) &&
    (CREATES.has(first) || stances[telling] !== "reads");
  let stance = (isNoun ? stances[telling] : undefined) ?? stances.find(Boolean) ?? told ?? "acts";
  // In track_habit, the verb does not only examine.
  if (stance === "reads" && !READS.has(first) && /^(?:track|check)$/.test(first) && told) {
    stance = told;
  }
  if (stance === "creates" && all.includes("update")) return "stores";
  if (all.some(isHarmful) || told === "changes" && stance !== "stores" && stance !== "creates") {
    return "changes";
  }
  if (stance === "creates" && /overwrit|replac|in place of|upsert|or updates?\b/i.test(text)) {
    stance = "stores";
  }
  if (
    stance === "acts" && (isDestructive === true || all.some((it) => /^(?:all|bulk)$/.test(it)))
  ) {
    return "changes";
  }
  return stance === "acts" && isDestructive === false ? "adds" : stance;
}

/** Whether a word is a verb of any stance. */
export function isAnyVerb(word: string): boolean {
  return stanceOfVerb(word) !== undefined;
}

function stanceOfVerb(word: string): Stance | undefined {
  if (STORES.has(word)) return "stores";
  if (CREATES.has(word) || EFFECTS.get(word) === "create") return "creates";
  if (ADDS.has(word)) return "adds";
  if ([READS, EXAMINES, COMPUTES].some((verbs) => verbs.has(word))) return "reads";
  const changes = [WRITES, ACTS, CHANGES, DESTROYS].some((verbs) => isIn(verbs, word));
  return changes || surelyWrites(word) ? "changes" : undefined;
}
