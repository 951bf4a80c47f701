/** What the judges of our own records look at, and how they cite it. */
import { shownCall } from "../wording/shown_call.ts";
import type { DataRecord } from "../data/record.ts";
import type { Facts } from "../model/facts.ts";
import type { Details } from "../model/finding.ts";
import type { OwnRecord, Reply, Sighting, View } from "../records/ledger.ts";
import type { CallOutcome } from "./call_outcome.ts";

/** A call on a record of ours, and what the reading tools showed around it. */
export interface RecordEvidence {
  outcome: CallOutcome;
  reply: Reply;
  record?: OwnRecord;
  field?: string;
  before?: View;
  after?: View;
  search?: Sighting;
  /** A second record, what the first looked like before it, and whether it changed by itself. */
  twin?: OwnRecord;
  earlier?: View;
  /** What its create gave as its key, which cannot be proved where it leads to the first. */
  claimed?: DataRecord;
  twinChanged?: boolean;
}

/** The evidence of a call that succeeded. */
export type Seen = RecordEvidence & { record: OwnRecord; after: View };

/** Whether a tool's own cases have shown that it misses or mixes up records. */
export function isReported(name: string, facts: Facts): boolean {
  const { unreliable, control } = facts.about({ kind: "tool", name });
  return unreliable === true || control === "failed" || control === "refused" && facts.failed;
}

/** The calls that prove a finding, in order. An answer may hold others' data, so none is quoted. */
export function proof(...replies: (Reply | undefined)[]): Details {
  const calls = replies.flatMap((it) =>
    it?.args ? shownCall({ name: it.tool, args: it.args }) : []
  );
  return { actual: `after ${calls.join(", then ")}`, server: replies.at(-1)?.refusal };
}
