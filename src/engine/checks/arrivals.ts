import { asObject } from "../../common/json.ts";
import { replyIn } from "../../protocol/exchange.ts";
import { ERROR, isReply } from "../../protocol/jsonrpc.ts";
import type { Facts } from "../model/facts.ts";
import { fail, type Finding, firstOfEachCheck } from "../model/finding.ts";
import { resultOf, type Round } from "../model/transcript.ts";
import { judgeConventions } from "./conventions.ts";
import { judgeMessage } from "./notifications.ts";
import { judgeProgress } from "./progress.ts";

/**
 * Judges all that came in a case's rounds besides what its own judge looks at, with each check
 * once. `isCall` says that the case calls something in the negotiated revision.
 */
export function judgeArrivals(rounds: Round[], facts: Facts, isCall: boolean): Finding[] {
  const findings = rounds.flatMap((round) =>
    // A stream that stays open has a judge of its own.
    round.sent.httpMethod || round.sent.hangUp ? [] : inRound(round, facts, isCall)
  );
  return firstOfEachCheck(findings);
}

function inRound(round: Round, facts: Facts, isCall: boolean): Finding[] {
  const { sent, got } = round;
  const reply = replyIn(got, sent.id);
  const findings = judgeConventions(resultOf(round) ?? {}, facts.era);
  if (got.notUtf8 && got.http) {
    findings.push(fail("transport.utf8", "the answer is not valid UTF-8"));
  }
  if (isCall && facts.era.needsMeta && asObject(reply?.error).code === ERROR.unsupportedVersion) {
    const message = "the error code means an unsupported version, and the version is supported";
    findings.push(fail("rpc.error-code", message, { actual: String(ERROR.unsupportedVersion) }));
  }
  // An answer with no reply in it is one fault, whatever else it holds.
  const others = isReply(reply) ? got.messages.filter((it) => it !== reply) : [];
  if (others.length === 0 && !got.outside) return findings;
  return [
    ...findings,
    ...others.flatMap((it) => judgeMessage(it, round, facts)),
    ...got.outside?.flatMap((it) => judgeMessage(it, round, facts, false)) ?? [],
    ...judgeProgress(round),
  ];
}
