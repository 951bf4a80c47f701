import { asObject, type JsonObject } from "../../common/json.ts";
import type { Outgoing } from "../../protocol/exchange.ts";
import type { Round } from "../model/transcript.ts";
import type { Conversation } from "./conversation.ts";

/**
 * The `inputResponses` to what a round of a modern call asks for, which is noted on the round. That
 * era has no way to send an error, so there are none when any request cannot be answered.
 */
export function answerInputs(
  talk: Conversation,
  call: Outgoing,
  round: Round,
  inputRequests: JsonObject,
): JsonObject | undefined {
  round.inputs = Object.entries(inputRequests).map(([key, value]) => {
    const request = asObject(value);
    return { key, request, answer: talk.answer(request, call) };
  });
  if (round.inputs.some(({ request, answer }) => answer!.error || request.method === "ping")) {
    return undefined;
  }
  return Object.fromEntries(round.inputs.map(({ key, answer }) => [key, answer!.result]));
}
