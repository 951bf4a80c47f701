import { Failure } from "../common/failure.ts";
import type { Json, JsonObject } from "../common/json.ts";
import type { Secrets } from "../common/secrets.ts";
import type { ClientSide } from "../engine/answering/answers.ts";
import type { Exchange, Outgoing } from "../protocol/exchange.ts";
import type { Protection } from "../protocol/snapshot.ts";

/** Streamable HTTP, a child process, or the legacy HTTP+SSE transport. */
export type TransportKind = "http" | "stdio" | "sse";

/** Carries messages to one server. Choosing a revision and opening a session are left to its caller. */
export interface Transport {
  readonly kind: TransportKind;
  /**
   * Sends one message and gathers what comes back, up to the reply. Any HTTP status is an answer.
   * Requests from the server are answered on the way. Throws {@link NoAnswer} when none comes.
   */
  send(outgoing: Outgoing, options?: SendOptions): Promise<Exchange>;
  /** For a stdio server: starts to listen, and the function gives what it has written to stderr. */
  watchStderr?(): () => string;
  /** Ends connections and every process that was started. Safe to call twice. */
  close(): Promise<void>;
}

/** What can differ from one send to the next. */
export interface SendOptions {
  /** Replaces the target's limit; 0 for none. */
  timeoutMs?: number;
  /** Replaces `parseJson`, for a caller that must keep large integers. */
  parse?: (text: string) => Json;
  /** Sees each notification that comes before the reply. */
  onNotification?: (notification: JsonObject) => void;
  /** Gives up on this one message. */
  signal?: AbortSignal;
  /** Ctrl+C does not end it; only its own `signal` does. */
  uninterrupted?: boolean;
}

/** What all transports of one command share. */
export interface TransportContext {
  /** Aborted on Ctrl+C. A send then throws a Failure of kind "cancelled". */
  signal: AbortSignal;
  /** Takes one line for `--debug`: never a header or a body. */
  debug(line: string): void;
  authorizer?: Authorizer;
  /** Learns the cookies that a server sets. */
  secrets?: Secrets;
  /** What the user has said for a server that asks. */
  answers?: Omit<ClientSide, "capabilities">;
}

/** Supplies OAuth tokens to the HTTP transports, which know nothing else about OAuth. */
export interface Authorizer {
  /** The `Authorization` header for the next request, if there is a token. */
  header(): Promise<string | undefined>;
  /** Hears that a request with this header was not refused. */
  accepted(sent: string): void;
  /** Hears of a 401 or 403. True when there is now a better token, worth sending again with. */
  recover(refusal: { status: number; challenge?: string; sent?: string }): Promise<boolean>;
  /** Why the last refusal could not be recovered, and what to run or set. */
  advice(): string | undefined;
  /** The protected-resource metadata that a `WWW-Authenticate` header leads to, if there is any. */
  resourceMetadata(challenge: string): Promise<JsonObject | undefined>;
  /** How the server hands out tokens, when one was needed. */
  protection(): Promise<Protection | undefined>;
}

/** The server gave no answer. The message names the cause, and the hint says what to try. */
export class NoAnswer extends Failure {
  constructor(
    /** "unreachable": nothing was sent. "closed": the server died or hung up. */
    readonly reason: "unreachable" | "timeout" | "closed",
    message: string,
    hint?: string,
  ) {
    super("failed", message, hint);
  }
}
