import type { JsonObject } from "../../common/json.ts";
import { type ListingName, LISTINGS, Pager } from "../../protocol/listings.ts";
import { serverWords } from "../checks/answer.ts";
import { judgeListing, type ListingEvidence } from "../checks/listing.ts";
import { listedTools } from "../checks/tool_listing.ts";
import { brokeDown, judgeUndeclared, listingIn } from "../checks/undeclared.ts";
import { readPages } from "../conversation/pages.ts";
import { greet } from "../conversation/session.ts";
import type { Task } from "../conversation/task.ts";
import type { ListingExpectation, Subject, UndeclaredExpectation } from "../model/expectation.ts";
import { lastRound, resultOf, type Round } from "../model/transcript.ts";
import type { Procedure } from "../run/run_state.ts";

const SUBJECT_KIND: Record<ListingName, Subject["kind"]> = {
  tools: "tool",
  resources: "resource",
  resource_templates: "template",
  prompts: "prompt",
};

/** Reads every page of a listing, and keeps what it says about what may be called. */
export const listing: Procedure<ListingExpectation, ListingEvidence> = {
  *gather({ expect, transcript }, { talk, settings: { allowWrites } }): Task<ListingEvidence> {
    const pager = new Pager(LISTINGS[expect.listing], talk.era.emptyCursorMayEnd);
    const whyRefused = ({ got }: Round): string => serverWords(got) ?? "no answer";
    const pages = yield* readPages(talk, pager, whyRefused, lastRound(transcript));
    if (expect.listing !== "tools") return { pager, pages };
    return { pager, pages, tools: { listed: listedTools(pager, talk.era), allowWrites } };
  },
  judge: ({ expect }, { era }, evidence) => judgeListing(expect, era, evidence),
  learn({ expect }, { facts }, { pager: { listing, entries, whole }, tools }): void {
    if (tools) {
      facts.tools = tools.listed;
      facts.listingFailureReported = !whole;
    }
    const live = new Set(entries.map((entry) => entry[listing.identity]));
    for (const { [listing.identity]: name } of whole ? expect.entries : []) {
      const subject = { kind: SUBJECT_KIND[listing.name], name: String(name) };
      facts.about(subject).removed = !live.has(name);
    }
  },
};

/** Asks what the server declares now, if it lists what its contract does not declare. */
export const undeclared: Procedure<UndeclaredExpectation, JsonObject | undefined> = {
  *gather({ transcript }, { talk }): Task<JsonObject | undefined> {
    if (!listingIn(lastRound(transcript))) return undefined;
    if (talk.session) return talk.session.capabilities;
    const greeting = resultOf(yield* greet(talk));
    return greeting && talk.era.readGreeting(greeting).capabilities;
  },
  judge: ({ transcript }, facts, now) => [judgeUndeclared(lastRound(transcript), facts, now)],
  learn({ transcript }, { facts }): void {
    facts.breaksOnUnknownMethod ||= brokeDown(lastRound(transcript).got);
  },
};
