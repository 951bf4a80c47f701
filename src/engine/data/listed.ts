/** Puts keys from the server's own listings into a request, and tries others when they fail. */
import { asObject, canonical } from "../../common/json.ts";
import { expandTemplate } from "../../protocol/uri_template.ts";
import type { Task } from "../conversation/task.ts";
import type { SuccessExpectation } from "../model/expectation.ts";
import { withValue } from "../model/path.ts";
import type { CursorSource, ListedSource } from "../model/recipe.ts";
import { messageIn } from "../model/transcript.ts";
import type { Trial } from "../model/trial.ts";
import { type Followed, makeCall } from "../run/call.ts";
import type { Resolution, Resolver, RunState } from "../run/run_state.ts";
import { cursorIn, entriesOf } from "./entries.ts";
import { boundBy, Chosen, recipeOf, startOf, unfilled, userOf } from "./choices.ts";
import { Listings } from "./listings.ts";
import { onlyReads, read, type Reading, readingOf } from "./reading.ts";
import { Search } from "./search.ts";

/** How many other keys or queries a control is tried with. */
const MOST_RETRIES = 4;

/** How well a call did. */
const [REFUSED, EMPTY, GOOD] = [0, 1, 2];

/** Keys from the server's own listings, in place of the samples that still stand. */
export const listed: Resolver<ListedSource> = function* (
  source,
  { params, delivery },
  run,
): Task<Resolution> {
  if (!onlyReads(delivery, run)) return undefined;
  const { template } = source;
  if (template && params.uri !== expandTemplate(template.text, template.values)) return undefined;
  const args = template?.values ?? asObject(params.arguments);
  const chosen = run.store(Chosen).get(userOf(source, params, delivery));
  const { needs, filled } = startOf(source, args, chosen);
  const [first = filled] = yield* new Search(source.lookups, run).first(1, needs, filled);
  return { value: null, values: boundBy(first, source) };
};

/** The cursor that the same call gives for its next page. */
export const cursor: Resolver<CursorSource> = function* (
  { short, dispensable },
  { into, params, delivery },
  run,
): Task<Resolution> {
  const { [into[1]!]: sample, ...args } = asObject(params.arguments);
  const call = {
    name: String(params.name),
    args: { ...args, ...short },
    delivery: { mirrors: delivery.mirrors },
  };
  const next = cursorIn(yield* read(call, run));
  if (next === undefined || (typeof sample === "number" && !/^\d+$/.test(next))) {
    return dispensable && { value: null, values: [{ into: ["arguments"], value: args }] };
  }
  return {
    value: typeof sample === "number" ? Number(next) : next,
    origin: "its previous page",
    listed: "guessed",
  };
};

/**
 * Inference proposes, and the answer proves: a control that is refused, or that lists nothing, is
 * sent with other keys. The call that counts is the first that does better, or else the trial.
 */
export function* withBestKeys(
  trial: Trial<Pick<SuccessExpectation, "lists">>,
  run: RunState,
): Task<Followed> {
  const source = recipeOf(trial.delivery);
  if ((!source && !trial.expect.lists) || !onlyReads(trial.delivery, run)) return trial;
  const worth = (reading: Reading): number => {
    if (reading.outcome.kind !== "accepted") return REFUSED;
    if (trial.expect.lists) run.store(Listings).keep(reading);
    return trial.expect.lists && entriesOf(reading).length === 0 ? EMPTY : GOOD;
  };
  const first = readingOf(trial, run);
  let best = { followed: trial as Followed, worth: worth(first) };
  if (!source || best.worth === GOOD || first.outcome.kind === "undecided") return trial;
  // A call that hangs or kills the server is not made again.
  if (first.outcome.kind === "failed") return trial;

  const message = messageIn(trial.outgoing.body);
  const params = asObject(message.params);
  const sent = canonical(params);
  const tried = new Set([sent]);
  // Before a listed key is held against the server, the listing must show it a second time.
  const isInDoubt = best.worth === REFUSED && trial.bound.some((it) => it.listed === "sure");
  let isStillListed = false;
  if (trial.bound.length === 0) run.store(Listings).forgetRefusals();
  const start = unfilled(trial, source);
  const search = new Search(source.lookups, run, isInDoubt ? new Listings() : undefined);
  yield* search.fill(start.needs, start.filled, function* (filled): Task<boolean> {
    const bound = boundBy(filled, source);
    const other = source.template
      ? bound.reduce((all, { into, value }) => withValue(all, into, value), params)
      : { ...params, arguments: filled.args };
    const key = canonical(other);
    isStillListed ||= key === sent;
    if (tried.has(key)) return false;
    tried.add(key);
    const delivery = { ...trial.delivery, bind: undefined };
    const made = yield* makeCall({ method: String(message.method), params: other, delivery }, run);
    if ("check" in made) return true;
    const reading = readingOf(made, run);
    const value = worth(reading);
    // A crash on a real key is what the case has to show.
    if (value > best.worth || reading.outcome.kind === "failed") {
      best = { followed: { ...made, delivery: trial.delivery, bound }, worth: value };
      run.store(Chosen).set(userOf(source, params, delivery), filled);
    }
    return value === GOOD || reading.outcome.kind === "failed" || tried.size > MOST_RETRIES;
  });
  if (best.followed !== trial || !isInDoubt || isStillListed) return best.followed;
  return { ...trial, bound: trial.bound.map((it) => ({ ...it, listed: "guessed" })) };
}
