import { PARTS } from "../parts.ts";
import type { Parts } from "../run/run_state.ts";
import { cancelledCall } from "./cancelled_call.ts";
import { getStream } from "./get_stream.ts";
import { listen } from "./listen.ts";
import { resourceMetadata } from "./resource_metadata.ts";

/** The engine's parts, with those that only `test` can use and that no collection carries. */
export const ALL_PARTS: Parts = {
  ...PARTS,
  procedures: {
    ...PARTS.procedures,
    "cancelled-call": cancelledCall,
    "get-stream": getStream,
    listen,
    "resource-metadata": resourceMetadata,
  },
};
