import { asObject, asString, type JsonObject } from "../../common/json.ts";
import type { Era } from "../../protocol/era.ts";
import type { Exchange, Outgoing } from "../../protocol/exchange.ts";
import { messageIn, resultOf, type Round, type Transcript } from "../model/transcript.ts";
import type { Conversation } from "./conversation.ts";
import { sendInSession } from "./session.ts";
import type { Task } from "./task.ts";

/** The most rounds that one request is given. */
export const MOST_ROUNDS = 10;
const ROUND_PAUSE_MS = 25;

/** The methods whose result may ask for another round. */
const MAY_ASK = ["tools/call", "prompts/get", "resources/read"];

/**
 * Follows a request to its end: through rate limits, a lost session and further rounds. The commands
 * by hand, `test` and collections all talk through this. `first` is the answer, if it has been sent.
 */
export function* converse(
  talk: Conversation,
  request: Outgoing,
  first?: Exchange,
): Task<Transcript> {
  const rounds = [yield* sendInSession(talk, request, first)];
  for (let more; (more = nextParams(rounds[rounds.length - 1]!, talk.era));) {
    if (rounds.length === MOST_ROUNDS) return { rounds, endless: true };
    if (rounds.length > 1) yield { waitMs: (rounds.length - 1) * ROUND_PAUSE_MS };
    rounds.push(yield* sendInSession(talk, talk.renewed(request, more)));
  }
  return { rounds };
}

/** What the next round adds to the params, if the server asks for one that we can give. */
function nextParams(round: Round, era: Era): JsonObject | undefined {
  const result = era.typesResults ? resultOf(round) : undefined;
  if (result?.resultType !== "input_required") return undefined;
  if (!MAY_ASK.includes(String(messageIn(round.sent.body).method))) return undefined;
  const requestState = asString(result.requestState);
  const asks = Object.keys(asObject(result.inputRequests)).length > 0;
  return asks || requestState === undefined ? undefined : { requestState };
}
