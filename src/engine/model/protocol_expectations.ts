import type { CheckId } from "./catalog.ts";
import type { Path } from "./delivery.ts";

/** Another way to send the request of a rule's case, which is tried once the case itself holds. */
export interface Variant {
  /** How it differs, as in "without Mcp-Name". */
  what: string;
  /** The check that it belongs to, if not the case's own. */
  check?: CheckId;
  /** What becomes of one header. All the others are as they should be. */
  header?: [name: string, change: "missing" | "base64" | "bad-base64" | "other-case"];
  /** What is left out of the params. */
  without?: Path;
  /** It is as right as the plain request. Any other variant must be refused. */
  allowed?: true;
}

/** Cancelling a request that has ended, or that never was, does no harm. */
export interface CancellationExpectation {
  kind: "cancellation";
}

/** The tools come in the same order as they did before the calls. */
export interface RelistingExpectation {
  kind: "relisting";
}

/** What needs a stream that stays open, or a request that is no message. Only `test` has these. */
export type StreamingExpectation =
  | { kind: "get-stream" }
  | { kind: "listen"; uri?: string }
  | { kind: "cancelled-call" }
  | { kind: "resource-metadata" };
