import type { JsonObject } from "../../common/json.ts";
import { show } from "../../common/text.ts";
import type { Exchange, Outgoing } from "../../protocol/exchange.ts";
import { ERROR } from "../../protocol/jsonrpc.ts";
import { type Listing, type ListingName, LISTINGS, Pager } from "../../protocol/listings.ts";
import { type Answer, readAnswer, serverWords } from "./answer.ts";
import { judgeChanges } from "./changes.ts";
import { type Change, compareListing } from "../drift/listings.ts";
import type { ListingExpectation, Subject } from "../model/expectation.ts";
import { fail, type Finding, pass, skip, warn } from "../model/finding.ts";
import { judgeResult } from "./results.ts";
import { isNews, type RunState, type Steps } from "../run/run_state.ts";
import { inSession } from "../conversation/session.ts";
import { judgeTools, noteTools, nothingCalled } from "./tool_listing.ts";

const SUBJECT_KIND: Record<ListingName, Subject["kind"]> = {
  tools: "tool",
  resources: "resource",
  resource_templates: "template",
  prompts: "prompt",
};

/** Judges a listing over all its pages: its form, and its drift from the contract. */
export function* judgeListing(
  expect: ListingExpectation,
  outgoing: Outgoing,
  exchange: Exchange,
  state: RunState,
): Steps<Finding[]> {
  const listing = LISTINGS[expect.listing];
  const first = readAnswer(exchange, outgoing.id, state.era);
  if (expect.optional && first.error?.code === ERROR.methodNotFound) {
    const message = `the server does not implement ${listing.method}`;
    return [skip("listing.complete", "not-applicable", message)];
  }

  const { pager, findings } = yield* readPages(listing, state, { ...first, exchange });
  if (listing.name === "tools") {
    noteTools(pager, state);
    if (!pager.whole) state.reported.add("listing.complete");
    findings.push(...judgeTools(expect, pager.entries, state));
  }
  findings.push(...duplicatesIn(pager));
  if (pager.repeatedCursor !== undefined) {
    const details = { expected: "a new cursor, or none", actual: show(pager.repeatedCursor) };
    findings.push(fail("listing.cursor", "the pages go round in a loop", details));
  }
  // What a broken listing lacks has not been removed.
  if (!pager.whole) return findings;
  const malformed = findings.some(({ verdict }) => verdict === "fail");
  findings.push(...nothingCalled(expect, state, malformed));
  noteRemovals(expect.entries, pager, state);
  const changes = compareListing(listing.name, expect.entries, pager.entries, expect.absentFields);
  // With no stored contract, a server has promised nothing about a default or its latest resources.
  const mayHappen = (change: Change): boolean =>
    !!expect.fresh && (change.class !== "breaking" || listing.name === "resources");
  return [
    ...findings,
    pass("listing.complete"),
    ...judgeChanges(`drift.${listing.name}`, changes, expect.drift, mayHappen),
  ];
}

/** Lists the tools for a run that has not, so that one request alone is guarded too. */
export function* listToolsOnce(state: RunState): Steps<void> {
  if (state.barredTools) return;
  const { pager } = yield* readPages(LISTINGS.tools, state);
  noteTools(pager, state);
}

type Page = Answer & { exchange: Exchange };

function* readPages(
  listing: Listing,
  state: RunState,
  first?: Page,
): Steps<{ pager: Pager; findings: Finding[] }> {
  const pager = new Pager(listing, state.era.emptyCursorMayEnd);
  const findings: Finding[] = [];
  const seen = new Set<string>();
  const scopes = new Set<unknown>();
  for (let page = first; pager.more; page = undefined) {
    page ??= yield* askForPage(listing, pager.params, state);
    const { result } = page;
    if (result) {
      pager.add(result);
      scopes.add(result.cacheScope);
    } else pager.refused(serverWords(page.exchange) ?? "no answer");
    // A legacy server that meant "done" by an empty cursor may refuse it in any way.
    if (!result && pager.incomplete === undefined) break;

    const judged = [
      ...page.findings,
      ...(result ? judgeResult(listing.method, result, state.era) : []),
    ];
    const explained = judged.some(({ verdict }) => verdict === "fail");
    findings.push(...judged.filter(({ check, verdict }) => isNews(seen, `${check} ${verdict}`)));
    if (pager.incomplete !== undefined && !explained) {
      findings.push(fail("listing.complete", `${listing.method} failed: ${pager.incomplete}`));
    }
  }
  if (state.era.typesResults && scopes.size > 1 && isNews(seen, "result.cache fail")) {
    findings.push(fail("result.cache", "the pages of one listing differ in cacheScope"));
  }
  const stands = ({ check, verdict }: Finding): boolean =>
    verdict !== "pass" || !seen.has(`${check} fail`);
  return { pager, findings: findings.filter(stands) };
}

function* askForPage(
  listing: Listing,
  params: JsonObject | undefined,
  state: RunState,
): Steps<Page> {
  const { era } = state;
  const outgoing = inSession(
    era.request(state.nextId(), listing.method, params),
    era,
    state.session,
  );
  const exchange = yield outgoing;
  return { ...readAnswer(exchange, outgoing.id, era), exchange };
}

function noteRemovals(contract: JsonObject[], { listing, entries }: Pager, state: RunState): void {
  const kind = SUBJECT_KIND[listing.name];
  const live = new Set(entries.map((entry) => entry[listing.identity]));
  for (const { [listing.identity]: name } of contract) {
    state.subject({ kind, name: String(name) }).removed = !live.has(name);
  }
}

function duplicatesIn({ listing, duplicates }: Pager): Finding[] {
  // A client calls tools and prompts by name, so it cannot reach the second of two.
  const verdict = listing.identity === "name" ? fail : warn;
  const names = new Set(duplicates.map((entry) => String(entry[listing.identity])));
  return [...names].map((name) =>
    verdict("listing.unique", `${listing.noun} ${name} is listed more than once`, { at: name })
  );
}
