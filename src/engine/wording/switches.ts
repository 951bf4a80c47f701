/** Which setting of a yes-or-no argument is harmless. */
import { byWord, keysOf } from "./words.ts";

const SWITCHES = byWord([
  ["dryrun preview simulate whatif validateonly checkonly readonly safe", true],
  ["force overwrite recursive recursively cascade purge prune delete destroy remove drop", false],
  ["permanent permanently hard confirm confirmed wait follow watch all", false],
]);

/** The harmless setting of a switch, when its name shows that the other one may do harm. */
export function harmlessSwitch(name: string): boolean | undefined {
  const keys = keysOf(name);
  const setting = keys.map((key) => SWITCHES.get(key)).findLast((found) => found !== undefined);
  const isNegated = /^(?:no|skip|disable|prevent|keep)$/.test(keys.at(-1) ?? "");
  return setting === undefined || isNegated ? undefined : setting;
}

/** Whether a member of an enum, or a switch, names a drastic action such as "delete". */
export function isDrastic(name: string): boolean {
  return /delete|destroy|remove|drop|prune|purge|force|overwrite|kill|reset/i.test(name);
}
