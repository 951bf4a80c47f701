import { parseExactJson } from "../../common/exact_json.ts";
import { asObject, isObject, type JsonObject } from "../../common/json.ts";
import { type Ask, type Exchange, type Outgoing, replyIn } from "../../protocol/exchange.ts";

/** One message, and all that came back for it. */
export interface Round {
  sent: Outgoing;
  got: Exchange;
  /** The status with which the server first said that the session was gone. */
  lostSession?: number;
  /** The `inputRequests` of its result, with their answers. */
  inputs?: Ask[];
}

/** A request, followed to its end. There is at least one round. */
export interface Transcript {
  rounds: Round[];
  /** The server still asked for another round at the limit. */
  endless?: true;
  /** The server ran the call as a task. The rounds go on with those that followed it. */
  task?: {
    /** Its state at first, and as it was last polled. */
    created: JsonObject;
    last?: JsonObject;
    /** Why it has no outcome. The last round is then a broken one that says so in words. */
    ending?: "late" | "unreadable" | "cancelled" | "unanswered";
  };
}

/** The round that holds the outcome. */
export function lastRound({ rounds }: Transcript): Round {
  return rounds[rounds.length - 1]!;
}

/** The result that a round brought, however faulty its envelope is. None beside an error. */
export function resultOf({ sent, got }: Round): JsonObject | undefined {
  const { result, error } = replyIn(got, sent.id) ?? {};
  return isObject(result) && (error ?? null) === null ? result : undefined;
}

/** Like {@link resultOf}, but large integers keep their digits. */
export function exactResultOf(round: Round): JsonObject | undefined {
  const [result, text = ""] = [resultOf(round), round.got.replyText];
  return result && /\d{16}/.test(text) ? asObject(asObject(parseExactJson(text)).result) : result;
}

/** The message in a body. Some bodies are broken on purpose, and users edit others. */
export function messageIn(body: string): JsonObject {
  try {
    return asObject(parseExactJson(body));
  } catch {
    return {};
  }
}
