import { Failure } from "../common/failure.ts";
import { asArray, asObject, asString, type JsonObject } from "../common/json.ts";
import { show } from "../common/text.ts";
import { Conversation } from "../engine/conversation/conversation.ts";
import { closeSession, greet, openSession } from "../engine/conversation/session.ts";
import type { Task } from "../engine/conversation/task.ts";
import type { Round } from "../engine/model/transcript.ts";
import { clientCapabilities } from "../protocol/capabilities.ts";
import { type Era, eraOf, type Greeting } from "../protocol/era.ts";
import { type Exchange, type Outgoing, strayOutputIn } from "../protocol/exchange.ts";
import { MODERN_VERSION, VERSIONS } from "../protocol/versions.ts";
import type { Dialer } from "../transport/dialer.ts";
import { drive } from "../transport/drive.ts";
import { nameOf } from "../transport/messages.ts";
import type { SendOptions, Transport, TransportKind } from "../transport/transport.ts";
import { COURTESY_MS, PARTING } from "../transport/waiting.ts";
import { isRevision } from "./published.ts";
import { NoReply, resultIn, RpcError, wordsIn } from "./replies.ts";

/** What an opening request settled. */
export interface Opened {
  connection: ClientConnection;
  era: Era;
  greeting: Greeting;
}

/** One transport, and the conversation on it. What goes wrong is thrown. */
export class ClientConnection {
  /** The first stray output, in a sentence. */
  strayOutput: string | undefined;
  readonly transport: Transport;
  readonly talk: Conversation;

  /** A `plain` client declares no capability. */
  constructor(readonly dialer: Dialer, kind: TransportKind, private options = { plain: false }) {
    this.transport = dialer.transport(kind);
    const patienceMs = dialer.target.timeoutMs || undefined;
    this.talk = new Conversation(MODERN_VERSION, { patienceMs });
    this.talk.taskLimitMs = dialer.target.timeoutMs;
    this.propose(MODERN_VERSION);
  }

  /** Runs a task, sending what it asks for. */
  drive<T>(task: Task<T>, options?: SendOptions): Promise<T> {
    return drive(task, (outgoing) => this.send(outgoing, options), this.dialer.context.signal);
  }

  /** The result of a round. Throws the Failure that explains any other answer. */
  resultOf({ sent, got }: Round): JsonObject {
    const { endpoint } = this.dialer;
    endpoint?.checkCredentials(got.http?.status, () => wordsIn(got));
    const request = { id: sent.id!, method: nameOf(sent) };
    return resultIn(got, request, endpoint?.shownUrl ?? "The server");
  }

  /** The modern opening. A refusal that lists our version after all is worth one more try. */
  async discover(era: Era, options?: SendOptions): Promise<Greeting> {
    this.propose(era.version);
    const ask = async (): Promise<JsonObject> =>
      this.resultOf(await this.drive(greet(this.talk), options));
    const result = await ask().catch((error) => {
      if (error instanceof RpcError && versionsIn(error).includes(era.version)) return ask();
      throw error;
    });
    return era.readGreeting(result);
  }

  /** The legacy opening. Unless the version is `pinned`, a refusal of it leads to an older one. */
  async initialize(version: string, pinned: boolean): Promise<Opened> {
    const { talk } = this;
    this.propose(version);
    let result: JsonObject;
    try {
      result = this.resultOf(await this.drive(greet(talk)));
    } catch (error) {
      const older = !pinned && error instanceof RpcError && olderVersion(version, error);
      if (older) return this.initialize(older, false);
      if (this.options.plain || !refusesCapabilities(error)) throw error;
      this.options = { plain: true };
      return this.initialize(version, pinned);
    }
    const era = agreedEra(result);
    talk.version = talk.session!.version = era.version;
    await this.drive(openSession(talk));
    return { connection: this, era, greeting: era.readGreeting(result) };
  }

  /** Ends the session, if there is one, and the connection. */
  async close(): Promise<void> {
    // The work is done, and a session that is left over expires.
    const ending = this.drive(closeSession(this.talk), { timeoutMs: COURTESY_MS });
    this.talk.session = undefined;
    await ending.catch(() => {});
    await this.transport.close();
  }

  private propose(version: string): void {
    const capabilities = this.options.plain ? {} : clientCapabilities(version);
    this.talk.version = version;
    this.talk.client = { ...this.dialer.context.answers, capabilities };
  }

  private async send(outgoing: Outgoing, options?: SendOptions): Promise<Exchange> {
    const { debug } = this.dialer.context;
    const name = nameOf(outgoing) + (outgoing.id === undefined ? "" : ` #${outgoing.id}`);
    debug(`-> ${name} (${this.transport.kind}, ${this.talk.era.version})`);
    const started = Date.now();
    const exchange = await this.transport.send(outgoing, outgoing.parting ? PARTING : options);
    const status = exchange.http ? `HTTP ${exchange.http.status}, ` : "";
    debug(`<- ${name} (${status}${Date.now() - started} ms)`);
    this.strayOutput ??= strayOutputIn(exchange);
    return exchange;
  }
}

/** The versions that an error says the server supports. */
export function versionsIn(refusal: RpcError): string[] {
  return asArray(asObject(refusal.error.data).supported).filter((it) => typeof it === "string");
}

/** Some SDKs refuse a capability that is newer than they are. */
function refusesCapabilities(error: unknown): boolean {
  return (error instanceof RpcError || error instanceof NoReply) &&
    /elicitation|sampling|roots|capabilit|unrecognized field/i.test(error.message);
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
