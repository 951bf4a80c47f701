import { asObject, canonical, type JsonObject } from "../../common/json.ts";
import type { Exchange, Outgoing } from "../../protocol/exchange.ts";
import { isDeclined } from "../model/asks.ts";
import { lastRound, messageIn, resultOf, type Transcript } from "../model/transcript.ts";
import type { Conversation } from "./conversation.ts";
import { answerInputs } from "./inputs.ts";
import { sendInSession } from "./session.ts";
import type { Task } from "./task.ts";
import { followTask } from "./tasks.ts";

/** The most rounds that one request is given. */
export const MOST_ROUNDS = 10;
const ROUND_PAUSE_MS = 25;

/** The methods whose result may ask for another round. */
export const CALL_METHODS = ["tools/call", "prompts/get", "resources/read"];

/**
 * Follows a request to its end: through rate limits, a lost session, further rounds and a task. The commands
 * by hand, `test` and collections all talk through this. `first` is the answer, if it has been sent.
 */
export function* converse(
  talk: Conversation,
  request: Outgoing,
  first?: Exchange,
): Task<Transcript> {
  const transcript = { rounds: [yield* sendInSession(talk, request, first)] };
  const { rounds } = transcript;
  for (let more; (more = nextParams(talk, request, transcript));) {
    if (rounds.length === MOST_ROUNDS) return { rounds, endless: true };
    if (!more.inputResponses && rounds.length > 1) {
      yield { waitMs: (rounds.length - 1) * ROUND_PAUSE_MS };
    }
    rounds.push(yield* sendInSession(talk, talk.renewed(request, more)));
  }
  yield* followTask(talk, transcript);
  return transcript;
}

/** What the next round adds to the params, if the server asks for one that we can give. */
function nextParams(
  talk: Conversation,
  request: Outgoing,
  transcript: Transcript,
): JsonObject | undefined {
  const round = lastRound(transcript);
  const result = talk.era.typesResults ? resultOf(round) : undefined;
  if (result?.resultType !== "input_required") return undefined;
  if (!CALL_METHODS.includes(String(messageIn(request.body).method))) return undefined;
  const { requestState, inputRequests } = result;
  if (requestState !== undefined && typeof requestState !== "string") return undefined;
  const asked = Object.values(asObject(inputRequests)).map(canonical);
  if (asked.length === 0) return requestState === undefined ? undefined : { requestState };
  // A server may insist, and then there is nothing more to say.
  const insists = transcript.rounds.some(({ inputs = [] }) =>
    inputs.some((it) => isDeclined(it) && asked.includes(canonical(it.request)))
  );
  const inputResponses = !insists && answerInputs(talk, request, round, asObject(inputRequests));
  return inputResponses ? { inputResponses, requestState } : undefined;
}
