/** What a tool's name says beyond doubt, which is enough to contradict its annotations. */
import { wordsOf } from "../../common/text.ts";
import { EXAMINES, READS, WRITES, WRITES_OR_NOUNS } from "./verbs.ts";
import { words } from "./words.ts";

/** Verbs that leave nothing to undo. `remove` and `drop` are often milder: a label, a dragged item. */
const DESTROYS = words("delete destroy erase purge wipe");

/** Whether a name has a verb that writes. */
export function namesWriting(name: string): boolean {
  return actsBy(WRITES, name);
}

/** Whether a name has a verb that destroys. */
export function namesDestruction(name: string): boolean {
  return actsBy(DESTROYS, name);
}

/** A verb stands first, after a product's prefix, or last. Beside a reading one, it is a noun. */
function actsBy(verbs: Set<string>, name: string): boolean {
  const all = wordsOf(name);
  if (verbs.has(all[0] ?? "")) return true;
  if (all.some((word) => READS.has(word) || EXAMINES.has(word))) return false;
  const last = all.at(-1) ?? "";
  return verbs.has(all[1] ?? "") || (verbs.has(last) && !WRITES_OR_NOUNS.has(last));
}
