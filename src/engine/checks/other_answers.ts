/** Judges what a server does when its request for input is answered in another way. */
import { asObject, canonical, type JsonObject } from "../../common/json.ts";
import type { Era } from "../../protocol/era.ts";
import { replyIn } from "../../protocol/exchange.ts";
import { ERROR } from "../../protocol/jsonrpc.ts";
import { asksIn, isDeclined } from "../model/asks.ts";
import { fail, type Finding, pass, warn } from "../model/finding.ts";
import {
  lastRound,
  messageIn,
  resultOf,
  type Round,
  type Transcript,
} from "../model/transcript.ts";
import { speaksOfDeclining } from "../wording/forms.ts";
import { obstacleIn, outcomeOf, serverWords } from "./answer.ts";
import { judgeDeclared } from "./asks.ts";
import { judgeMissingCapability } from "./call_outcome.ts";
import { soundsLikeCrash } from "../wording/crashes.ts";

/** A declined or cancelled form may end a call in any way but a crash. */
export function judgeDeclined(transcript: Transcript): Finding[] {
  const { sent, got } = lastRound(transcript);
  const { wish } = transcript.rounds[0]!.sent;
  // Of a call that got no answer, nothing is kept of what it asked.
  const action = asObject(asksIn(transcript).find(isDeclined)?.answer?.result).action ??
    (got.broken !== undefined && (wish === "decline" || wish === "cancel") && wish);
  if (!action || transcript.task?.ending === "cancelled") return [];
  const server = serverWords(got) ?? "";
  const isInternal = asObject(replyIn(got, sent.id)?.error).code === ERROR.internal;
  const obstacle = obstacleIn(got);
  if (!obstacle && !soundsLikeCrash(server) && (!isInternal || speaksOfDeclining(server))) {
    return [pass("input.declined")];
  }
  const details = {
    actual: `after "${action}": ${obstacle?.message ?? outcomeOf(got)}`,
    server: server || undefined,
  };
  return [fail("input.declined", "the call breaks down when its form is not accepted", details)];
}

/** Judges a call that had asked for something, sent again by a client that declares only `declared`. */
export function judgeUndeclaring(
  transcript: Transcript,
  declared: JsonObject,
  era: Era,
): Finding[] {
  const [asked] = asksIn(transcript).flatMap((ask) => judgeDeclared(ask, declared, era));
  if (asked) return [asked];
  const round = lastRound(transcript);
  const { got, sent } = round;
  if (!era.typesResults) {
    if (messageIn(sent.body).method === era.openingMethod) return [];
    if (got.broken === undefined) return [pass("input.undeclared")];
    // A second process may well wait for what the first one holds, so only its end counts.
    const message = "the call breaks down for a client that lacks the capability";
    return got.silence === "closed"
      ? [fail("input.undeclared", message, { actual: got.broken })]
      : [];
  }
  if (resultOf(round)?.resultType === "task") {
    return [fail("input.undeclared", "the server gives a task to a client without the extension")];
  }
  const error = asObject(replyIn(got, sent.id)?.error);
  if (error.code === ERROR.missingCapability) {
    return [judgeMissingCapability(got, error) ?? pass("input.capability")];
  }
  const server = serverWords(got);
  const breaks = obstacleIn(got) ??
    (error.code === ERROR.internal || soundsLikeCrash(server ?? ""));
  // Any other refusal may be about the arguments, which the first call may have used up.
  if (!breaks && !/capabilit|support|elicit|sampl|roots|task/i.test(server ?? "")) {
    return [pass("input.capability")];
  }
  const verdict = breaks || error.code ? fail : warn;
  return [verdict("input.capability", "a client that lacks the capability does not get -32021", {
    expected: "error -32021 with data.requiredCapabilities, or a result",
    actual: outcomeOf(got),
    server,
  })];
}

/** A last round, sent again with other state. */
export interface AlteredState {
  original: Round;
  altered: Round;
  /** The change was made in what looks like a signature. */
  sealed: boolean;
  /** The original once more, which shows whether its result ever repeats. */
  repeated?: Round;
}

/** Only the server knows whether its state matters, so there is at most a warning for taking it. */
export function judgeAlteredState(
  { original, altered, sealed, repeated }: AlteredState,
): Finding[] {
  const obstacle = obstacleIn(altered.got);
  if (obstacle) {
    const { message: actual, server } = obstacle;
    return [fail("input.state", "an altered requestState breaks the server", { actual, server })];
  }
  const [before, after, again] = [original, altered, repeated].map(contentOf);
  const matters = sealed || (after !== before && again === before);
  if (after === undefined || !matters) return [pass("input.state")];
  const how = sealed ? "although its signature is wrong" : "and changes the result";
  return [warn("input.state", `an altered requestState is accepted, ${how}`)];
}

function contentOf(round: Round | undefined): string | undefined {
  const result = round && resultOf(round);
  const succeeded = result?.resultType === "complete" && result.isError !== true;
  return succeeded ? canonical({ ...result, _meta: undefined }) : undefined;
}
