/** Cancels a call in mid-flight. */
import { exactText } from "../../common/exact_json.ts";
import { asObject, type Json } from "../../common/json.ts";
import { metaOf } from "../../protocol/notifications.ts";
import { GIVEN_UP, renewToken } from "../../protocol/progress_token.ts";
import type { Task } from "../conversation/task.ts";
import { type Finding, skip, warn } from "../model/finding.ts";
import { lastRound, messageIn, resultOf, type Round } from "../model/transcript.ts";
import { judgeSurvival, unanswered } from "../procedures/cancellation.ts";
import type { Procedure, RunState } from "../run/run_state.ts";

const CHECK = "cancellation.call";
/** A quicker call may be over before the server reads its cancellation; a slower one costs too much. */
const CALL_MS = { least: 100, most: 2_000 };
const LONGEST_START_MS = 50;
const LONGEST_WATCH_MS = 500;

/** How long each subject's control took. */
export class ControlTimes extends Map<string, number> {}

interface Evidence {
  /** The harmless request, sent again after the cancellation. */
  after: Round;
  /** The server went on with the call when it had plainly read its cancellation. */
  wentOn: boolean;
}

/** Sends the slowest control that only reads once more, gives it up, and sees what follows. */
export const cancelledCall: Procedure<{ kind: "cancelled-call" }, Evidence | undefined> = {
  *gather({ transcript }, run): Task<Evidence | undefined> {
    const { talk } = run;
    const before = lastRound(transcript);
    const [key, ms] = slowestControl(run) ?? [];
    if (key === undefined || ms === undefined || !resultOf(before)) return undefined;
    if (run.facts.breaksOnCancellation) return undefined;
    const { outgoing } = run.controls.get(key)!;
    const id = GIVEN_UP + talk.nextId();
    const call = { ...messageIn(outgoing.body), id };
    renewToken(call);
    const hangUp = { afterMs: Math.min(ms / 2, LONGEST_START_MS) };
    const { hungUp } = yield {
      send: talk.inSession({ ...outgoing, id, body: exactText(call), hangUp }),
    };
    const first = yield* talk.deliver(talk.renewed(before.sent));
    // Over HTTP, whatever follows goes to a stream that we have closed.
    const canHear = hungUp && !first.got.http && ms >= CALL_MS.least && talk.era.needsMeta;
    if (!resultOf(first)) return { after: first, wentOn: false };
    if (canHear) yield { waitMs: Math.min(ms, LONGEST_WATCH_MS) };
    const after = yield* talk.deliver(talk.renewed(before.sent));
    const isOfCall = (message: Json): boolean =>
      asObject(message).id === id ||
      asObject(asObject(message).params).progressToken === metaOf(call).progressToken;
    const heard = [...after.got.outside ?? [], ...after.got.messages];
    return { after, wentOn: !!canHear && heard.some(isOfCall) };
  },
  judge({ transcript }, facts, evidence): Finding[] {
    const before = lastRound(transcript);
    if (!resultOf(before)) return [unanswered(before, CHECK)];
    if (facts.breaksOnCancellation) {
      return [skip(CHECK, "already-reported", "the server breaks down on any cancellation")];
    }
    if (!evidence) {
      return [skip(CHECK, "not-applicable", "no read-only call has succeeded in time")];
    }
    // The specification also lets a server ignore a cancellation that it cannot carry out.
    if (evidence.wentOn) return [warn(CHECK, "the server goes on sending for a cancelled call")];
    return [judgeSurvival(before, evidence.after, CHECK)];
  },
};

function slowestControl(run: RunState): [string, number] | undefined {
  return [...run.store(ControlTimes)]
    .filter(([key, ms]) => run.controls.has(key) && ms <= CALL_MS.most)
    .sort(([, one], [, other]) => other - one)[0];
}
