/** Reads the answer to a step: what it says, how that differs from the pattern, what is saved. */
import { exactText } from "../../common/exact_json.ts";
import { asObject, asString, type Json } from "../../common/json.ts";
import type { Era } from "../../protocol/era.ts";
import { replyIn } from "../../protocol/exchange.ts";
import { type CallOutcome, readCall } from "../checks/call_outcome.ts";
import { textsOf, valueOf } from "../data/value.ts";
import type { Path } from "../model/delivery.ts";
import { valueAt } from "../model/path.ts";
import type { Difference, Saving, StepExpectation } from "../model/step.ts";
import { exactResultOf, lastRound, messageIn, resultOf } from "../model/transcript.ts";
import type { Trial } from "../model/trial.ts";
import { compare, type Names } from "./pattern.ts";

/** A result or a refusal, as a value and as text. */
export interface Content {
  value: Json;
  text: string;
}

/** One answer to a step. */
export interface Reading extends Content {
  outcome: CallOutcome;
  /** The server accepted or refused the call, as the step expects. */
  fits: boolean;
  differences: Difference[];
  /** What each of the step's `save` found. Empty unless the call was accepted. */
  saved: [Saving, Json | undefined][];
}

/** What a reply says to a pattern. A JSON-RPC error is its `code`, `message` and `data`. */
export function contentOf({ result, error }: { result?: Json; error?: Json }): Content {
  if (result === undefined) {
    const { message, data } = asObject(error);
    const words = asString(message) ?? "";
    return {
      value: error ?? null,
      text: data === undefined ? words : `${words} ${exactText(data)}`,
    };
  }
  const [value, texts] = [valueOf(asObject(result)), textsOf(asObject(result))];
  return { value, text: texts.length > 0 ? texts.join("\n") : asString(value) ?? exactText(value) };
}

/** Reads the last answer of a trial. */
export function readStep(trial: Trial<StepExpectation>, names: Names, era: Era): Reading {
  const { expect, transcript, outgoing } = trial;
  const round = lastRound(transcript);
  const error = replyIn(round.got, round.sent.id)?.error;
  const content = contentOf({ result: exactResultOf(round), error });
  const outcome = outcomeOf(trial, era);
  const fits = outcome.kind === (expect.error === undefined ? "accepted" : "refused");
  const pattern = expect.error === true ? undefined : expect.error ?? expect.value;
  const sent = (): Json | undefined => asObject(messageIn(outgoing.body).params).arguments;
  const find = ({ from }: Saving): Json | undefined => {
    // A null id must not reach a clean-up as the text "null".
    if ("result" in from) return pick(content.value, from.result) ?? undefined;
    if ("sent" in from) return pick(sent(), from.sent);
    const found = new RegExp(from.matches).exec(content.text);
    return found?.[found.length > 1 ? 1 : 0];
  };
  return {
    ...content,
    outcome,
    fits,
    differences: fits && pattern !== undefined
      ? compare(pattern, content.value, content.text, names)
      : [],
    saved: outcome.kind === "accepted" ? (expect.save ?? []).map((it) => [it, find(it)]) : [],
  };
}

/** Whether another try could come out better. */
export function isUnmet({ outcome: { kind }, fits, differences, saved }: Reading): boolean {
  if (!fits) return kind === "accepted" || kind === "refused";
  return differences.length > 0 || saved.some(([, value]) => value === undefined);
}

/** That a success only states an error is our guess from its words. The user's pattern outranks it. */
function outcomeOf({ expect, transcript }: Trial<StepExpectation>, era: Era): CallOutcome {
  const outcome = readCall(expect.subject, transcript, era);
  const findings = outcome.findings.filter(({ check }) => check !== "result.is-error");
  if (expect.value === undefined || findings.length === outcome.findings.length) return outcome;
  return { kind: "accepted", result: resultOf(lastRound(transcript))!, findings };
}

/** Like `valueAt`, but a negative index counts from the end. */
function pick(root: Json | undefined, path: Path): Json | undefined {
  return path.reduce<Json | undefined>(
    (at, step) => valueAt(at, [Array.isArray(at) && +step < 0 ? at.length + +step : step]),
    root,
  );
}
