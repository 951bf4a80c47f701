import type { Outgoing } from "../../protocol/exchange.ts";
import type { Pager } from "../../protocol/listings.ts";
import { resultOf, type Round } from "../model/transcript.ts";
import type { Conversation } from "./conversation.ts";
import { sendInSession } from "./session.ts";
import type { Task } from "./task.ts";

/**
 * Reads a listing into a pager, and returns the round of each page. `whyRefused` words a round that
 * brought no result. `first` is the first page, if it has been asked for.
 */
export function* readPages(
  talk: Conversation,
  pager: Pager,
  whyRefused: (round: Round) => string,
  first?: Round,
): Task<Round[]> {
  const pages: Round[] = [];
  const ask = (): Outgoing => talk.request(pager.listing.method, pager.params);
  const startOver = (): Outgoing => {
    pager.restart();
    pages.length = 0;
    return ask();
  };
  for (let page = first; pager.more; page = undefined) {
    page ??= yield* sendInSession(talk, ask(), undefined, startOver);
    const result = resultOf(page);
    if (result) pager.add(result);
    else pager.refused(whyRefused(page));
    // A legacy server that meant "done" by an empty cursor may refuse it in any way.
    if (result || pager.incomplete !== undefined) pages.push(page);
  }
  return pages;
}
