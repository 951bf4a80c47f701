import { RunState, type Steps } from "../engine/run/run_state.ts";
import { closeSession, inSession, openSession } from "../engine/conversation/session.ts";
import { Failure } from "../common/failure.ts";
import type { Exchange, Outgoing } from "../protocol/exchange.ts";
import { NoAnswer, type Transport } from "../transport/transport.ts";
import { pause } from "../transport/waiting.ts";
import { Throttle } from "./throttle.ts";

/** The waits before each try to reach a server again, which a supervisor may be restarting. */
const RECONNECT_WAITS_MS = [0, 250, 1500];

/** An exchange, with the kind of silence when it is broken, and whether a process died of it. */
export type Delivered = Exchange & { silence?: NoAnswer["reason"]; died?: boolean };

/** A run's way to its server: one transport at a time, replaced when it has let a call down. */
export class Connection {
  /** How many transports were opened. */
  generation = 0;

  private transport: Transport | undefined;
  private broken: Delivered | undefined;
  private gone: string | undefined;
  private readonly throttle: Throttle;

  constructor(
    private readonly open: () => Transport,
    private readonly state: RunState,
    private readonly signal: AbortSignal,
  ) {
    this.throttle = new Throttle(signal);
  }

  /** Why nothing more can be sent. */
  get lost(): string | undefined {
    return this.gone ?? this.throttle.refusal;
  }

  /** Whether calls may share the connection as it is, with nothing to open or repair first. */
  get ready(): boolean {
    const { era, session } = this.state;
    const opened = session ? !session.unfinished : !era.hasSessions;
    return opened && this.transport !== undefined && !this.broken && !this.lost;
  }

  /** Sends one message. No answer, or one past a limit, is a broken exchange. */
  async send(outgoing: Outgoing): Promise<Delivered> {
    try {
      if (!this.transport) {
        this.generation++;
        this.transport = this.open();
      }
      const transport = this.transport;
      return await this.throttle.send(() => transport.send(outgoing));
    } catch (error) {
      if (!(error instanceof Failure) || error.kind === "cancelled") throw error;
      const silence = error instanceof NoAnswer ? error.reason : undefined;
      // A finding is one line, in which quoted lines must stay apart.
      const broken = error.message.replace(/(?<!:)\n {2}/g, " | ").replace(/\n */g, " ");
      const died = silence === "closed" && this.transport?.kind === "stdio";
      return this.broken = { messages: [], noise: [], broken, silence, died };
    }
  }

  /** Runs steps to their end, sending what they ask for. */
  async drive<T>(steps: Steps<T>): Promise<T> {
    let step = steps.next();
    while (!step.done) step = steps.next(await this.send(step.value));
    return step.value;
  }

  /** After a broken exchange, starts afresh and finds out whether the server is still there. */
  async repair(): Promise<void> {
    if (!this.broken || this.lost) return;
    const abandoned = new RunState(this.state.settings);
    abandoned.session = this.state.session;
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
      if (!this.broken && !this.lost) await this.drive(closeSession(this.state));
    } finally {
      await this.drop();
    }
  }

  /** Ends the transport, and any process behind it. The next send opens another. */
  private async drop(): Promise<void> {
    const transport = this.transport;
    this.transport = this.broken = this.state.session = undefined;
    await transport?.close();
  }

  /** The broken exchange, if the server does not answer its era's first request. */
  private async greet(): Promise<Delivered | undefined> {
    this.gone = undefined;
    const { era } = this.state;
    if (era.hasSessions) await this.drive(openSession(this.state));
    else await this.send(inSession(era.opening(this.state.nextId()), era, undefined));
    return this.broken;
  }

  /** Ends the session that was given up. Whether that works says nothing about the new one. */
  private async tidy(abandoned: RunState): Promise<void> {
    await this.drive(closeSession(abandoned));
    this.broken = undefined;
  }
}
