import { canonical } from "../../common/json.ts";
import type { Task } from "../conversation/task.ts";
import type { Fit, Key, Lookup } from "../model/recipe.ts";
import type { RunState } from "../run/run_state.ts";
import { type FoundKey, keysIn } from "./keys.ts";
import { read, type Reading } from "./reading.ts";
import type { DataRecord } from "./record.ts";

const MOST_KEPT_RECORDS = 100;
const POLL_MS = 2;

/** The records that sources have answered with. They live in memory only. */
export class Listings {
  private readonly records = new Map<string, DataRecord[]>();
  private readonly keys = new WeakMap<DataRecord[], Map<string, FoundKey[]>>();
  private readonly refused: string[] = [];
  private readonly unanswered = new Set<string>();
  private readonly underWay = new Set<string>();

  /** The records of a call that has been made. */
  of(call: Lookup): DataRecord[] | undefined {
    return this.records.get(callKey(call));
  }

  /** The records of a call, which is made once however many cases want it at a time. */
  *fetch(call: Lookup, run: RunState, key = callKey(call)): Task<DataRecord[]> {
    while (this.underWay.has(key)) yield { waitMs: POLL_MS };
    const known = this.records.get(key);
    if (known) return known;
    this.underWay.add(key);
    try {
      const reading = yield* read(call, run);
      // A call may go unanswered because another has taken the server down.
      if (reading.outcome.kind !== "failed" || this.unanswered.has(key)) {
        return this.keep(reading, key);
      }
      this.unanswered.add(key);
      return [];
    } finally {
      this.underWay.delete(key);
    }
  }

  /** The keys in some records, worked out once for all cases. What bears `mark` may soon be gone. */
  keysIn(records: DataRecord[], wanted: Key, fit: Fit, mark: string): FoundKey[] {
    if (!this.keys.has(records)) this.keys.set(records, new Map());
    const known = this.keys.get(records)!;
    const question = JSON.stringify([wanted, fit]);
    if (!known.has(question)) {
      const stays = ({ record }: FoundKey): boolean =>
        !(record.text ?? canonical(record.fields)).includes(mark);
      known.set(question, keysIn(records, wanted, fit).filter(stays));
    }
    return known.get(question)!;
  }

  /** Remembers an answer. */
  keep(reading: Reading, key = callKey(reading)): DataRecord[] {
    const records = reading.records.slice(0, MOST_KEPT_RECORDS);
    if (reading.outcome.kind === "refused") this.refused.push(key);
    this.records.set(key, records);
    return records;
  }

  /** Lets the sources that said no be asked again, since the server may only have been busy. */
  forgetRefusals(): void {
    for (const key of this.refused.splice(0)) this.records.delete(key);
  }
}

/** What tells one call from another. */
export function callKey({ name, args = {} }: Lookup): string {
  return canonical([name, args]);
}
