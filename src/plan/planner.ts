import type { ClientSide } from "../engine/answering/answers.ts";
import type { Expectation, KnownFailure, Subject } from "../engine/model/expectation.ts";
import type { Delivery } from "../engine/model/delivery.ts";
import { isStrayOutput } from "../engine/model/finding.ts";
import { asObject, type JsonObject } from "../common/json.ts";
import { clip, oneLine } from "../common/text.ts";
import type { LintFinding } from "../lint/finding.ts";
import { type Era, eraOf } from "../protocol/era.ts";
import { type ListingName, LISTINGS } from "../protocol/listings.ts";
import { plainView, type Snapshot } from "../protocol/snapshot.ts";
import type { Compile } from "../schema/types.ts";
import type { Coverage, SuiteOptions } from "./suite.ts";
import type { Case, Folder } from "../engine/model/case.ts";

/** The end of the name of every case that must be refused. */
export const REFUSED = " -> error";

const LONGEST_LABEL = 160;

/** What the parts of a suite share while it is planned: ids, names, and the tally of coverage. */
export class Planner {
  readonly era: Era;
  readonly snapshot: Snapshot;
  readonly client: ClientSide;
  readonly coverage: Coverage = {
    tools: 0,
    validCases: 0,
    invalidCases: 0,
    switchedOff: [],
    leftOut: [],
  };
  /** What the listings' cases will report of the contract itself. */
  breakage: LintFinding[] = [];
  /** What the server lists only for a client that declares more than the suite does. */
  private readonly unlisted: Record<string, Set<unknown>>;
  private lastId = 0;
  private readonly nameCounts = new Map<string, number>();
  private readonly knownEverywhere: KnownFailure[];

  constructor(
    contract: Snapshot,
    readonly options: SuiteOptions,
    readonly compile: Compile,
  ) {
    const version = contract.protocol_version;
    // A server that asks in mid-stream would wait for Postman, and Postman for it.
    const plain = options.closedAnswers && eraOf(version).serverMayAsk;
    this.snapshot = plain ? plainView(contract, true) : contract;
    const { tools, prompts } = plain && contract.without_capabilities || {};
    this.unlisted = { tools: new Set(tools?.lacks), prompts: new Set(prompts?.lacks) };
    this.client = { ...options.answers, capabilities: this.snapshot.client_capabilities ?? {} };
    this.era = eraOf(version, this.client.capabilities);
    const strays = [...options.baseline?.values() ?? []].flat().filter(isStrayOutput);
    this.knownEverywhere = [...new Map(strays.map((it) => [it.check, it])).values()];
  }

  /** An id that no other request of the suite has. */
  nextId(): number {
    return ++this.lastId;
  }

  /** A request in the suite's era. */
  request(method: string, params?: JsonObject): JsonObject {
    return this.era.request(this.nextId(), method, params);
  }

  /** A case, with a name that is unique and with its known failures. */
  case(name: string, body: Case["body"], expect: Expectation, delivery: Delivery = {}): Case {
    const count = (this.nameCounts.get(name) ?? 0) + 1;
    this.nameCounts.set(name, count);
    if (count > 1) {
      const numbered = name.replace(/( -> error)?$/, ` (${count})$1`);
      return this.case(numbered, body, expect, delivery);
    }
    const { method, params } = asObject(body);
    const unlisted = this.unlisted[method === "prompts/get" ? "prompts" : "tools"]!;
    if (unlisted.has(asObject(params).name)) {
      return { name, body, delivery, expect, requires: "streaming" };
    }
    if (expect.kind === "success" && !delivery.skip) this.coverage.validCases++;
    if (expect.kind === "rejection" && !delivery.skip) this.coverage.invalidCases++;
    const known = [...this.options.baseline?.get(name) ?? [], ...this.knownEverywhere];
    return { name, body, delivery, expect: known.length > 0 ? { ...expect, known } : expect };
  }

  /** The case that asks for a listing and holds it to the contract. */
  listing(name: ListingName, optional?: true): Case {
    const { method } = LISTINGS[name];
    const { drift, freshContract: fresh } = this.options;
    const listed: JsonObject[] = this.snapshot[name];
    const entries = listed.filter((entry) => !this.unlisted[name]?.has(entry.name));
    const absentFields = this.options.absentFields?.entries;
    const expect: Expectation = {
      kind: "listing",
      listing: name,
      drift,
      fresh,
      optional,
      absentFields,
      entries,
    };
    return this.case(method, this.request(method), expect);
  }

  /** Notes something that gets no case. */
  leaveOut(subject: Subject, what: string, why: Coverage["leftOut"][number]["why"]): void {
    this.coverage.leftOut.push({ subject, what, why });
  }
}

/** A server's word as part of a name that terminals and reports will show. */
export function label(text: string): string {
  return clip(oneLine(text), LONGEST_LABEL);
}

/** A folder of the items that exist, or nothing when none does. */
export function folder(
  head: Omit<Folder, "items">,
  items: (Folder | Case | false | undefined)[],
): Folder | undefined {
  const present = items.filter((item): item is Folder | Case => !!item);
  return present.length > 0 ? { ...head, items: present } : undefined;
}
