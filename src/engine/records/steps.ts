/** Sends the calls that make, read and remove records. */
import { asObject, getOwn, type Json, type JsonObject, mapStrings } from "../../common/json.ts";
import { readCall } from "../checks/call_outcome.ts";
import type { Task } from "../conversation/task.ts";
import { type OwnKey, ownKeyIn, type Step } from "../model/records.ts";
import { exactResultOf, lastRound, messageIn } from "../model/transcript.ts";
import { type Followed, makeCall } from "../run/call.ts";
import type { RunState } from "../run/run_state.ts";
import type { Reply } from "./ledger.ts";

/** The waits before each further look at what may lag: about two seconds in all. */
const LAG_WAITS_MS = [150, 350, 600, 900];

/** Finds the value for a placeholder. */
export type KeyFinder = (wanted: OwnKey) => Task<Json | undefined>;

/** A copy with a value for each placeholder of a key, or nothing when one has none. */
export function* withKeys(args: JsonObject, find: KeyFinder): Task<JsonObject | undefined> {
  const values = new Map<string, Json>();
  mapStrings(args, (text) => (ownKeyIn(text) && values.set(text, null), text));
  for (const placeholder of values.keys()) {
    const value = yield* find(ownKeyIn(placeholder)!);
    if (value === undefined) return undefined;
    values.set(placeholder, value);
  }
  return mapStrings(args, (text) => (values.get(text) ?? text) as string);
}

/** The arguments of a step for a record that was created with `created`. */
export function scoped({ args, scopes = [] }: Step, created: JsonObject): JsonObject {
  const sent = scopes.map((name) => [name, getOwn(created, name)]);
  return { ...args, ...Object.fromEntries(sent.filter(([, value]) => value !== undefined)) };
}

/** Calls the tool of a step, unless its arguments could not be filled in. */
export function* send(
  { delivery }: Step,
  args: JsonObject | undefined,
  run: RunState,
): Task<Reply> {
  const { name } = delivery.tool;
  if (!args) return { tool: name };
  const params = { name, arguments: args };
  const followed = yield* makeCall({ method: "tools/call", params, delivery }, run);
  if ("check" in followed) return { tool: name };
  // A delete that hangs must not cost every later case its time.
  if (lastRound(followed.transcript).got.silence === "timeout") {
    run.facts.about({ kind: "tool", name }).timeouts++;
  }
  return replyTo(followed, run);
}

/** What came of a call to a tool. */
export function replyTo({ delivery, outgoing, transcript }: Followed, { talk }: RunState): Reply {
  const { name } = delivery.tool!;
  const outcome = readCall({ kind: "tool", name }, transcript, talk.era);
  return {
    tool: name,
    args: asObject(asObject(messageIn(outgoing.body).params).arguments),
    result: outcome.kind === "accepted" ? exactResultOf(lastRound(transcript)) : undefined,
    refusal: outcome.kind === "refused" ? outcome.words : undefined,
  };
}

/** Looks again for a while, until what is seen will do. */
export function* patiently<T>(look: () => Task<T>, willDo: (seen: T) => boolean): Task<T> {
  let seen = yield* look();
  for (const waitMs of LAG_WAITS_MS) {
    if (willDo(seen)) break;
    yield { waitMs };
    seen = yield* look();
  }
  return seen;
}
