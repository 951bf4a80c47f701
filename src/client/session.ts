import { Failure } from "../common/failure.ts";
import { asArray, asObject, asString, type JsonObject } from "../common/json.ts";
import { show } from "../common/text.ts";
import { type Era, eraOf, type Greeting, legacyEra } from "../protocol/era.ts";
import { type Exchange, strayOutputIn } from "../protocol/exchange.ts";
import type { RequestId } from "../protocol/jsonrpc.ts";
import type { Mirror } from "../protocol/mirrored_headers.ts";
import { retryDelayMs } from "../protocol/rate_limit.ts";
import { deletion, sessionIdIn } from "../protocol/sessions.ts";
import { VERSIONS } from "../protocol/versions.ts";
import type { Dialer } from "../transport/dialer.ts";
import type { SendOptions, Transport, TransportKind } from "../transport/transport.ts";
import { COURTESY_MS, pause } from "../transport/waiting.ts";
import { isRevision } from "./published.ts";
import { resultIn, RpcError, wordsIn } from "./replies.ts";

/** What can differ from one request to the next. */
export type RequestOptions = SendOptions & { mirrors?: Mirror[] };

/** What an opening request settled. */
export interface Opened {
  session: Session;
  era: Era;
  greeting: Greeting;
}

interface Answered {
  result: JsonObject;
  exchange: Exchange;
}

/** One connection, with the ids of its requests and, in the legacy era, its session. */
export class Session {
  /** The first stray output, in a sentence. */
  strayOutput: string | undefined;
  /** The session that a legacy HTTP server handed out. */
  legacy: { id: string; version: string } | undefined;
  readonly transport: Transport;
  private lastId = 0;

  constructor(readonly dialer: Dialer, kind: TransportKind) {
    this.transport = dialer.transport(kind);
  }

  /** Sends one request and returns its result. */
  async request(
    era: Era,
    method: string,
    params?: JsonObject,
    options?: RequestOptions,
  ): Promise<JsonObject> {
    return (await this.ask(era, era.request(++this.lastId, method, params), options)).result;
  }

  /** The modern opening. A refusal that lists our version after all is worth one more try. */
  async discover(era: Era, options?: SendOptions): Promise<Greeting> {
    const ask = (): Promise<Answered> => this.ask(era, era.opening(++this.lastId), options);
    const { result } = await ask().catch((error) => {
      if (error instanceof RpcError && versionsIn(error).includes(era.version)) return ask();
      throw error;
    });
    return era.readGreeting(result);
  }

  /** The legacy opening. Unless the version is `pinned`, a refusal of it leads to an older one. */
  async initialize(version: string, pinned: boolean): Promise<Opened> {
    const proposed = legacyEra(version);
    let answer: Answered;
    try {
      answer = await this.ask(proposed, proposed.opening(++this.lastId));
    } catch (error) {
      const older = !pinned && error instanceof RpcError && olderVersion(version, error);
      if (older) return this.initialize(older, false);
      throw error;
    }
    const greeting = proposed.readGreeting(answer.result);
    const era = agreedEra(answer.result);
    const id = sessionIdIn(answer.exchange);
    this.legacy = id ? { id, version: era.version } : undefined;
    // Any status will do: whether it is the right one is for the tests to say.
    await this.send(era, era.openedNotification!);
    return { session: this, era, greeting };
  }

  /** Ends the session, if there is one, and the connection. */
  async close(): Promise<void> {
    const { legacy } = this;
    this.legacy = undefined;
    if (legacy) {
      // The work is done, and a session that is left over expires.
      await this.transport.send(deletion(legacy), { timeoutMs: COURTESY_MS }).catch(() => {});
    }
    await this.transport.close();
  }

  private async ask(
    era: Era,
    message: JsonObject,
    options?: RequestOptions,
  ): Promise<Answered> {
    const exchange = await this.send(era, message, options);
    const request = message as { id: RequestId; method: string };
    const { endpoint } = this.dialer;
    endpoint?.checkCredentials(exchange.http?.status, () => wordsIn(exchange));
    return { result: resultIn(exchange, request, endpoint?.shownUrl ?? "The server"), exchange };
  }

  /** Sends a message, and again after a 429 if the wait for it fits into the timeout. */
  private async send(era: Era, message: JsonObject, options?: RequestOptions): Promise<Exchange> {
    const { context, target } = this.dialer;
    const deadline = Date.now() + ((options?.timeoutMs ?? target.timeoutMs) || Infinity);
    for (let retries = 0;; retries++) {
      const exchange = await this.sendOnce(era, message, options);
      const wait = retryDelayMs(exchange, retries);
      if (wait === undefined || Date.now() + wait > deadline) return exchange;
      await pause(wait, context.signal);
    }
  }

  private async sendOnce(
    era: Era,
    message: JsonObject,
    options?: RequestOptions,
  ): Promise<Exchange> {
    const { context } = this.dialer;
    const id = message.id as RequestId | undefined;
    const name = id === undefined ? message.method : `${message.method} #${id}`;
    const headers = era.headers(message, { sessionId: this.legacy?.id, mirrors: options?.mirrors });
    context.debug(`-> ${name} (${this.transport.kind}, ${era.version})`);
    const started = Date.now();
    const mayWrite = message.method === "tools/call";
    const outgoing = { body: JSON.stringify(message), id, headers, mayWrite };
    const exchange = await this.transport.send(outgoing, options);
    const status = exchange.http ? `HTTP ${exchange.http.status}, ` : "";
    context.debug(`<- ${name} (${status}${Date.now() - started} ms)`);
    this.strayOutput ??= strayOutputIn(exchange);
    return exchange;
  }
}

/** The versions that an error says the server supports. */
export function versionsIn(refusal: RpcError): string[] {
  return asArray(asObject(refusal.error.data).supported).filter((it) => typeof it === "string");
}

/** The next version to propose when `initialize` was refused because of its version. */
function olderVersion(refused: string, refusal: RpcError): string | undefined {
  const older = VERSIONS.filter((version) => version < refused);
  const offered = versionsIn(refusal);
  if (offered.length > 0) return older.find((version) => offered.includes(version));
  return /version/i.test(asString(refusal.error.message) ?? "") ? older[0] : undefined;
}

function agreedEra({ protocolVersion }: JsonObject): Era {
  const era = isRevision(protocolVersion) ? eraOf(protocolVersion) : undefined;
  if (era?.name === "legacy") return era;
  throw new Failure(
    "failed",
    `The server answered initialize with ${show(protocolVersion)} as its protocolVersion.`,
    `It must name a revision that has initialize: ${VERSIONS.slice(1).join(", ")}.`,
  );
}
