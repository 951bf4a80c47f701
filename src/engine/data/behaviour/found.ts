import type { Task } from "../../conversation/task.ts";
import type { FoundExpectation } from "../../model/behaviour.ts";
import { fail, type Finding, pass, warn } from "../../model/finding.ts";
import { IDS } from "../../wording/keys.ts";
import { entriesOf, idOf } from "../entries.ts";
import { isPutAway } from "../keys.ts";
import type { Reading } from "../reading.ts";
import { Search } from "../search.ts";
import { type Behaviour, shownListings, unproved } from "./procedure.ts";

const check = "data.found";
const MOST_TITLES = 3;

interface Searched {
  origin?: string;
  searches: Reading[];
}

/** A search must find something for a word from the title of a listed record. */
export const found: Behaviour<FoundExpectation, Searched> = {
  check,
  *gather({ trial: { expect: { recipe } }, control, run, vary }): Task<Searched> {
    const [query] = recipe.needs;
    const start = { args: control.args, choices: [], context: [] };
    const searches: Reading[] = [];
    let origin: string | undefined;
    for (
      const { args, choices } of yield* new Search(recipe.lookups, run).first(
        MOST_TITLES,
        recipe.needs,
        start,
      )
    ) {
      const title = choices[0]?.found;
      // Short words may be left out of an index.
      const word = title?.text.match(/\p{L}{4,}/gu)?.sort((one, other) =>
        other.length - one.length
      )[0];
      if (!title || !word || IDS.has(title.field ?? "") || isPutAway(title.record)) continue;
      origin = choices[0]!.origin;
      const reading = yield* vary({ ...args, [query!.into[0]!]: word });
      searches.push(reading);
      if (!isEmpty(reading)) break;
    }
    return { origin, searches };
  },
  judge({ promised }, _control, { origin, searches }): Finding {
    const last = searches[searches.length - 1];
    if (!last) return unproved(check, "no other tool lists a record to search for");
    if (last.outcome.kind !== "accepted") return unproved(check, "the search did not succeed");
    if (!isEmpty(last)) return pass(check);
    // One record may be too new for an index, or be hidden by a default filter.
    return (promised && searches.length > 1 ? fail : warn)(
      check,
      `the search finds no record from ${origin} by its title`,
      {
        expected: "a record",
        actual: shownListings(...searches),
      },
    );
  },
};

function isEmpty(reading: Reading): boolean {
  return reading.outcome.kind === "accepted" && entriesOf(reading).length === 0 &&
    reading.text.length < 1_000 &&
    !reading.records.some((it) => idOf(it) ?? it.fields.title ?? it.fields.name);
}
