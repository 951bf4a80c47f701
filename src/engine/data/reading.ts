/** Makes a read-only call of the engine's own, and reads the records in its answer. */
import { exactText } from "../../common/exact_json.ts";
import { asObject, asString, type JsonObject } from "../../common/json.ts";
import { type CallOutcome, readCall } from "../checks/call_outcome.ts";
import type { Task } from "../conversation/task.ts";
import { accessTo } from "../model/access.ts";
import type { Delivery } from "../model/delivery.ts";
import type { Lookup } from "../model/recipe.ts";
import { exactResultOf, lastRound, messageIn } from "../model/transcript.ts";
import { type Followed, makeCall } from "../run/call.ts";
import type { RunState } from "../run/run_state.ts";
import type { DataRecord } from "./record.ts";
import { recordsOf } from "./records.ts";
import { valueOf } from "./value.ts";

/** A call, and what its answer holds. */
export interface Reading {
  /** The tool, or the URI of a resource. */
  name: string;
  args: JsonObject;
  outcome: CallOutcome;
  /** None, unless the call was accepted. */
  records: DataRecord[];
  /** The value of the result, as text. */
  text: string;
}

/** Whether a request only reads, as far as the run knows by now. No other gets a listed key. */
export function onlyReads({ tool }: Delivery, { settings, facts }: RunState): boolean {
  return !tool || accessTo(tool, settings.allowWrites, facts.tools) === "reads";
}

/** Calls a tool that only reads, or reads a resource. */
export function* read({ name, args, delivery: own }: Lookup, run: RunState): Task<Reading> {
  const delivery: Delivery = args ? { ...own, tool: { name, permit: "read-only" } } : {};
  const call = args
    ? { method: "tools/call", params: { name, arguments: args }, delivery }
    : { method: "resources/read", params: { uri: name }, delivery };
  const made = onlyReads(delivery, run) ? yield* makeCall(call, run) : undefined;
  if (made && "transcript" in made) return readingOf(made, run);
  return {
    name,
    args: args ?? {},
    outcome: { kind: "undecided", findings: [] },
    records: [],
    text: "",
  };
}

/** Reads a call that has been answered. */
export function readingOf({ outgoing, transcript, delivery }: Followed, run: RunState): Reading {
  const params = asObject(messageIn(outgoing.body).params);
  const name = asString(params.name ?? params.uri) ?? "";
  const kind = delivery.tool ? "tool" : params.uri === undefined ? "prompt" : "resource";
  const outcome = readCall({ kind, name }, transcript, run.talk.era);
  const result = outcome.kind === "accepted" ? exactResultOf(lastRound(transcript)) : undefined;
  const value = result ? valueOf(result) : "";
  const text = typeof value === "string" ? value : exactText(value);
  return {
    name,
    args: asObject(params.arguments),
    outcome,
    records: result ? recordsOf(result) : [],
    text,
  };
}
