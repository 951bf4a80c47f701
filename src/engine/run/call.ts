import { exactText } from "../../common/exact_json.ts";
import { asObject } from "../../common/json.ts";
import type { Exchange } from "../../protocol/exchange.ts";
import { converse } from "../conversation/converse.ts";
import type { Task } from "../conversation/task.ts";
import { valueOf } from "../data/value.ts";
import type { Call } from "../model/delivery.ts";
import type { Finding } from "../model/finding.ts";
import { valueAt } from "../model/path.ts";
import { exactResultOf, lastRound, messageIn, type Transcript } from "../model/transcript.ts";
import type { Prepared } from "../model/trial.ts";
import { prepare } from "./prepare.ts";
import type { RunState } from "./run_state.ts";

/** A request that was followed to its end. */
export type Followed = Prepared & { transcript: Transcript };

/** Makes a call of the engine's own, which nobody judges. A finding says why it was not sent. */
export function* makeCall(
  { method, params, delivery }: Call,
  run: RunState,
): Task<Followed | Finding> {
  const { talk } = run;
  const prepared = yield* prepare(
    exactText(talk.era.request(talk.nextId(), method, params)),
    delivery,
    run,
  );
  return "check" in prepared ? prepared : yield* follow(prepared, run);
}

/** Follows a request to its end, and captures from its result. `first` is its answer, if it was sent. */
export function* follow(prepared: Prepared, run: RunState, first?: Exchange): Task<Followed> {
  const { delivery, outgoing } = prepared;
  // The other kinds of request are about the session itself, so a lost one is their answer.
  const needsSession = delivery.session === undefined || delivery.session === "ends";
  const transcript = needsSession
    ? yield* converse(run.talk, outgoing, first)
    : { rounds: [yield* run.talk.deliver(outgoing, first)] };
  if (delivery.capture) capture({ ...prepared, transcript }, run);
  return { ...prepared, transcript };
}

function capture({ delivery, outgoing, transcript }: Followed, { slots }: RunState): void {
  const result = exactResultOf(lastRound(transcript));
  const whole = result && result.isError !== true ? valueOf(result) : undefined;
  const { name, uri } = asObject(messageIn(outgoing.body).params);
  for (const { slot, path } of delivery.capture ?? []) {
    const value = valueAt(whole, path);
    // What an earlier pass of the same run captured must not stand in for it.
    if (value === undefined) slots.delete(slot);
    else slots.set(slot, { value, origin: `the answer of ${name ?? uri}` });
  }
}
