import { BEHAVIOURS } from "./data/behaviour/behaviours.ts";
import { cursor, listed } from "./data/listed.ts";
import { slot, text, unique } from "./data/sources.ts";
import { converted, variable } from "./data/variables.ts";
import { coverage, rejection, success, unknown, unusual } from "./procedures/calls.ts";
import { cancellation } from "./procedures/cancellation.ts";
import { listing, undeclared } from "./procedures/listing.ts";
import { exit, opening, rule, version } from "./procedures/protocol.ts";
import { cleanup, record } from "./procedures/records.ts";
import { records } from "./records/making.ts";
import { relisting } from "./procedures/relisting.ts";
import type { Parts } from "./run/run_state.ts";
import { admit } from "./steps/progress.ts";
import { step } from "./steps/step.ts";
import { task } from "./procedures/task_probes.ts";

/** The procedure of each kind of expectation, and the resolver of each kind of source. */
export const PARTS: Parts = {
  procedures: {
    ...BEHAVIOURS,
    opening,
    version,
    rule,
    task,
    listing,
    undeclared,
    relisting,
    cancellation,
    success,
    rejection,
    unknown,
    coverage,
    record,
    cleanup,
    step,
    unusual,
    exit,
  },
  resolvers: { records, listed, cursor, slot, unique, text, variable, converted },
  admit,
};
