import { asString, isObject, type Json, type JsonObject } from "../common/json.ts";
import { LIMITS } from "../common/limits.ts";
import { show } from "../common/text.ts";

/** The four listings, by their key in a snapshot. */
export type ListingName = "tools" | "resources" | "resource_templates" | "prompts";

/** How one listing is asked for and read. */
export interface Listing {
  name: ListingName;
  method: string;
  capability: string;
  /** The key of the result that holds the entries. */
  field: string;
  /** The key of an entry that tells it from the others. */
  identity: string;
  noun: string;
}

/** Every listing, in the order of discovery. */
export const LISTINGS: Readonly<Record<ListingName, Listing>> = {
  tools: {
    name: "tools",
    method: "tools/list",
    capability: "tools",
    field: "tools",
    identity: "name",
    noun: "tool",
  },
  resources: {
    name: "resources",
    method: "resources/list",
    capability: "resources",
    field: "resources",
    identity: "uri",
    noun: "resource",
  },
  resource_templates: {
    name: "resource_templates",
    method: "resources/templates/list",
    capability: "resources",
    field: "resourceTemplates",
    identity: "uriTemplate",
    noun: "resource template",
  },
  prompts: {
    name: "prompts",
    method: "prompts/list",
    capability: "prompts",
    field: "prompts",
    identity: "name",
    noun: "prompt",
  },
};

/** Gathers the pages of one listing. The caller does the asking, with {@link Pager.params}. */
export class Pager {
  /** The first entry of each identity. */
  readonly entries: JsonObject[] = [];
  /** Later entries with an identity already seen, unless they came on a page served again. */
  readonly duplicates: JsonObject[] = [];
  /** Entries that are not objects or have no identity. */
  readonly nameless: Json[] = [];
  /** The cursor that came round again, with nothing new, and ended the listing. */
  repeatedCursor: string | undefined;
  /** Why the listing is not whole. */
  incomplete: string | undefined;
  /** Whether another page is to be asked for. */
  more = true;

  private cursor: string | undefined;
  private pages = 0;
  private readonly cursors = new Set<string>();
  private readonly identities = new Set<string>();

  /** `emptyCursorMayEnd` is for the legacy era, where some servers mean "done" by `""`. */
  constructor(readonly listing: Listing, private readonly emptyCursorMayEnd: boolean) {}

  /** The params of the next request. */
  get params(): JsonObject | undefined {
    return this.cursor === undefined ? undefined : { cursor: this.cursor };
  }

  /** Whether every page was read, once there are no more. */
  get whole(): boolean {
    return this.incomplete === undefined && this.repeatedCursor === undefined;
  }

  private get mayBePastTheEnd(): boolean {
    return this.emptyCursorMayEnd && this.cursor === "";
  }

  /** Takes the result of a page. */
  add(result: JsonObject): void {
    const page = result[this.listing.field];
    if (!Array.isArray(page)) return this.stop(`the result has no "${this.listing.field}" array`);
    const next = asString(result.nextCursor);
    const repeats = next !== undefined && this.cursors.has(next);
    const servedAgain = repeats || this.mayBePastTheEnd;
    const known = this.entries.length;
    for (const entry of page) this.take(entry, servedAgain);
    // A cursor is opaque: a server may hand out the same one and keep the position itself.
    const loops = repeats && this.entries.length === known;

    const total = this.entries.length + this.duplicates.length + this.nameless.length;
    if (total > LIMITS.listingEntries) {
      return this.stop(`it is longer than the limit of ${LIMITS.listingEntries} entries`);
    }
    if (next === undefined && (result.nextCursor ?? null) !== null) {
      return this.stop(`its nextCursor is ${show(result.nextCursor)}, not a string`);
    }
    if (loops && !this.mayBePastTheEnd) this.repeatedCursor = next;
    this.more = next !== undefined && !loops && this.incomplete === undefined;
    if (!this.more) return;
    this.cursors.add(this.cursor = next!);
    if (++this.pages >= LIMITS.listingPages) {
      this.stop(`it is longer than the limit of ${LIMITS.listingPages} pages`);
    }
  }

  /** Forgets every page, as a cursor does not outlive its session. */
  restart(): void {
    this.entries.length = this.duplicates.length = this.nameless.length = 0;
    this.cursor = undefined;
    this.cursors.clear();
    this.identities.clear();
  }

  /** Takes the server's refusal of a page. */
  refused(reason: string): void {
    if (this.mayBePastTheEnd) this.more = false;
    else this.stop(reason);
  }

  /** Ends the listing as incomplete. */
  stop(reason: string): void {
    this.incomplete = reason;
    this.more = false;
  }

  private take(entry: Json, servedAgain: boolean): void {
    const identity = isObject(entry) ? asString(entry[this.listing.identity]) : undefined;
    if (!isObject(entry) || identity === undefined) {
      if (!servedAgain) this.nameless.push(entry);
    } else if (!this.identities.has(identity)) {
      this.identities.add(identity);
      this.entries.push(entry);
    } else if (!servedAgain) this.duplicates.push(entry);
  }
}
