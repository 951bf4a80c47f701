import type { Task } from "../../conversation/task.ts";
import type { SameRecordExpectation } from "../../model/behaviour.ts";
import { fail, type Finding, pass, warn } from "../../model/finding.ts";
import { saysDenied } from "../../wording/key_refusals.ts";
import { namesAny } from "../../wording/refusals.ts";
import { type FoundKey, keyOf } from "../keys.ts";
import { recipeOf, unfilled } from "../choices.ts";
import { Listings } from "../listings.ts";
import type { Reading } from "../reading.ts";
import { shownCall } from "../../wording/shown_call.ts";
import { fieldText, scalarText } from "../record.ts";
import { type Choice, type Filled, Search } from "../search.ts";
import { canonical } from "../../../common/json.ts";
import { type Behaviour, unproved } from "./procedure.ts";

const check = "data.same-record";
const MOST_RECORDS = 3;
/** How long a listing may go on showing a record that somebody has just deleted. */
const LAG_MS = 2_000;

type Fetched = { key: Choice; reading: Reading };

/** A get must answer each listed key with that record. */
export const sameRecord: Behaviour<SameRecordExpectation, Fetched[]> = {
  check,
  *gather({ trial, control, run, vary }): Task<Fetched[]> {
    const source = recipeOf(trial.delivery)!;
    const { needs, filled } = unfilled(trial, source);
    const waysIn = (listings: Listings, mayCall?: boolean): Task<Filled[]> =>
      new Search(source.lookups, run, listings, mayCall).first(MOST_RECORDS + 1, needs, filled);
    const isSame = (way: Filled, reading: Reading): boolean =>
      canonical(way.args) === canonical(reading.args);
    const fetched: Fetched[] = [];
    for (const way of yield* waysIn(run.store(Listings), false)) {
      const key = way.choices.find(({ found }) => found);
      if (!key || fetched.length === MOST_RECORDS) continue;
      fetched.push({ key, reading: isSame(way, control) ? control : yield* vary(way.args) });
    }
    const missed = fetched.find(isMissed);
    if (!missed) return fetched;
    yield { waitMs: LAG_MS };
    const isListed = (yield* waysIn(new Listings())).some((way) => isSame(way, missed.reading));
    const rest = fetched.filter((it) => !isMissed(it));
    return isListed ? [...rest, { ...missed, reading: yield* vary(missed.reading.args) }] : rest;
  },
  judge(_expect, _control, fetched): Finding {
    const findings = fetched.flatMap((it) => judgeOne(it, fetched) ?? []);
    return findings.find(({ verdict }) => verdict !== "pass") ?? findings[0] ??
      unproved(check, "the answers do not show which record they are about");
  },
};

function isMissed({ key, reading }: Fetched): boolean {
  return key.sure === true && reading.outcome.kind === "refused";
}

function judgeOne(fetched: Fetched, all: Fetched[]): Finding | undefined {
  const { key, reading } = fetched;
  const { outcome } = reading;
  if (outcome.kind === "failed") return outcome.findings.find((it) => it.verdict === "fail");
  if (outcome.kind === "refused" && key.sure && !saysDenied(outcome.words)) {
    const message = `a listed record cannot be fetched: a key from ${key.origin} is refused`;
    return fail("data.fetch", message, {
      expected: "success",
      actual: shownCall(reading),
      server: outcome.words,
    });
  }
  if (outcome.kind !== "accepted") return undefined;

  const asked = key.found!;
  const same = (text: string | undefined, other = asked.text): boolean =>
    text?.toLowerCase() === other.toLowerCase();
  const outer = reading.records.filter(({ depth }) => depth === 0);
  const own = outer.filter((it) =>
    it.under === key.need.noun || it.under === "" || it.text !== undefined
  );
  const keys = own.flatMap((it) => fieldText(it, asked.field ?? "id") ?? []);
  // A number such as 1 may stand anywhere in an answer by chance.
  const shows = (text: string): boolean =>
    !/^\d{1,5}$/.test(text) && namesAny(reading.text.toLowerCase(), [text.toLowerCase()]);
  const isRight = keys.some((it) => same(it)) ||
    (keys.length === 0 &&
      (shows(asked.text) || own.some((it) => same(scalarText(it.guesses?.id)))));
  if (isRight) return pass(check);

  const details = { expected: `the record '${asked.text}'` };
  const wrong = (verdict: typeof fail, got: string): Finding =>
    verdict(check, "the tool answers with another record than the one asked for", {
      ...details,
      actual: `${shownCall(reading)} gave the record '${got}'`,
    });
  const others = all.map((it) => it.key.found!).filter((it) => it.record !== asked.record);
  // The tool may take another of the record's keys than we think, and answer with its id.
  const titleOf = ({ record }: FoundKey): string =>
    keyOf(record, { noun: key.need.noun, key: "title" })?.text ?? "";
  const title = titleOf(asked);
  const [got] = keys;
  if (got !== undefined && !shows(asked.text)) {
    const isAnother = others.some((it) => same(got, it.text));
    if (isAnother || (key.sure && own[0]!.list === undefined)) return wrong(fail, got);
    return key.sure && !shows(title) ? wrong(warn, got) : undefined;
  }
  const twin = all.find((it) =>
    it.key.found!.record !== asked.record && it.reading.text === reading.text
  );
  const shown = twin && others.find((it) => shows(it.text) || shows(titleOf(it)) && !shows(title));
  if (shown && !shows(asked.text)) return wrong(fail, shown.text);
  return shows(title) && !twin ? pass(check) : undefined;
}
