import { asArray, type JsonObject } from "../../common/json.ts";
import { show } from "../../common/text.ts";
import { type Exchange, replyIn } from "../../protocol/exchange.ts";
import { type Listing, LISTINGS } from "../../protocol/listings.ts";
import { advertises } from "../../protocol/snapshot.ts";
import type { Facts } from "../model/facts.ts";
import { fail, type Finding, pass, skip } from "../model/finding.ts";
import { resultOf, type Round } from "../model/transcript.ts";
import { obstacleIn } from "./answer.ts";

const CHECK = "listing.declared";

/** The listing of which a round brought entries, if it brought any. */
export function listingIn(round: Round): Listing | undefined {
  const result = resultOf(round) ?? {};
  return Object.values(LISTINGS).find(({ field }) => asArray(result[field]).length > 0);
}

/** Whether the server gave no answer, or failed. */
export function brokeDown({ broken, http }: Exchange): boolean {
  return broken !== undefined || (http?.status ?? 200) >= 500;
}

/**
 * Judges a listing that the contract does not declare, which must then hold nothing. How it is
 * turned down is for the case of the unknown method to judge. The server may have gained the
 * capability since the contract was stored, so `capabilities` are those that it declares now.
 */
export function judgeUndeclared(round: Round, facts: Facts, capabilities?: JsonObject): Finding {
  const obstacle = obstacleIn(round.got);
  if (obstacle && brokeDown(round.got) && !facts.breaksOnUnknownMethod) return obstacle;
  if (!replyIn(round.got, round.sent.id) || obstacle) {
    return skip(CHECK, "proves-nothing", "the server neither answers nor refuses the listing");
  }
  const listed = listingIn(round);
  if (!listed) return pass(CHECK);
  if (!capabilities) return skip(CHECK, "proves-nothing", "the capabilities are not known");
  if (advertises(capabilities, listed.capability)) return pass(CHECK);
  return fail(CHECK, `the server lists ${listed.field}, which no client will ask for`, {
    expected: `"${listed.capability}" among its capabilities`,
    actual: show(capabilities),
  });
}
