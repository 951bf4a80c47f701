import { replyIn } from "../../protocol/exchange.ts";
import type { RequestId } from "../../protocol/jsonrpc.ts";
import { NOTIFICATION } from "../../protocol/notifications.ts";
import { obstacleIn, outcomeOf, serverWords } from "../checks/answer.ts";
import { judgeNotification } from "../checks/rules.ts";
import { brokeDown } from "../checks/undeclared.ts";
import type { Task } from "../conversation/task.ts";
import { fail, type Finding, pass, skip } from "../model/finding.ts";
import type { CancellationExpectation } from "../model/protocol_expectations.ts";
import { lastRound, type Round } from "../model/transcript.ts";
import type { Procedure } from "../run/run_state.ts";

/** No request of ours has it. It is a number, since some servers take no other id. */
const UNKNOWN_ID = 2 ** 31 - 1;

/** Cancels a request that has been answered and one that was never sent, and then asks again. */
export const cancellation: Procedure<CancellationExpectation, Round[]> = {
  *gather({ transcript }, { talk }): Task<Round[]> {
    const { sent, got } = lastRound(transcript);
    if (obstacleIn(got) || !replyIn(got, sent.id)) return [];
    const rounds: Round[] = [];
    for (const requestId of [sent.id as RequestId, UNKNOWN_ID]) {
      const message = { jsonrpc: "2.0", method: NOTIFICATION.cancelled, params: { requestId } };
      rounds.push(yield* talk.deliver(talk.outgoing(message)));
    }
    return [...rounds, yield* talk.deliver(talk.renewed(sent))];
  },
  judge({ transcript }, { era }, rounds): Finding[] {
    const check = "cancellation.harmless";
    const before = lastRound(transcript);
    if (rounds.length === 0) return [unanswered(before, check)];
    const { got } = rounds[0]!;
    const harm = rounds.find(({ got }) => brokeDown(got));
    const verdict = judgeSurvival(before, harm ?? rounds[rounds.length - 1]!, check);
    // The legacy era has a case for this. The modern one defines no notification over HTTP.
    const isJudged = !harm && !era.hasSessions && (got.http?.status ?? 400) < 400;
    return isJudged ? [verdict, judgeNotification(got)] : [verdict];
  },
  learn(_trial, { facts }, rounds): void {
    facts.breaksOnCancellation = rounds.some(({ got }) => brokeDown(got));
  },
};

/** The finding of a case whose own harmless request got no reply. */
export function unanswered({ got }: Round, check: Finding["check"]): Finding {
  return (got.broken !== undefined && obstacleIn(got)) ||
    skip(check, "proves-nothing", "the server does not answer a harmless request");
}

/** Whether a server answers after a cancellation as it did before. */
export function judgeSurvival(before: Round, { got }: Round, check: Finding["check"]): Finding {
  const [expected, actual] = [outcomeOf(before.got), got.broken ?? outcomeOf(got)];
  if (actual === expected) return pass(check);
  const details = { expected, actual, server: serverWords(got) };
  return fail(check, "the server breaks down after a cancellation", details);
}
