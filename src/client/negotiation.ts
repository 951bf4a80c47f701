import { Failure } from "../common/failure.ts";
import { type Era, eraOf, type Greeting, modernEra } from "../protocol/era.ts";
import { ERROR } from "../protocol/jsonrpc.ts";
import { LATEST_LEGACY_VERSION, MODERN_VERSION, VERSIONS } from "../protocol/versions.ts";
import type { Dialer } from "../transport/dialer.ts";
import { NotSse } from "../transport/sse_channel.ts";
import { NoAnswer, type TransportKind } from "../transport/transport.ts";
import { within } from "../transport/waiting.ts";
import { NoReply, quote, RpcError } from "./replies.ts";
import { ClientConnection, type Opened, versionsIn } from "./connection.ts";

/** How long `server/discover` may go unanswered before `initialize` is sent as well. */
const SILENCE_MS = { stdio: 1_000, http: 5_000 };
/** How far the answers to those two may be out of order. */
const OVERTAKING_MS = { stdio: 300, http: 2_000 };
/** How long a process may answer neither before a second one is tried beside it. */
const STUCK_MS = 10_000;

/** What the answer to `server/discover` says about a server. */
type Probed = { greeting: Greeting } | { legacyVersion: string };

const LEGACY: Probed = { legacyVersion: LATEST_LEGACY_VERSION };

/** Finds the era, the version and the transport that a server speaks. */
export class Negotiation {
  private readonly connections: ClientConnection[] = [];
  private readonly finished = new AbortController();

  constructor(private readonly dialer: Dialer) {}

  /** The open connection. Every other one that was tried is closed. */
  async run(): Promise<Opened> {
    let opened: Opened | undefined;
    try {
      return opened = await this.open(this.dialer.target.protocolVersion);
    } finally {
      this.finished.abort();
      await Promise.all(
        this.connections.map((it) => it === opened?.connection ? null : it.close()),
      );
    }
  }

  private open(wanted: string): Promise<Opened> {
    if (wanted === "auto") {
      return this.dialer.target.kind === "stdio" ? this.probeProcess() : this.probe();
    }
    const pinned = wanted !== "legacy";
    if (pinned && eraOf(wanted).name === "modern") return this.openModern(modernEra(wanted));
    const version = pinned ? wanted : LATEST_LEGACY_VERSION;
    return this.newConnection().initialize(version, pinned).catch((error) => {
      if (error instanceof RpcError && error.error.code === ERROR.unsupportedVersion) {
        throw noCommonVersion(versionsIn(error), version);
      }
      return this.overSse(error, version, pinned);
    });
  }

  private async openModern(era: Era): Promise<Opened> {
    const connection = this.newConnection();
    try {
      const greeting = await connection.discover(era);
      if (greeting.versions.includes(era.version)) return { connection, era, greeting };
      throw noCommonVersion(greeting.versions, era.version);
    } catch (error) {
      if (!suggestsLegacy(error)) throw error;
      const hint = `It may not speak ${era.version}. Try --protocol-version auto.`;
      throw new Failure("failed", error.message, hint);
    }
  }

  /** Some legacy servers neither exit nor ever answer again after a method they do not know. */
  private async probeProcess(): Promise<Opened> {
    const first = this.probe();
    const half = this.dialer.target.timeoutMs / 2 || Infinity;
    const opened = await within(first, Math.min(STUCK_MS, Math.max(half, 2 * SILENCE_MS.stdio)));
    if (opened) return opened;
    const second = this.newConnection().initialize(LATEST_LEGACY_VERSION, false);
    return Promise.race([first, second.catch(() => first)]);
  }

