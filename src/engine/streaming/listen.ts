/** The subscriptions of the modern era. */
import { asArray, asObject, getOwn, type JsonObject } from "../../common/json.ts";
import { show } from "../../common/text.ts";
import { type Exchange, replyIn } from "../../protocol/exchange.ts";
import { isReply } from "../../protocol/jsonrpc.ts";
import {
  CHANGES,
  LISTEN,
  LOG_LEVEL,
  NOTIFICATION,
  subscriptionOf,
} from "../../protocol/notifications.ts";
import { obstacleIn, outcomeOf, serverWords } from "../checks/answer.ts";
import { GIVEN_UP } from "../../protocol/progress_token.ts";
import type { Task } from "../conversation/task.ts";
import { fail, type Finding, pass, skip, warn } from "../model/finding.ts";
import { lastRound, messageIn, resultOf, type Round } from "../model/transcript.ts";
import { unanswered } from "../procedures/cancellation.ts";
import type { Procedure } from "../run/run_state.ts";

const CHECK = "subscription.listen";

/**
 * Listens for all that the server declares, and then for nothing. While each stream is open a
 * request that asks for logs goes by, whose reply also shows that the stream has had its time.
 */
export const listen: Procedure<{ kind: "listen"; uri?: string }, Round[] | undefined> = {
  *gather({ expect: { uri }, transcript }, { talk }): Task<Round[] | undefined> {
    const greeting = resultOf(lastRound(transcript));
    if (!greeting) return undefined;
    const declared: JsonObject = {};
    for (const [capability, flag, key] of Object.values(CHANGES)) {
      if (asObject(asObject(greeting.capabilities)[capability])[flag] !== true) continue;
      declared[key] = flag === "subscribe" ? uri ? [uri] : [] : true;
    }
    const rounds: Round[] = [];
    for (const notifications of Object.keys(declared).length > 0 ? [declared, {}] : []) {
      const request = talk.era.request(GIVEN_UP + talk.nextId(), LISTEN, { notifications });
      const meanwhile = talk.request(talk.era.idleMethod, { _meta: { [LOG_LEVEL]: "debug" } });
      const round = yield* talk.deliver({
        ...talk.outgoing(request),
        hangUp: { after: meanwhile },
      });
      rounds.push(round);
      if (!round.got.hungUp) break;
    }
    return rounds;
  },
  judge({ transcript }, _facts, rounds): Finding[] {
    if (!rounds) return [unanswered(lastRound(transcript), CHECK)];
    const [first, second] = rounds;
    if (!first) return [skip(CHECK, "not-applicable", "the server declares no changes")];
    // A server need not keep a stream open on which there is nothing to say.
    return [
      refusal(first.got) ?? faultIn(first) ?? ending(first) ?? (second && faultIn(second)) ??
        pass(CHECK),
    ];
  },
};

function refusal(got: Exchange): Finding | undefined {
  if (got.hungUp || got.messages.some((it) => !isReply(it))) return undefined;
  if (got.silence !== "timeout" && obstacleIn(got)) return obstacleIn(got);
  return fail(CHECK, `the server declares changes, but does not acknowledge ${LISTEN}`, {
    actual: got.broken ?? outcomeOf(got),
    server: serverWords(got),
  });
}

function faultIn({ sent, got }: Round): Finding | undefined {
  const asked = asObject(asObject(messageIn(sent.body).params).notifications);
  const [first, ...later] = got.messages.map(asObject).filter((it) => it.method !== undefined);
  if (!first) return undefined;
  if (first.method !== NOTIFICATION.acknowledged) {
    return fail(CHECK, "the acknowledgement does not come first", { actual: show(first.method) });
  }
  const notifications = later.filter(({ method }) => method !== NOTIFICATION.cancelled);
  const unasked = notifications.find(({ method }) => {
    const filter = asked[getOwn(CHANGES, String(method))?.[2] ?? ""];
    return filter !== true && asArray(filter).length === 0;
  });
  if (unasked) {
    return fail(CHECK, "the subscription brings what was not asked for", {
      actual: show(unasked.method),
    });
  }
  const unmarked = [first, ...notifications].find((it) => subscriptionOf(it) !== sent.id);
  return unmarked && fail(CHECK, `${unmarked.method} lacks the id of its subscription`, {
    expected: show(sent.id),
    actual: show(subscriptionOf(unmarked)),
  });
}

/** The specification names both a result and a cancellation as the end, so either will do. */
function ending({ sent, got }: Round): Finding | undefined {
  const cancelled = got.messages.some((it) => asObject(it).method === NOTIFICATION.cancelled);
  if (got.hungUp || cancelled || replyIn(got, sent.id)) return undefined;
  return warn(CHECK, "the server ends the subscription at once, and does not say so");
}
