import type { Task } from "../../conversation/task.ts";
import type { LimitExpectation } from "../../model/behaviour.ts";
import { fail, type Finding, pass, warn } from "../../model/finding.ts";
import { entriesOf, idOf } from "../entries.ts";
import type { Reading } from "../reading.ts";
import { type Behaviour, shownListings, unproved } from "./procedure.ts";

const check = "data.limit";

/** A listing that is longer than the least limit must get shorter with it. */
export const limit: Behaviour<LimitExpectation, Reading | undefined> = {
  check,
  lists: true,
  *gather(
    { trial: { expect: { limit: [argument, least] } }, control, vary },
  ): Task<Reading | undefined> {
    return entriesOf(control).length > least ? yield* vary({ [argument]: least }) : undefined;
  },
  judge({ limit: [argument, least] }, control, limited): Finding {
    if (!limited) return unproved(check, "the server lists too few records to pass a limit");
    if (limited.outcome.kind !== "accepted") {
      return unproved(check, "the call with a limit did not succeed");
    }
    const [all, entries] = [entriesOf(control), entriesOf(limited)];
    const [first] = entries;
    if (!first || entries.length <= least) return pass(check);
    const isShorter = entries.length < all.length;
    // Beside rows there may be a longer list of columns, which the limit is not about.
    const boundsAnother = limited.records.some((it) =>
      it.list !== undefined && it.list !== first.list && it.depth === 0
    );
    if (
      first.list !== all[0]!.list || (!isShorter && limited.records.length < control.records.length)
    ) {
      return pass(check);
    }
    if (boundsAnother && first.under !== "") {
      return unproved(check, "the answer holds several lists");
    }
    // A line of text without an id may be a heading.
    const isPlain = first.text === undefined || idOf(first) !== undefined ||
      (!isShorter && first.guesses?.id !== undefined && entries.length > least + 1);
    if (!isPlain && (isShorter || entries.length <= least + 2)) {
      return isShorter ? pass(check) : unproved(check, "the records cannot be counted");
    }
    return (isPlain ? fail : warn)(
      check,
      `'${argument}' ${isShorter ? "is exceeded" : "has no effect"}`,
      {
        expected: `at most ${least}`,
        actual: shownListings(limited),
      },
    );
  },
};
