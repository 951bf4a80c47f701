/** Whether a choice, or the name of an argument, asks a tool to change something. */
import type { Json } from "../../common/json.ts";
import { wordsOf } from "../../common/text.ts";
import {
  ACTS,
  ACTS_WHEN_LEADING,
  COMPUTES,
  DESTROYS,
  isIn,
  READS,
  surelyWrites,
  WRITES,
  WRITES_AS_CHOICE,
  WRITES_WHEN_LEADING,
} from "./verbs.ts";
import { words } from "./words.ts";

/** Words that join two actions in a name. */
export const JOINS = words("and or then n");

/** Words that turn the verb after them into its opposite. */
export const NEGATIONS = words("disable dont keep never no non not prevent skip without");

/** The arguments that choose between several things that one tool does. */
const CHOOSES_ACTION = words("action cmd command method mode op operation strategy verb");

/** The arguments that choose what is read or how it is shown, where "commit" or "start" is a noun. */
const CHOOSES_DATA = words(
  `align alignment anchor attribute by category column direction entity event
  exclude expand field filter format granularity in include key kind level metric order orderby
  position property resource scope section select sort sortby source state status tag topic type view`,
);

/** The arguments whose every choice is a verb, so that "clean" and "claim" are too. */
const NAMES_STEP = /(?:^| )(?:action|op|operation|verb|then)s?$|^(?:after|on|post) /;
const SHOWS = words("do download export format load log print select");

/** Whether an argument chooses what the tool does. */
export function choosesAction(argument: string): boolean {
  const last = wordsOf(argument).findLast((word) => !/^(?:type|kind|name)$/.test(word));
  return CHOOSES_ACTION.has(last?.replace(/s$/, "") ?? "");
}

/** Whether a word writes if it is a verb. It may be a noun. */
export function mayWrite(word: string): boolean {
  return [WRITES, WRITES_WHEN_LEADING, WRITES_AS_CHOICE, ACTS].some((verbs) => isIn(verbs, word));
}

/** Whether an argument only picks data or their order. */
export function choosesData(argument: string): boolean {
  const last = wordsOf(argument).at(-1) ?? "";
  return !choosesAction(argument) &&
    [last, last.replace(/s$/, ""), last.replace(/ies$/, "y")].some((it) => CHOOSES_DATA.has(it));
}

/** Whether one of an argument's choices, such as "soft_delete" or "POST", names a change. */
export function namesChange(choice: string, argument: string, members: Json[] = []): boolean {
  const name = wordsOf(choice);
  if (NEGATIONS.has(name[0] ?? "")) return false;
  const isRead = READS.has(name[0] ?? "") && !name.some((word) => JOINS.has(word));
  if (name.some((word) => isRead ? DESTROYS.has(word) : surelyWrites(word))) return true;
  const leads = (index: number): boolean => index === 0 || JOINS.has(name[index - 1]!);
  const isVerb = NAMES_STEP.test(wordsOf(argument).join(" "));
  const acts = (word: string): boolean =>
    mayWrite(word) || isVerb && ACTS_WHEN_LEADING.has(word) && !SHOWS.has(word);
  if (!name.some((word, index) => leads(index) && acts(word))) return false;
  // Beside "insert" and "delete", "update" is a verb too.
  return !choosesData(argument) ||
    name.length === 1 &&
      members.some((it) => typeof it === "string" && surelyWrites(it.toLowerCase()));
}

/** Whether sending an argument at all asks for a change: `delete_ids`, `move_to`, `$out`. */
export function asksForChange(argument: string): boolean {
  if (/^\$(?:out|merge|set|unset|inc|push|pull)$/.test(argument)) return true;
  const [verb = "", next = "to"] = wordsOf(argument);
  if (DESTROYS.has(verb) || verb === "new" && /^(?:status|state|name|value)$/.test(next)) {
    return true;
  }
  const isVerb = surelyWrites(verb) && !COMPUTES.has(verb) ||
    /^(?:archive|mark|set|update)$/.test(verb);
  return isVerb && /^(?:to|as|after|all|many|one|status|state)$/.test(next);
}
