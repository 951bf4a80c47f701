import { ARGUMENT_FAULTS } from "../support/fault_server/argument_faults.ts";
import { DRIFT_FAULTS, LISTING_FAULTS } from "../support/fault_server/listing_faults.ts";
import { PROTOCOL_FAULTS } from "../support/fault_server/protocol_faults.ts";
import { ENVELOPE_FAULTS, RESULT_FAULTS } from "../support/fault_server/result_faults.ts";
import { VARIATIONS } from "../support/fault_server/variations.ts";
import { VERDICT_FAULTS, VERDICT_VARIATIONS } from "../support/fault_server/verdict_faults.ts";
import { testFaults, testVariations } from "./matrix.ts";

const GROUPS = {
  "in arguments": ARGUMENT_FAULTS,
  "in the envelope": ENVELOPE_FAULTS,
  "in a result": RESULT_FAULTS,
  "in the protocol": PROTOCOL_FAULTS,
  "in a listing": LISTING_FAULTS,
  "that could pass for green": VERDICT_FAULTS,
  "of drift": DRIFT_FAULTS,
};

for (const [group, faults] of Object.entries(GROUPS)) testFaults(group, faults);

testVariations("of the whole server", VARIATIONS);
testVariations("that could pass for red", VERDICT_VARIATIONS);
