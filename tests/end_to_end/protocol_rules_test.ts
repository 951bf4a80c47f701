import {
  ARRIVAL_FAULTS,
  ARRIVAL_VARIATIONS,
  LOGGED_CREDENTIAL,
} from "../support/fault_server/arrival_faults.ts";
import { AUTH_FAULTS, AUTH_VARIATIONS } from "../support/fault_server/auth_faults.ts";
import { RULE_FAULTS, RULE_VARIATIONS } from "../support/fault_server/rule_faults.ts";
import { STREAM_FAULTS, STREAM_VARIATIONS } from "../support/fault_server/stream_faults.ts";
import { FULL, testDirectly, testFaults, testVariations } from "./matrix.ts";

// The two runners share these judges, so by default newman gets one fault in six, and that which
// shows only against a stored contract.
const faults = [...ARRIVAL_FAULTS, ...RULE_FAULTS];
const inBoth = faults.filter(({ check }, at) =>
  FULL || at % 6 === 0 || check === "version.negotiation"
);

testFaults("in the finer rules", inBoth);
testVariations("of what arrives", [...ARRIVAL_VARIATIONS, ...FULL ? RULE_VARIATIONS : []]);
testDirectly("in the finer rules", [
  ...faults.filter((it) => !inBoth.includes(it)),
  LOGGED_CREDENTIAL,
  ...RULE_VARIATIONS,
]);
testDirectly("in an open stream", [...STREAM_FAULTS, ...STREAM_VARIATIONS]);
testDirectly("in the way to a token", [...AUTH_FAULTS, ...AUTH_VARIATIONS]);
