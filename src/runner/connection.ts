import { Failure } from "../common/failure.ts";
import { Conversation } from "../engine/conversation/conversation.ts";
import { closeSession, greet, openSession } from "../engine/conversation/session.ts";
import type { Task } from "../engine/conversation/task.ts";
import { HEADER } from "../protocol/era.ts";
import type { Exchange, Outgoing } from "../protocol/exchange.ts";
import { drive } from "../transport/drive.ts";
import { sendAndHangUp } from "../transport/hang_up.ts";
import { NoAnswer, type Transport } from "../transport/transport.ts";
import { PARTING, pause } from "../transport/waiting.ts";

/** The waits before each try to reach a server again, which a supervisor may be restarting. */
const RECONNECT_WAITS_MS = [0, 250, 1500];

/** After Ctrl+C: how long a call that may write gets to say what it made, and then the clean-up. */
const GRACE_MS = { write: 2_000, cleanup: 6_000 };

/** A run's way to its server: one transport at a time, replaced when it has let a call down. */
export class Connection {
  /** How many transports were opened. */
  generation = 0;

  private transport: Transport | undefined;
  /** The second connections that are open, by what names them. */
  private readonly others = new Map<object, Transport>();
  private broken: Exchange | undefined;
  private gone: string | undefined;
  private cleaningUp = false;
  private readonly writesEnd = new AbortController();

  /** `signal` is aborted on Ctrl+C. */
  constructor(
    private readonly open: () => Transport,
    private readonly talk: Conversation,
    private signal: AbortSignal,
  ) {
    signal.addEventListener("abort", () => {
      AbortSignal.timeout(GRACE_MS.write).onabort = (): void => this.writesEnd.abort();
    });
  }

  /** Why nothing more can be sent. */
  get lost(): string | undefined {
    return this.gone ?? this.talk.rateLimit.refusal;
  }

  /** Whether calls may share the connection as it is, with nothing to open or repair first. */
  get ready(): boolean {
    const { era, session } = this.talk;
    const opened = session ? !session.unfinished : !era.hasSessions;
    return opened && this.transport !== undefined && !this.broken && !this.lost;
  }

  /** Whether each request has a stream of its own. */
  get isHttp(): boolean {
    return this.transport?.kind === "http";
  }

  /** Whether the server is a process of ours. */
  get isProcess(): boolean {
    return this.transport?.kind === "stdio";
  }

  /** Sends one message. No answer, or one past a limit, is a broken exchange. */
  async send(outgoing: Outgoing): Promise<Exchange> {
    if (outgoing.apart || outgoing.parting || outgoing.patienceMs) {
      return await this.sendAside(outgoing);
    }
    if (outgoing.httpMethod !== "DELETE") this.signal.throwIfAborted();
    try {
      if (!this.transport) {
        this.generation++;
        this.transport = this.open();
      }
      if (outgoing.hangUp) return await sendAndHangUp(this.transport, outgoing);
      const signal = this.cleaningUp ? this.signal : outgoing.mayWrite && this.writesEnd.signal;
      const options = signal ? { signal, uninterrupted: true } : {};
      const startedAt = performance.now();
      const exchange = await this.transport.send(outgoing, options);
      exchange.ms = performance.now() - startedAt;
      return exchange;
    } catch (error) {
      return this.broken = brokenBy(error);
    }
  }

  /** Runs a task to its end, sending what it asks for. */
  drive<T>(task: Task<T>): Promise<T> {
    return drive(task, (outgoing) => this.send(outgoing), this.signal);
  }

  /** Starts to listen to a stdio server. The function gives what it has written to stderr since. */
  watchStderr(): () => string {
    const written = this.transport?.watchStderr?.();
    return () => inOneLine(written?.().trim() ?? "");
  }

  /** After Ctrl+C, lets requests through again for a few seconds. */
  beginCleanup(): void {
    this.cleaningUp = true;
    this.signal = AbortSignal.timeout(GRACE_MS.cleanup);
  }

  /** After a broken exchange, starts afresh and finds out whether the server is still there. */
  async repair(): Promise<void> {
    if (!this.broken || this.lost) return;
    const abandoned = new Conversation(this.talk.version);
    abandoned.session = this.talk.session;
    for (const wait of RECONNECT_WAITS_MS) {
      await this.drop();
      await pause(wait, this.signal);
      const silence = await this.greet();
      if (!silence) return await this.tidy(abandoned);
      this.gone = `The server stopped answering and did not come back. ${silence.broken}`;
      if (silence.silence === "timeout") return;
    }
  }

  /**
   * Makes way for a case that needs a connection of its own, or clears up after one. The old
   * process ends first, since two copies of a server may want the same lock or port.
   */
  async vacate(): Promise<void> {
    if (this.transport?.kind !== "http") await this.drop();
  }

  /** Ends the session, when the server is there to hear it, and then the transport. */
  async close(): Promise<void> {
    try {
      if (!this.broken && !this.lost) await this.drive(closeSession(this.talk));
    } finally {
      await this.drop();
    }
  }

  /** Sends a message whose fate says nothing about the run's own transport. */
  private async sendAside(outgoing: Outgoing): Promise<Exchange> {
    const { apart, parting, httpMethod, headers } = outgoing;
    if (!parting) this.signal.throwIfAborted();
    if (apart && !parting && !this.others.has(apart)) this.others.set(apart, this.open());
    const transport = apart ? this.others.get(apart) : this.transport;
    const nothing = { messages: [], noise: [] };
    try {
      if (!transport || (httpMethod && !headers?.[HEADER.session])) return nothing;
      return await transport.send(outgoing, parting ? PARTING : { timeoutMs: outgoing.patienceMs });
    } catch (error) {
      return brokenBy(error);
    } finally {
      if (apart && httpMethod && this.others.delete(apart)) await transport!.close();
    }
  }

  /** Ends the transport, and any process behind it. The next send opens another. */
  private async drop(): Promise<void> {
    const transport = this.transport;
    this.transport = this.broken = this.talk.session = undefined;
    await transport?.close();
  }

  /** The broken exchange, if the server does not answer its era's first request. */
  private async greet(): Promise<Exchange | undefined> {
    this.gone = undefined;
    await this.drive(this.talk.era.hasSessions ? openSession(this.talk) : greet(this.talk));
    return this.broken;
  }

  /** Ends the session that was given up. Whether that works says nothing about the new one. */
  private async tidy(abandoned: Conversation): Promise<void> {
    await this.drive(closeSession(abandoned));
    this.broken = undefined;
  }
}

/** The exchange of a message that got no answer. Any other error is thrown again. */
function brokenBy(error: unknown): Exchange {
  if (!(error instanceof Failure) || error.kind === "cancelled") throw error;
  const silence = error instanceof NoAnswer ? error.reason : undefined;
  return { messages: [], noise: [], broken: inOneLine(error.message), silence };
}

/** A finding is one line, in which quoted lines must stay apart. */
function inOneLine(text: string): string {
  return text.replace(/(?<!:)\n {2}/g, " | ").replace(/\n */g, " ");
}
