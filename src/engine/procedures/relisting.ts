import { LISTINGS, Pager } from "../../protocol/listings.ts";
import { readPages } from "../conversation/pages.ts";
import type { Task } from "../conversation/task.ts";
import { type Finding, pass, skip, warn } from "../model/finding.ts";
import type { RelistingExpectation } from "../model/protocol_expectations.ts";
import { lastRound } from "../model/transcript.ts";
import { listToolsOnce } from "../run/guard.ts";
import type { Procedure } from "../run/run_state.ts";

/** Lists the tools once more. Its evidence is their names, if every page came. */
export const relisting: Procedure<RelistingExpectation, string[] | undefined> = {
  *gather({ transcript }, run): Task<string[] | undefined> {
    const pager = new Pager(LISTINGS.tools, run.talk.era.emptyCursorMayEnd);
    yield* readPages(run.talk, pager, () => "refused", lastRound(transcript));
    yield* listToolsOnce(run);
    return pager.whole ? [...new Set(pager.entries.map(({ name }) => String(name)))] : undefined;
  },
  judge(_trial, { tools }, now): Finding[] {
    const check = "listing.stable";
    if (!now || !tools?.whole) return [skip(check, "proves-nothing", "a listing broke off")];
    const before = [...tools.byName.keys()];
    const differs = now.length !== before.length || now.some((name) => !tools.byName.has(name));
    if (differs) {
      const details = {
        expected: `the ${before.length} first listed`,
        actual: `${now.length} tools`,
      };
      return [warn(check, "other tools are listed than earlier in the run", details)];
    }
    if (now.every((name, at) => name === before[at])) return [pass(check)];
    return [warn(check, "the tools come in another order each time, which defeats prompt caches")];
  },
};
