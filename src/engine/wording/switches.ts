/** Which setting of a yes-or-no argument is harmless. */
import type { Json } from "../../common/json.ts";
import { wordsOf } from "../../common/text.ts";
import { choosesData, mayWrite, NEGATIONS } from "./actions.ts";
import { DESTROYS, surelyWrites } from "./verbs.ts";
import { type Argument, byWord, keysOf, words } from "./words.ts";

const HOLDS_BACK = "dryrun simulate whatif validateonly checkonly readonly peek";

const SWITCHES = byWord([
  [`${HOLDS_BACK} preview safe`, true],
  ["force overwrite recursive recursively cascade purge prune delete destroy remove drop", false],
  ["permanent permanently hard confirm confirmed wait follow watch all", false],
]);

const HOLDING_BACK = words(HOLDS_BACK);

/** A switch that starts like this is about what is shown: `include_archive`, `can_delete`. */
const SHOWS = words("can exclude has hide include is only return show trim truncate with");
const FILLERS = /^(?:allow|also|and|auto|do|enable|should|then)$/;

const FIRST_VERB =
  /^(?:(?:whether|if|when|set|to|true|enabled|also|automatically|permanently|will|it),? )*(\w+?)s?\b/i;

const OFF = /^(?:0|false|keep|never|no|none|off)$/i;

/** Whether a value turns something on or off. Not every switch is a boolean: `cleanup: "none"`. */
export function settingOf(value: Json, { name, members }: Argument): boolean | undefined {
  if (typeof value === "boolean") return value;
  if (typeof value === "object") return undefined;
  const isSwitch = members?.some((it) => OFF.test(String(it))) ??
    /^(?:true|false|yes|no|always|never)$/i.test(String(value));
  return isSwitch && !choosesData(name) ? !OFF.test(String(value)) : undefined;
}

/** The setting with which a switch changes something, such as true for `mark_as_read`. */
export function settingThatWrites({ name, description = "" }: Argument): boolean | undefined {
  if (keysOf(name).some((key) => HOLDING_BACK.has(key))) return false;
  const [first = "", ...rest] = wordsOf(name).filter((word) => !FILLERS.test(word));
  if (SHOWS.has(first)) return undefined;
  if (
    /^(?:keep|leave|preserve)$/.test(first) &&
    /^(?:unread|unseen|messages?|originals?|files?|source|)$/.test(rest[0] ?? "")
  ) {
    return false;
  }
  if (NEGATIONS.has(first)) {
    return surelyWrites(rest[0] ?? "") || /^(?:ack|mark)$/.test(rest[0] ?? "") ? false : undefined;
  }
  if (
    mayWrite(first) || first + rest.join("") === "inplace" || [first, ...rest].some(surelyWrites)
  ) {
    return true;
  }
  const verb = FIRST_VERB.exec(description)?.[1]?.toLowerCase() ?? "";
  return DESTROYS.has(verb) || /^(?:acknowledge|archive|mark|save|send|write)$/.test(verb) ||
    undefined;
}

/** The harmless setting of a switch, when its name shows that the other one may do harm. */
export function harmlessSwitch(name: string): boolean | undefined {
  const keys = keysOf(name);
  const setting = keys.map((key) => SWITCHES.get(key)).findLast((found) => found !== undefined);
  const isNegated = NEGATIONS.has(keys.at(-1) ?? "");
  return setting === undefined || isNegated ? undefined : setting;
}

/** Whether a member of an enum, or a switch, names a drastic action such as "delete". */
export function isDrastic(name: string): boolean {
  return /delete|destroy|remove|drop|prune|purge|force|overwrite|kill|reset/i.test(name);
}
