import { canonical } from "../../common/json.ts";
import type { Lookup } from "../model/recipe.ts";
import type { Reading } from "./reading.ts";
import type { DataRecord } from "./record.ts";

const MOST_KEPT_RECORDS = 100;

/** The records that sources have answered with. They live in memory only. */
export class Listings {
  private readonly records = new Map<string, DataRecord[]>();
  private readonly refused: string[] = [];

  /** The records of a call that has been made. */
  of(call: Lookup): DataRecord[] | undefined {
    return this.records.get(callKey(call));
  }

  /** Remembers an answer. */
  keep(reading: Reading): DataRecord[] {
    const [key, records] = [callKey(reading), reading.records.slice(0, MOST_KEPT_RECORDS)];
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
