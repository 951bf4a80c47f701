import type { JsonObject } from "../../common/json.ts";
import type { Task } from "../conversation/task.ts";
import type { Delivery, Source } from "../model/delivery.ts";
import type { Finding } from "../model/finding.ts";
import { putAt } from "../model/path.ts";
import type { BoundValue } from "../model/trial.ts";
import type { BindingContext, Resolution, Resolver, RunState } from "./run_state.ts";

/** Puts each bound value into `params`. A finding says why one cannot be had. */
export function* bind(
  params: JsonObject,
  delivery: Delivery,
  run: RunState,
): Task<BoundValue[] | Finding> {
  const bound: BoundValue[] = [];
  for (const { into, from } of delivery.bind ?? []) {
    const found = yield* resolve(from, { into, delivery, params, bound }, run);
    if (!found) continue;
    if ("finding" in found) return found.finding;
    for (const one of found.values ?? [{ into, ...found }]) {
      putAt(params, one.into, one.value);
      bound.push(one);
    }
  }
  return bound;
}

/** The value of a source of any kind. */
export function resolve(source: Source, context: BindingContext, run: RunState): Task<Resolution> {
  return (run.parts.resolvers[source.kind] as Resolver<Source>)(source, context, run);
}
