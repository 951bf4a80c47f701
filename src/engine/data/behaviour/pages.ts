import type { Task } from "../../conversation/task.ts";
import type { PagesExpectation } from "../../model/behaviour.ts";
import { fail, type Finding, pass, warn } from "../../model/finding.ts";
import { cursorIn, entriesOf, identitiesIn, idOf, listTheSame } from "../entries.ts";
import type { Reading } from "../reading.ts";
import { type Behaviour, shownListings, unproved } from "./procedure.ts";

const check = "data.pages";
const MOST_PAGES = 3;

/** `again` is the last page but one, fetched once more when the last repeats some of it. */
type Paged = { pages: Reading[]; again?: Reading };

/** A cursor, an offset or a page number must lead on to other records. */
export const pages: Behaviour<PagesExpectation, Paged> = {
  check,
  lists: true,
  *gather({ trial: { expect: { argument, by, limit } }, control, vary }): Task<Paged> {
    const known = entriesOf(control).length;
    if (known === 0) return { pages: [] };
    const short = limit ? { [limit[0]]: Math.max(limit[1], known > 2 ? 2 : 1) } : {};
    const pages = [yield* vary(by === "page" ? { ...short, [argument]: 1 } : short)];
    while (pages.length < MOST_PAGES) {
      const last = pages[pages.length - 1]!;
      const seen = pages.flatMap(entriesOf).length;
      // Past its end, a listing may answer with its last page.
      const counted = seen < known ? (by === "page" ? pages.length + 1 : seen) : undefined;
      const next = by === "cursor" ? cursorIn(last) : counted;
      if (next === undefined || entriesOf(last).length === 0) {
        break;
      }
      const page = yield* vary({ ...short, [argument]: next });
      pages.push(page);
      if (repeated(last, page)) return { pages, again: yield* vary(last.args) };
    }
    return { pages };
  },
  judge({ argument, by }, _control, { pages, again }): Finding {
    const [before, last] = pages.slice(-2);
    if (!before || !last) {
      return unproved(check, "the server lists too few records for a second page");
    }
    const { outcome } = last;
    if (outcome.kind === "failed") return outcome.findings.find((it) => it.verdict === "fail")!;
    const details = { expected: "the next records", actual: shownListings(before, last) };
    if (outcome.kind === "refused" && by === "cursor") {
      return fail(check, "the tool refuses the cursor of its own page", {
        ...details,
        server: outcome.words,
      });
    }
    if (outcome.kind !== "accepted") {
      return unproved(check, "the call for the next page did not succeed");
    }
    if (!again) return pass(check);
    if (!listTheSame(before, again)) {
      return unproved(check, "the listing changed between its pages");
    }
    const isIgnored = listTheSame(before, last);
    // Entries without ids may be alike, and an offset may count from one.
    const hasIds = entriesOf(last).every((it) => (idOf(it) ?? it.guesses?.id) !== undefined);
    const isPlain = isIgnored ? hasIds || before.text === last.text : hasIds && by !== "offset";
    if (!isIgnored && !hasIds) return unproved(check, "the records cannot be told apart");
    const message = isIgnored
      ? `'${argument}' has no effect`
      : "a page repeats records of the one before";
    return (isPlain ? fail : warn)(check, message, details);
  },
};

function repeated(before: Reading, page: Reading): boolean {
  const seen = new Set(identitiesIn(before));
  return identitiesIn(page).some((identity) => seen.has(identity));
}
