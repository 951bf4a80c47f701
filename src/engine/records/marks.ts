/** Marks: text that nobody else can have, by which a record is known to be ours. */
import { type JsonObject, mapStrings } from "../../common/json.ts";
import { MARK_PLACEHOLDER } from "../model/records.ts";
import type { RunState } from "../run/run_state.ts";
import { Ledger } from "./ledger.ts";

const PLACEHOLDERS = new RegExp(`${MARK_PLACEHOLDER}\\w{4}`, "g");

/** The characters that every mark of a run starts with. */
export function stemOf({ mark }: RunState): string {
  return mark.slice(-MARK_PLACEHOLDER.length);
}

/** A copy with a new mark of the same length for each placeholder, and those marks. */
export function withMarks(args: JsonObject, run: RunState): [JsonObject, string[]] {
  const ledger = run.store(Ledger);
  const marks = new Map<string, string>();
  const markFor = (placeholder: string): string => {
    if (!marks.has(placeholder)) {
      marks.set(placeholder, stemOf(run) + (++ledger.markCount).toString(36).padStart(4, "0"));
    }
    return marks.get(placeholder)!;
  };
  return [mapStrings(args, (text) => text.replace(PLACEHOLDERS, markFor)), [...marks.values()]];
}
