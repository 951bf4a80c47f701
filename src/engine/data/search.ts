/** Follows a recipe: asks sources, and the sources behind them, until keys turn up that fit together. */
import { canonical, type Json, type JsonObject } from "../../common/json.ts";
import type { Task } from "../conversation/task.ts";
import { valueAt, withValue } from "../model/path.ts";
import type { Fit, Key, Lookup, Need } from "../model/recipe.ts";
import type { RunState } from "../run/run_state.ts";
import { IDS } from "../wording/keys.ts";
import { type FoundKey, referenceIn } from "./keys.ts";
import { callKey, Listings } from "./listings.ts";
import { pathsAmong } from "./paths.ts";
import { type DataRecord, scalarText } from "./record.ts";

/** How many calls one search may make, and how many keys it takes from one answer. */
const MOST_CALLS = 16;
const MOST_KEYS = 4;
const MOST_QUESTIONS = 200;
/** How deep it looks for a file. */
const MOST_SUBFOLDERS = 2;

/** A value for one need. */
export interface Choice {
  need: Need;
  value: Json;
  /** Absent for a value that the user gave. */
  origin?: string;
  found?: FoundKey;
  /** The server lists it as such a key, or as belonging with one. */
  sure?: boolean;
}

/** Arguments as far as they are filled in. */
export interface Filled {
  args: JsonObject;
  choices: Choice[];
  /** Every choice that led here, those for sources too, the latest first. */
  context: Choice[];
}

/** Takes one outcome of a search, and says whether that will do. */
export type Visit = (filled: Filled) => Task<boolean>;

/** What one source is asked for, and who hears of each key that it has. */
interface Question {
  lookup: Lookup;
  need: Need;
  fit: Fit;
  take(found: FoundKey, context: Choice[]): Task<boolean>;
}

/** One search, with its own allowance of calls. */
export class Search {
  /** Answers that were known count too, so that the outcome does not depend on what ran before. */
  private readonly asked = new Set<string>();
  private questions = 0;

  constructor(
    private readonly lookups: Lookup[],
    private readonly run: RunState,
    private readonly listings = run.store(Listings),
    private readonly mayCall = true,
  ) {}

  /**
   * Visits each way to meet some needs, best first, until one will do. A need that nothing meets
   * keeps its sample, but a source is not asked with a made-up id.
   */
  *fill([need, ...rest]: Need[], filled: Filled, visit: Visit, isSource = false): Task<boolean> {
    if (!need) return yield* visit(filled);
    let offered = false;
    const offer = (choice: Choice, context = filled.context): Task<boolean> => {
      offered = true;
      return this.fill(rest, withChoice({ ...filled, context }, choice), visit, isSource);
    };
    const known = knownIn(filled.context, need);
    if (known) return yield* offer(known);
    if (need.sample === undefined) {
      return yield* offer({ need, value: valueAt(filled.args, need.into)! });
    }

    // Two records that were picked apart from each other need not belong together.
    const isFirst = !filled.choices.some(({ found }) => found);
    for (const [index, fit] of need.from ?? []) {
      const lookup = this.lookups[index]!;
      const origin = `the answer of ${lookup.name}`;
      const take = (found: FoundKey, context: Choice[]): Task<boolean> =>
        offer({ need, value: found.value, origin, found, sure: found.sure && isFirst }, context);
      if (yield* this.ask({ lookup, need, fit, take }, filled.context)) return true;
    }
    for (const value of offered ? [] : need.tries ?? []) {
      if (yield* offer({ need, value, origin: "a common value" })) return true;
    }
    if (offered || (isSource && IDS.has(need.key))) return false;
    return yield* this.fill(rest, filled, visit, isSource);
  }

  /** The first few ways to meet some needs. */
  *first(count: number, needs: Need[], filled: Filled): Task<Filled[]> {
    const ways = new Map<string, Filled>();
    yield* this.fill(needs, filled, function* (way): Task<boolean> {
      const key = count === 1 ? "" : canonical(way.args);
      if (!ways.has(key)) ways.set(key, way);
      return ways.size === count;
    });
    return [...ways.values()];
  }

  /** Offers the keys that a source gives, under each way to call it. */
  private *ask(question: Question, context: Choice[], depth = 0): Task<boolean> {
    // Several keys with several candidates each have more combinations than are worth a look.
    if (this.questions++ > MOST_QUESTIONS) return false;
    const { args = {}, needs = [] } = question.lookup;
    const visit = (filled: Filled): Task<boolean> => this.offerKeys(question, filled, depth);
    return yield* this.fill(needs, { args, choices: [], context }, visit, true);
  }

  private *offerKeys(question: Question, filled: Filled, depth: number): Task<boolean> {
    const { lookup, need, fit, take } = question;
    const records = yield* this.recordsOf({ ...lookup, args: lookup.args && filled.args });
    const listed = this.listings.keysIn(records, need, fit, this.run.mark);
    const folder = filled.choices.find((it) => it.need.noun === "directory");
    const paths = (noun: string): FoundKey[] => pathsAmong(listed, noun, scalarText(folder?.value));
    const isPath = need.key === "path" && /^(?:file|directory)$/.test(need.noun);
    for (const found of (isPath ? paths(need.noun) : listed).slice(0, MOST_KEYS)) {
      // A server may list the very credential that it was given.
      if (this.run.settings.secrets().redact(found.text) !== found.text) continue;
      if (yield* take(found, filled.context)) return true;
    }
    if (!folder || !isPath || depth === MOST_SUBFOLDERS) return false;
    for (const { value } of paths("directory").slice(0, MOST_KEYS)) {
      const context = [{ ...folder, value }, ...filled.context];
      if (yield* this.ask(question, context, depth + 1)) return true;
    }
    return false;
  }

  private *recordsOf(lookup: Lookup): Task<DataRecord[]> {
    const key = callKey(lookup);
    if (this.asked.size < MOST_CALLS) this.asked.add(key);
    if (!this.asked.has(key)) return [];
    return this.mayCall
      ? yield* this.listings.fetch(lookup, this.run, key)
      : this.listings.of(lookup) ?? [];
  }
}

/** Arguments with one more value in its place. */
export function withChoice({ args, choices, context }: Filled, choice: Choice): Filled {
  return {
    args: withValue(args, choice.need.into, choice.value),
    choices: [...choices, choice],
    context: [choice, ...context],
  };
}

/** The value that goes with the choices made so far: the same key, or one that a record names. */
function knownIn(context: Choice[], need: Need): Choice | undefined {
  const same = context.find((it) => isSameKey(it.need, need));
  if (same) {
    const value = need.type === "integer" || !same.found ? same.value : same.found.text;
    return { ...same, need, value, sure: true };
  }
  if (need.sample === undefined) return undefined;
  for (const { found: chosen, origin } of context) {
    const found = chosen && referenceIn(chosen.record, need);
    if (found) return { need, value: found.value, origin, found, sure: true };
  }
  return undefined;
}

function isSameKey(one: Key, other: Key): boolean {
  return one.noun !== "" && one.noun === other.noun &&
    (one.key === other.key || one.key === "" || other.key === "") &&
    (other.type !== "integer" || one.type === "integer");
}
