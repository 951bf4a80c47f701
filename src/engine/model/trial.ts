import type { Json } from "../../common/json.ts";
import type { Outgoing } from "../../protocol/exchange.ts";
import type { Delivery, Path } from "./delivery.ts";
import type { Expectation } from "./expectation.ts";
import type { Transcript } from "./transcript.ts";

/** A value that was put into a request as the suite ran. */
export interface BoundValue {
  into: Path;
  value: Json;
  /** Where it came from, for a report. It never holds the value. */
  origin?: string;
  /** It is real data: "sure" when the server itself lists it as such a key. */
  listed?: "sure" | "guessed";
}

/** A request that may be sent. */
export interface Prepared {
  delivery: Delivery;
  outgoing: Outgoing;
  bound: BoundValue[];
  /** Its body before any value was bound. */
  planned?: string;
}

/** A case that was sent, and what came of it. This is what a judge looks at. */
export interface Trial<E = Expectation> extends Prepared {
  expect: E;
  transcript: Transcript;
}
