import { asArray, asObject, isObject, type JsonObject } from "../../common/json.ts";
import { show } from "../../common/text.ts";
import { type Exchange, type Outgoing, replyIn } from "../../protocol/exchange.ts";
import { LISTINGS } from "../../protocol/listings.ts";
import { advertises } from "../../protocol/snapshot.ts";
import { obstacleIn } from "./answer.ts";
import { fail, type Finding, pass, skip } from "../model/finding.ts";
import { UNKNOWN_METHOD } from "./rules.ts";
import { isNews, type RunState, type Steps } from "../run/run_state.ts";
import { inSession } from "../conversation/session.ts";

const CHECK = "listing.declared";

/**
 * Judges a listing that the contract does not declare, which must then hold nothing. How it is
 * turned down is for the case of the unknown method to judge.
 */
export function* judgeUndeclared(
  outgoing: Outgoing,
  exchange: Exchange,
  state: RunState,
): Steps<Finding> {
  const reply = replyIn(exchange, outgoing.id);
  const obstacle = obstacleIn(exchange);
  const brokeDown = exchange.broken !== undefined || (exchange.http?.status ?? 200) >= 500;
  if (obstacle && brokeDown && isNews(state.reported, UNKNOWN_METHOD)) return obstacle;
  if (!reply || obstacle) {
    return skip(CHECK, "proves-nothing", "the server neither answers nor refuses the listing");
  }
  const result = asObject(reply.result);
  const listed = Object.values(LISTINGS).find(({ field }) => asArray(result[field]).length > 0);
  if (!listed) return pass(CHECK);

  // The server may have gained the capability since the contract was stored.
  const capabilities = yield* declaredNow(state);
  if (!capabilities) return skip(CHECK, "proves-nothing", "the capabilities are not known");
  if (advertises(capabilities, listed.capability)) return pass(CHECK);
  return fail(CHECK, `the server lists ${listed.field}, which no client will ask for`, {
    expected: `"${listed.capability}" among its capabilities`,
    actual: show(capabilities),
  });
}

function* declaredNow(state: RunState): Steps<JsonObject | undefined> {
  const { era, session } = state;
  if (session) return session.capabilities;
  const opening = inSession(era.opening(state.nextId()), era, undefined);
  const result = replyIn(yield opening, opening.id)?.result;
  return isObject(result) ? era.readGreeting(result).capabilities : undefined;
}
