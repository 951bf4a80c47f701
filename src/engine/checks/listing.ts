import { show } from "../../common/text.ts";
import type { Era } from "../../protocol/era.ts";
import { ERROR } from "../../protocol/jsonrpc.ts";
import type { Pager } from "../../protocol/listings.ts";
import { type Change, compareListing } from "../drift/listings.ts";
import type { ListingExpectation } from "../model/expectation.ts";
import type { ListedTools } from "../model/facts.ts";
import { fail, type Finding, pass, warn } from "../model/finding.ts";
import type { Round } from "../model/transcript.ts";
import { readAnswer } from "./answer.ts";
import { judgeChanges } from "./changes.ts";
import { plannedFindings } from "./planned.ts";
import { judgeResult } from "./results.ts";
import { judgeTools, nothingCalled } from "./tool_listing.ts";

/** A listing, read as far as it goes. */
export interface ListingEvidence {
  pager: Pager;
  pages: Round[];
  /** For the listing of tools: what it says of them, and whether those that write are called. */
  tools?: { listed: ListedTools; allowWrites: boolean };
}

/** Judges a listing over all its pages: its form, and its drift from the contract. */
export function judgeListing(
  expect: ListingExpectation,
  era: Era,
  { pager, pages, tools }: ListingEvidence,
): Finding[] {
  const { listing } = pager;
  if (expect.optional && readAnswer(pages[0]!, era).error?.code === ERROR.methodNotFound) {
    const message = `${listing.method} is an unknown method, so a client that asks for it throws`;
    return [warn("listing.host", message, { at: "templates-listing" })];
  }

  const findings = judgePages(pager, pages, era);
  if (tools) findings.push(...judgeTools(pager.entries, era));
  findings.push(...duplicatesIn(pager));
  if (pager.repeatedCursor !== undefined) {
    const details = { expected: "a new cursor, or none", actual: show(pager.repeatedCursor) };
    findings.push(fail("listing.cursor", "the pages go round in a loop", details));
  }
  // What a broken listing lacks has not been removed.
  if (!pager.whole) return findings;
  const malformed = findings.some(({ verdict }) => verdict === "fail");
  if (tools) findings.push(...nothingCalled(expect, tools.listed, tools.allowWrites, malformed));
  const changes = compareListing(listing.name, expect.entries, pager.entries, expect.absentFields);
  // With no stored contract, a server has promised nothing about a default or its latest resources.
  const mayHappen = (change: Change): boolean =>
    !!expect.fresh && (change.class !== "breaking" || listing.name === "resources");
  return [
    ...findings,
    ...plannedFindings(expect, pager.entries),
    pass("listing.complete"),
    ...judgeChanges(`drift.${listing.name}`, changes, expect.drift, mayHappen),
  ];
}

/** The form of each page, with each kind of finding once. */
function judgePages({ listing, incomplete }: Pager, pages: Round[], era: Era): Finding[] {
  const firstOfKind = new Map<string, Finding>();
  const add = (finding: Finding): void => {
    const kind = `${finding.check} ${finding.verdict}`;
    if (!firstOfKind.has(kind)) firstOfKind.set(kind, finding);
  };
  const scopes = new Set<unknown>();
  let explained = false;
  for (const page of pages) {
    const { findings, result } = readAnswer(page, era);
    if (result) {
      scopes.add(result.cacheScope);
      findings.push(...judgeResult(listing.method, result, era));
    }
    findings.forEach(add);
    explained = findings.some(({ verdict }) => verdict === "fail");
  }
  if (incomplete !== undefined && !explained) {
    add(fail("listing.complete", `${listing.method} failed: ${incomplete}`));
  }
  if (era.typesResults && scopes.size > 1) {
    add(fail("result.cache", "the pages of one listing differ in cacheScope"));
  }
  return [...firstOfKind.values()]
    .filter(({ check, verdict }) => verdict !== "pass" || !firstOfKind.has(`${check} fail`));
}

function duplicatesIn({ listing, duplicates }: Pager): Finding[] {
  // A client calls tools and prompts by name, so it cannot reach the second of two.
  const verdict = listing.identity === "name" ? fail : warn;
  const names = new Set(duplicates.map((entry) => String(entry[listing.identity])));
  return [...names].map((name) =>
    verdict("listing.unique", `${listing.noun} ${name} is listed more than once`, { at: name })
  );
}
