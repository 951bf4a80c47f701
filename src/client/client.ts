import { Failure } from "../common/failure.ts";
import { asObject, asString, type Json, type JsonObject, parseJson } from "../common/json.ts";
import { LIMITS, MESSAGE_LIMIT } from "../common/limits.ts";
import type { Era, Greeting } from "../protocol/era.ts";
import { ERROR } from "../protocol/jsonrpc.ts";
import { type Listing, Pager } from "../protocol/listings.ts";
import { saysSessionIsGone } from "../protocol/sessions.ts";
import type { Protection } from "../protocol/snapshot.ts";
import type { Target } from "../target/target.ts";
import type { Dialer } from "../transport/dialer.ts";
import type { SendOptions, TransportKind } from "../transport/transport.ts";
import { pause } from "../transport/waiting.ts";
import { NoReply, quote, RpcError } from "./replies.ts";
import type { Opened, RequestOptions, Session } from "./session.ts";

export { RpcError };

/** How often a request is repeated for a server that only asks to be called again. */
const MOST_ROUNDS = 10;
const ROUND_PAUSE_MS = 25;

/** A listing, as far as it could be read. */
export class Listed extends Pager {
  /** Resources are advertised, but their templates are not implemented. That is no failure. */
  unsupported = false;
}

/** An open connection to a server, in whichever era it speaks. */
export class Client {
  readonly target: Target;
  readonly era: Era;
  readonly greeting: Greeting;
  readonly transportKind: TransportKind;
  /** The URL after redirects, without secrets. */
  readonly shownUrl: string | undefined;
  /** Makes more connections to the same server, also once this one is closed. */
  readonly dialer: Dialer;
  private readonly session: Session;
  /** The opening of a new session, shared by all requests that found the old one gone. */
  private reopening: { lost: string; done: Promise<unknown> } | undefined;

  constructor({ session, era, greeting }: Opened) {
    this.session = session;
    this.era = era;
    this.greeting = greeting;
    this.dialer = session.dialer;
    this.target = session.dialer.target;
    this.shownUrl = session.dialer.endpoint?.shownUrl;
    this.transportKind = session.transport.kind;
  }

  /** The first stray output of the server, in a sentence. */
  get strayOutput(): string | undefined {
    return this.session.strayOutput;
  }

  /** How the server hands out tokens, when one was needed. */
  async protection(): Promise<Protection | undefined> {
    return await this.dialer.context.authorizer?.protection();
  }

  /** The result of a request. Throws {@link RpcError} when the server refuses it. */
  async request(
    method: string,
    params?: JsonObject,
    options?: RequestOptions,
  ): Promise<JsonObject> {
    let sent = params;
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const result = await this.requestInSession(method, sent, options);
      if (!this.era.typesResults || result.resultType !== "input_required") return result;
      sent = { ...params, requestState: stateToReturn(method, result) };
      await pause(round * ROUND_PAUSE_MS, this.dialer.context.signal);
    }
    throw new Failure(
      "failed",
      `The server had not finished ${method} after ${MOST_ROUNDS} rounds.`,
    );
  }

  /** Every page of a listing. A failure is recorded in it; only refused credentials throw. */
  async list(listing: Listing, options: SendOptions = {}): Promise<Listed> {
    const listed = new Listed(listing, this.era.emptyCursorMayEnd);
    let length = 0;
    const parse = (text: string): Json => {
      length += text.length;
      return (options.parse ?? parseJson)(text);
    };
    while (listed.more) {
      try {
        listed.add(await this.request(listing.method, listed.params, { ...options, parse }));
      } catch (error) {
        if (!(error instanceof Failure) || error.kind !== "failed") throw error;
        recordFailure(listed, error);
      }
      if (length > LIMITS.messageBytes) listed.stop(`it is larger than ${MESSAGE_LIMIT}`);
    }
    return listed;
  }

  /** Ends the session and every process that was started. Safe to call twice. */
  close(): Promise<void> {
    return this.session.close();
  }

  private async requestInSession(
    method: string,
    params?: JsonObject,
    options?: RequestOptions,
  ): Promise<JsonObject> {
    const used = this.session.legacy?.id;
    try {
      return await this.session.request(this.era, method, params, options);
    } catch (error) {
      if (used === undefined || !lostItsSession(error)) throw error;
    }
    if (this.reopening?.lost !== used) {
      this.reopening = { lost: used, done: this.session.initialize(this.era.version, true) };
    }
    await this.reopening.done;
    return this.session.request(this.era, method, params, options);
  }
}

function lostItsSession(error: unknown): boolean {
  if (error instanceof NoReply) return saysSessionIsGone(error.status);
  return error instanceof RpcError && saysSessionIsGone(error.status, error.error.code);
}

/** The state of an `input_required` result, unless it wants input that we cannot give. */
function stateToReturn(method: string, result: JsonObject): string {
  const asked = Object.values(asObject(result.inputRequests))
    .map((request) => asString(asObject(request).method) ?? "input");
  if (asked.length > 0) {
    throw new Failure(
      "failed",
      `To finish ${method} the server asks for ${
        quote([...new Set(asked)].join(", "))
      }, which was declined.`,
      "mcp2postman offers no elicitation, sampling or roots. Use an interactive client for this.",
    );
  }
  if (typeof result.requestState === "string") return result.requestState;
  const message = `The server answered ${method} with input_required, but asked for nothing.`;
  throw new Failure("failed", message);
}

function recordFailure(listed: Listed, failure: Failure): void {
  const refusal = failure instanceof RpcError;
  const unknownMethod = refusal && failure.error.code === ERROR.methodNotFound;
  if (unknownMethod && listed.listing.name === "resource_templates" && !listed.params) {
    listed.unsupported = true;
    listed.more = false;
  } else if (refusal) listed.refused(failure.message);
  else listed.stop(failure.message);
}
