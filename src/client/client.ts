import { Failure } from "../common/failure.ts";
import { asObject, asString, type Json, type JsonObject, parseJson } from "../common/json.ts";
import { LIMITS, MESSAGE_LIMIT } from "../common/limits.ts";
import { show } from "../common/text.ts";
import type { Conversation } from "../engine/conversation/conversation.ts";
import { converse, MOST_ROUNDS } from "../engine/conversation/converse.ts";
import { readPages } from "../engine/conversation/pages.ts";
import { lastRound, type Round } from "../engine/model/transcript.ts";
import type { Era, Greeting } from "../protocol/era.ts";
import { ERROR } from "../protocol/jsonrpc.ts";
import { type Listing, Pager } from "../protocol/listings.ts";
import type { Mirror } from "../protocol/mirrored_headers.ts";
import type { Protection } from "../protocol/snapshot.ts";
import type { Target } from "../target/target.ts";
import type { Dialer } from "../transport/dialer.ts";
import type { SendOptions, TransportKind } from "../transport/transport.ts";
import { quote, RpcError } from "./replies.ts";
import type { ClientConnection, Opened } from "./connection.ts";

/** What can differ from one request to the next. */
export type RequestOptions = SendOptions & {
  mirrors?: Mirror[];
  askUser?: Conversation["askUser"];
};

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
  private readonly connection: ClientConnection;

  constructor({ connection, era, greeting }: Opened) {
    this.connection = connection;
    this.era = era;
    this.greeting = greeting;
    this.dialer = connection.dialer;
    this.target = connection.dialer.target;
    this.shownUrl = connection.dialer.endpoint?.shownUrl;
    this.transportKind = connection.transport.kind;
  }

  /** What this client has declared. */
  get capabilities(): JsonObject {
    return this.connection.talk.client.capabilities;
  }

  /** The first stray output of the server, in a sentence. */
  get strayOutput(): string | undefined {
    return this.connection.strayOutput;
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
    const { connection } = this;
    const { talk } = connection;
    talk.askUser = options?.askUser;
    const mayWrite = method === "tools/call";
    const request = talk.answering({ ...talk.request(method, params, options?.mirrors), mayWrite });
    const transcript = await connection.drive(converse(talk, request), options);
    const { sent, got } = lastRound(transcript);
    const { broken } = got;
    if (broken !== undefined) throw new Failure("failed", `${method} has no result: ${broken}.`);
    // A task's error is that of the call, not of the request that fetched it.
    const result = connection.resultOf({ sent: { ...request, id: sent.id }, got });
    if (transcript.endless) {
      const message = `The server had not finished ${method} after ${MOST_ROUNDS} rounds.`;
      throw new Failure("failed", message);
    }
    if (this.era.typesResults && result.resultType === "input_required") {
      throw unanswered(method, result);
    }
    return result;
  }

  /** Every page of a listing. A failure is recorded in it; only refused credentials throw. */
  async list(listing: Listing, options: SendOptions = {}): Promise<Listed> {
    const listed = new Listed(listing, this.era.emptyCursorMayEnd);
    let length = 0;
    const parse = (text: string): Json => {
      length += text.length;
      if (length > LIMITS.messageBytes) listed.stop(`it is larger than ${MESSAGE_LIMIT}`);
      return (options.parse ?? parseJson)(text);
    };
    const { connection } = this;
    const whyRefused = (round: Round): string => {
      try {
        return show(connection.resultOf(round));
      } catch (error) {
        if (error instanceof RpcError && !lacksTemplates(listed, error)) return error.message;
        throw error;
      }
    };
    try {
      await connection.drive(readPages(connection.talk, listed, whyRefused), { ...options, parse });
    } catch (error) {
      if (!(error instanceof Failure) || error.kind !== "failed") throw error;
      listed.unsupported = error instanceof RpcError;
      if (!listed.unsupported) listed.stop(error.message);
    }
    return listed;
  }

  /** Ends the session and every process that was started. Safe to call twice. */
  close(): Promise<void> {
    return this.connection.close();
  }
}

/** Why a result that asks for input is the end of its request. */
function unanswered(method: string, result: JsonObject): Failure {
  const asked = Object.values(asObject(result.inputRequests))
    .map((request) => asString(asObject(request).method) ?? "input");
  if (asked.length === 0) {
    const message = `The server answered ${method} with input_required, but asked for nothing.`;
    return new Failure("failed", message);
  }
  return new Failure(
    "failed",
    `To finish ${method} the server asks for ${
      quote([...new Set(asked)].join(", "))
    }, which was declined.`,
    "Give a form its answer with --answer. No model is called, and no URL is opened.",
  );
}

function lacksTemplates({ listing, params }: Listed, { error }: RpcError): boolean {
  return error.code === ERROR.methodNotFound && listing.name === "resource_templates" && !params;
}
