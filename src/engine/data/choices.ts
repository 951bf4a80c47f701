/** Between a request and a search for its keys: where the search starts, and what it came to. */
import { asObject, canonical, type JsonObject } from "../../common/json.ts";
import { expandTemplate } from "../../protocol/uri_template.ts";
import type { Delivery, Path } from "../model/delivery.ts";
import { valueAt, withValue } from "../model/path.ts";
import type { ListedSource, Need } from "../model/recipe.ts";
import { messageIn } from "../model/transcript.ts";
import type { BoundValue } from "../model/trial.ts";
import type { Followed } from "../run/call.ts";
import { type Filled, withChoice } from "./search.ts";

interface Start {
  needs: Need[];
  filled: Filled;
}

/** By tool, prompt or template: the keys that its control came to, which its other cases share. */
export class Chosen extends Map<string, Filled> {}

/** The recipe of a request, if it has one. */
export function recipeOf({ bind }: Delivery): ListedSource | undefined {
  return bind?.map(({ from }) => from).find((from) => from.kind === "listed");
}

/** Where a search for other keys than those of a call starts. */
export function unfilled({ outgoing, bound }: Followed, source: ListedSource): Start {
  if (source.template) return startOf(source, source.template.values);
  const sent = asObject(asObject(messageIn(outgoing.body).params).arguments);
  const samples = source.needs.filter((need) => bound.some((it) => isAt(need, it.into.slice(1))));
  return startOf(source, samples.reduce((args, it) => withValue(args, it.into, it.sample!), sent));
}

/** The needs that are open, and the arguments with the user's values and any earlier choices. */
export function startOf({ needs }: ListedSource, args: JsonObject, chosen?: Filled): Start {
  const start: Start = { needs: [], filled: { args, choices: [], context: chosen?.context ?? [] } };
  for (const need of needs) {
    const value = valueAt(args, need.into);
    if (value === undefined) continue;
    const choice = value === need.sample
      ? chosen?.choices.find((it) => isAt(need, it.need.into))
      : { need, value };
    if (choice) start.filled = withChoice(start.filled, choice);
    else start.needs.push(need);
  }
  return start;
}

function isAt({ into }: Need, place: Path): boolean {
  return canonical(into) === canonical(place);
}

/** The tool, prompt or template of a request, as a key of {@link Chosen}. */
export function userOf({ template }: ListedSource, params: JsonObject, { tool }: Delivery): string {
  return template?.text ?? `${tool ? "tool" : "prompt"} ${params.name}`;
}

/** The values that a search came to, with their places in a request's params. */
export function boundBy({ args, choices }: Filled, { template }: ListedSource): BoundValue[] {
  const bound = choices.filter(({ need, value, origin }) =>
    origin && (value !== need.sample || !need.tries)
  )
    .map(({ need, value, origin, sure }) => ({
      into: ["arguments", ...need.into],
      value,
      origin,
      listed: sure ? "sure" as const : "guessed" as const,
    }));
  if (!template || !bound[0]) return bound;
  return [{
    into: ["uri"],
    value: expandTemplate(template.text, args),
    origin: bound[0].origin,
    listed: bound.every((it) => it.listed === "sure") ? "sure" : "guessed",
  }];
}
