import { asObject } from "../../common/json.ts";
import { HEADER } from "../../protocol/era.ts";
import { type Exchange, type Outgoing, replyIn, strayOutputIn } from "../../protocol/exchange.ts";
import { saysSessionIsGone } from "../../protocol/sessions.ts";
import { readCall } from "../checks/call_outcome.ts";
import type { Delivery, Expectation } from "../model/expectation.ts";
import { fail, type Finding } from "../model/finding.ts";
import { judgeInvalidCall, judgeUnknownCall } from "../checks/invalid_calls.ts";
import { judgeOpening, judgeVersion } from "../checks/lifecycle.ts";
import { judgeListing } from "../checks/listing.ts";
import { foldRepeat } from "./repeats.ts";
import { judgeRule } from "../checks/rules.ts";
import { isNews, type RunState, type Steps } from "./run_state.ts";
import { openSession } from "../conversation/session.ts";
import { settle } from "./settle.ts";
import { judgeUndeclared } from "../checks/undeclared.ts";
import { judgeValidCall } from "../checks/valid_calls.ts";

/** Turns what came back for a case into its findings. Both runners judge with this. */
export function* judge(
  expect: Expectation,
  delivery: Delivery,
  outgoing: Outgoing,
  received: Exchange,
  state: RunState,
): Steps<Finding[]> {
  const needsLiveSession = delivery.session === undefined || delivery.session === "ends";
  const exchange = needsLiveSession ? yield* afterLostSession(outgoing, received, state) : received;
  const findings = (yield* findingsFor(expect, delivery, outgoing, exchange, state))
    .map((finding) => foldRepeat(finding, expect, state));
  const stray = strayOutputIn(exchange);
  if (stray && isNews(state.reported, "transport.stdout")) {
    findings.push(fail("transport.stdout", stray));
  }
  return settle(findings, state, expect.known);
}

function* findingsFor(
  expect: Expectation,
  delivery: Delivery,
  outgoing: Outgoing,
  exchange: Exchange,
  state: RunState,
): Steps<Finding[]> {
  if (expect.kind === "opening") return judgeOpening(expect, outgoing, exchange, state);
  if (expect.kind === "version") return yield* judgeVersion(expect, outgoing, exchange, state);
  if (expect.kind === "listing") return yield* judgeListing(expect, outgoing, exchange, state);
  if (expect.kind === "undeclared") return [yield* judgeUndeclared(outgoing, exchange, state)];
  if (expect.kind === "rule") return judgeRule(expect, outgoing, exchange, state);

  const outcome = readCall(expect.subject, outgoing, exchange, state.era);
  if (expect.kind === "success") return judgeValidCall(expect, outcome, state);
  if (expect.kind === "unknown") return judgeUnknownCall(expect, outcome, exchange, state);
  return judgeInvalidCall(expect, delivery, outcome, exchange, state);
}

/** A server may drop a session at any time. The request then goes once more, in a new one. */
function* afterLostSession(
  outgoing: Outgoing,
  exchange: Exchange,
  state: RunState,
): Steps<Exchange> {
  const sent = outgoing.headers?.[HEADER.session];
  const { code } = asObject(replyIn(exchange, outgoing.id)?.error);
  if (sent === undefined || !saysSessionIsGone(exchange.http?.status, code)) return exchange;

  if (state.session?.id === sent) state.session = undefined;
  yield* openSession(state);
  const id = state.session?.id;
  if (id === undefined) return exchange;
  return yield { ...outgoing, headers: { ...outgoing.headers, [HEADER.session]: id } };
}
