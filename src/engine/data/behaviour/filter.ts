import type { Task } from "../../conversation/task.ts";
import type { FilterExpectation } from "../../model/behaviour.ts";
import { fail, type Finding, pass, warn } from "../../model/finding.ts";
import { plainName } from "../../wording/keys.ts";
import { entriesOf } from "../entries.ts";
import type { Reading } from "../reading.ts";
import { fieldText } from "../record.ts";
import { type Behaviour, shownListings, unproved } from "./procedure.ts";

const check = "data.filter";

type Filtered = { member: string; reading: Reading; others: string[] };

/** A filter on an enum must leave out the records that have another of its members. */
export const filter: Behaviour<FilterExpectation, Filtered[]> = {
  check,
  lists: true,
  *gather({ trial: { expect }, control, vary }): Task<Filtered[]> {
    const held = membersIn(control, expect);
    const tried: Filtered[] = [];
    let member = held.length === 1 ? expect.members.find((it) => it !== held[0]) : held[0];
    // One member may include another, as closed does merged. No two include each other.
    while (member !== undefined && tried.length < 2) {
      const reading = yield* vary({ [expect.argument]: expect.inList ? [member] : member });
      const others = membersIn(reading, expect).filter((it) => it !== member);
      tried.push({ member, reading, others });
      member = others[0];
    }
    return tried;
  },
  judge(expect, control, [first, second]): Finding {
    const { argument } = expect;
    if (!first) return unproved(check, `no listed record shows its '${argument}'`);
    if (first.reading.outcome.kind !== "accepted") {
      return unproved(check, "the call with a filter did not succeed");
    }
    const isHeld = membersIn(control, expect).includes(first.member);
    if (!second) {
      if (!isHeld || entriesOf(first.reading).length > 0) return pass(check);
      return warn(check, `the filter '${argument}' leaves out records that match it`, {
        expected: `the records with '${first.member}'`,
        actual: shownListings(control, first.reading),
      });
    }
    const isMutual = second.others.includes(first.member);
    if (isHeld && !isMutual) return pass(check);
    return (isMutual ? fail : warn)(check, `the filter '${argument}' has no effect`, {
      expected: `only records with '${first.member}'`,
      actual: `${shownListings(first.reading)}, some with '${second.member}'`,
    });
  },
};

/** The members that the entries of a listing have: in a field of that name, or in brackets. */
function membersIn(reading: Reading, { argument, members }: FilterExpectation): string[] {
  const held = new Set(
    entriesOf(reading).flatMap((record) => {
      const field = fieldText(record, plainName(argument));
      const tags = field === undefined ? record.text?.match(/[[(][^[\]()]+[\])]/g) ?? [] : [field];
      // A line may have other brackets too, such as a check box or an id.
      const named = tags.map(plainName).filter((it) => members.map(plainName).includes(it));
      return named.length === 1 ? named : [];
    }),
  );
  return members.filter((member) => held.has(plainName(member)));
}