  /**
   * Asks `server/discover`, and falls back to `initialize`. Silence may be a slow start, so the
   * question stays open while `initialize` is tried: a slow server answers both, in order.
   */
  private async probe(): Promise<Opened> {
    const { kind } = this.dialer.target;
    const era = modernEra(MODERN_VERSION);
    let connection = this.newConnection();
    const answer = connection.discover(era, { signal: this.finished.signal })
      .then(readGreeting, readRefusal);
    let probed = await within(answer, SILENCE_MS[kind]);
    let handshake: Promise<Opened> | undefined;
    if (!probed) {
      handshake = connection.initialize(LATEST_LEGACY_VERSION, false);
      const overtaken = handshake.then(() => within(answer, OVERTAKING_MS[kind]), () => answer);
      probed = await Promise.race([answer, overtaken]) ?? LEGACY;
    }
    if ("greeting" in probed) {
      // `initialize` may have switched the connection to the legacy era.
      if (handshake) connection = await this.replace(connection);
      return { connection, era, greeting: probed.greeting };
    }
    const version = probed.legacyVersion;
    try {
      return await (handshake ?? connection.initialize(version, false));
    } catch (error) {
      if (kind === "http") return this.overSse(error, version, false);
      if (!suggestsLegacy(error)) throw error;
      // The probe may have ended the process, or upset it.
      return (await this.replace(connection)).initialize(version, false);
    }
  }

  /** Tries HTTP+SSE when a POST was turned away. Otherwise throws that refusal. */
  private async overSse(refusal: unknown, version: string, pinned: boolean): Promise<Opened> {
    const turnedAway = refusal instanceof NoReply
      ? refusal.status !== undefined && refusal.status < 429
      : refusal instanceof RpcError && [400, 404, 405].includes(refusal.status ?? 0);
    if (!turnedAway) throw refusal;
    try {
      return await this.newConnection("sse").initialize(version, pinned);
    } catch (error) {
      throw error instanceof NotSse ? refusal : error;
    }
  }

  private async replace(connection: ClientConnection): Promise<ClientConnection> {
    await connection.close();
    return this.newConnection();
  }

  private newConnection(kind: TransportKind = this.dialer.target.kind): ClientConnection {
    // An attempt that has lost must not start another process.
    this.finished.signal.throwIfAborted();
    const connection = new ClientConnection(this.dialer, kind);
    this.connections.push(connection);
    return connection;
  }
}

function readGreeting(greeting: Greeting): Probed {
  if (greeting.versions.includes(MODERN_VERSION)) return { greeting };
  // A legacy server may answer a method that it does not know with an empty result.
  return greeting.versions.length === 0 ? LEGACY : legacyAmong(greeting.versions);
}

function readRefusal(error: unknown): Probed {
  const offered = error instanceof RpcError && error.error.code === ERROR.unsupportedVersion
    ? versionsIn(error)
    : [];
  if (offered.length > 0) return legacyAmong(offered);
  if (suggestsLegacy(error)) return LEGACY;
  throw error;
}

function legacyAmong(offered: string[]): Probed {
  const legacyVersion = VERSIONS.find((it) => it !== MODERN_VERSION && offered.includes(it));
  if (legacyVersion) return { legacyVersion };
  throw noCommonVersion(offered, MODERN_VERSION);
}

/** Whether this is how a legacy server might take a modern request. */
function suggestsLegacy(error: unknown): error is Failure {
  if (error instanceof NoAnswer) return error.reason === "closed";
  if (!(error instanceof RpcError)) return error instanceof NoReply;
  return error.error.code !== ERROR.headerMismatch && error.error.code !== ERROR.missingCapability;
}

function noCommonVersion(offered: string[], proposed: string): Failure {
  const usable = VERSIONS.find((version) => version !== proposed && offered.includes(version));
  const offer = offered.length > 0 ? ` It offers ${quote(offered.join(", "))}.` : "";
  return new Failure(
    "failed",
    `The server does not accept protocol version ${proposed}.${offer}`,
    usable
      ? `Use --protocol-version ${usable}, or auto.`
      : `mcp2postman speaks ${VERSIONS.join(", ")}.`,
  );
}
