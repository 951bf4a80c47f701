import { fail, type Finding, skip, verdictOf, warn } from "../engine/model/finding.ts";
import { judge } from "../engine/run/judge.ts";
import { prepare } from "../engine/run/prepare.ts";
import type { RunState } from "../engine/run/run_state.ts";
import { settle } from "../engine/run/settle.ts";
import type { Outgoing } from "../protocol/exchange.ts";
import type { Case } from "../engine/model/case.ts";
import type { Connection, Delivered } from "./connection.ts";
import { Gate } from "./gate.ts";
import { type CaseResult, groupOf, type PlacedCase, subjectOf } from "../engine/model/result.ts";

/** After this many calls to one subject have timed out, the rest would only cost time. */
const MOST_TIMEOUTS = 3;

/** A request that went out, and what came back. */
interface Attempt {
  outgoing: Outgoing;
  exchange: Delivered;
  /** Which of the run's transports carried it. */
  generation: number;
  startedAt: number;
}

/**
 * Runs cases so that a hang or a crash costs only the case that caused it. A call that gets no
 * answer while others are in flight may be a bystander, so it goes again with the server to itself.
 */
export class CaseRunner {
  private readonly gate = new Gate();
  /** The subjects that have left a call unanswered, and how many of those timed out. */
  private readonly timeouts = new Map<string, number>();
  /** By transport: a call that it let down, and that was answered the second time. */
  private readonly bystanders = new Map<number, { result: CaseResult; first: Delivered }>();
  /** The transports whose end some case has been failed for. */
  private readonly explained = new Set<number>();
  /**
   * A call timed out only in company, which must not cost a timeout again and again; or replies on
   * a shared stream have wrong ids, and could not be told apart.
   */
  private needsQuiet = false;

  constructor(
    private readonly connection: Connection,
    private readonly state: RunState,
  ) {}

  /** Runs a case that only reads, beside others when it can. */
  async runInCompany(placed: PlacedCase): Promise<CaseResult> {
    const outcome = await this.gate.turn(false, (hadCompany) => this.try(placed, hadCompany));
    return typeof outcome === "function" ? await this.gate.turn(true, outcome) : outcome;
  }

  /** Runs a case with the server to itself. Once its request has left, it is never sent again. */
  runAlone(placed: PlacedCase): Promise<CaseResult> {
    return this.gate.turn(true, () => this.finish(placed));
  }

  /** A server that dropped calls and then answered each of them still has something to mend. */
  flagUnexplainedSilences(): void {
    for (const [generation, { result, first }] of this.bystanders) {
      if (this.explained.has(generation)) continue;
      // A network may drop a connection, but a process that died has a fault.
      const [verdict, message] = first.died
        ? [fail, "the server died, of this call or of one beside it"]
        : [warn, "answered only when sent again, alone and on a new connection"];
      const findings = [
        ...result.findings,
        verdict("transport.answer", message, { actual: first.broken }),
      ];
      result.findings = settle(findings, this.state, result.case.expect.known);
      result.verdict = verdictOf(result.findings);
    }
  }

  /** The result of a case, or else what is left to do once the server has nothing else in flight. */
  private async try(
    placed: PlacedCase,
    hadCompany: () => boolean,
  ): Promise<CaseResult | (() => Promise<CaseResult>)> {
    // Opening a session and listing the tools happen once, not once in each lane.
    const prepared = this.connection.ready && this.state.barredTools !== undefined;
    if (!prepared || this.needsQuiet || this.timeoutsOf(placed) !== undefined) {
      return () => this.finish(placed);
    }
    const attempt = await this.attempt(placed.case);
    if (!Array.isArray(attempt)) {
      const { broken, silence, http } = attempt.exchange;
      if (broken !== undefined && (hadCompany() || silence === "unreachable")) {
        return () => this.finish(placed, attempt);
      }
      // The session may be lost, and judging then opens another.
      if (http?.status === 404) return () => this.conclude(placed, attempt);
    }
    return await this.conclude(placed, attempt);
  }

  /** Runs a case while no other is in flight. `first` is an earlier attempt that got no answer. */
  private async finish(placed: PlacedCase, first?: Attempt): Promise<CaseResult> {
    await this.connection.repair();
    const obstacle = this.obstacleTo(placed);
    if (obstacle) {
      // With the server gone, nothing can clear a call that was in flight when it went. Even a
      // refused connection may be the second try that Deno makes after a dropped one.
      return this.conclude(placed, first ?? [skip("transport.answer", "not-callable", obstacle)]);
    }
    const own = placed.case.delivery.session === "own";
    if (own) await this.connection.vacate();
    const attempt = await this.attempt(placed.case);
    const exchange = Array.isArray(attempt) ? undefined : attempt.exchange;
    if (!first && !Array.isArray(attempt) && exchange?.silence === "unreachable") {
      return this.finish(placed, attempt);
    }
    const result = await this.conclude(placed, attempt);
    if (own) await this.connection.vacate();
    if (first && exchange?.broken !== undefined) this.explained.add(first.generation);
    else if (first) {
      this.bystanders.set(first.generation, { result, first: first.exchange });
      this.needsQuiet ||= first.exchange.silence === "timeout";
    }
    return result;
  }

  private obstacleTo(placed: PlacedCase): string | undefined {
    if (this.connection.lost) return "not sent, since the run had to stop";
    if ((this.timeoutsOf(placed) ?? 0) < MOST_TIMEOUTS) return undefined;
    return `not sent, since ${MOST_TIMEOUTS} earlier calls to ${groupOf(placed)} timed out`;
  }

  private timeoutsOf(placed: PlacedCase): number | undefined {
    return this.timeouts.size > 0 ? this.timeouts.get(groupOf(placed)) : undefined;
  }

  /** Sends a case's request, unless findings say that it must not be sent. */
  private async attempt({ body, delivery }: Case): Promise<Attempt | Finding[]> {
    const startedAt = performance.now();
    const text = typeof body === "string" ? body : JSON.stringify(body);
    const outgoing = await this.connection.drive(prepare(text, delivery, this.state));
    if (Array.isArray(outgoing)) return outgoing;
    const exchange = await this.connection.send(outgoing);
    return { outgoing, exchange, generation: this.connection.generation, startedAt };
  }

  private async conclude(placed: PlacedCase, attempt: Attempt | Finding[]): Promise<CaseResult> {
    if (Array.isArray(attempt)) {
      return { ...placed, findings: attempt, verdict: verdictOf(attempt), durationMs: 0 };
    }
    const { outgoing, exchange } = attempt;
    if (exchange.broken !== undefined) {
      this.explained.add(attempt.generation);
      const timeouts = (this.timeoutsOf(placed) ?? 0) + Number(exchange.silence === "timeout");
      if (subjectOf(placed.case)) this.timeouts.set(groupOf(placed), timeouts);
    }
    const { expect, delivery } = placed.case;
    const steps = judge(expect, delivery, outgoing, exchange, this.state);
    const findings = await this.connection.drive(steps);
    this.needsQuiet ||= !exchange.http && findings.some(({ check }) => check === "rpc.id");
    return {
      ...placed,
      findings,
      verdict: verdictOf(findings),
      durationMs: performance.now() - attempt.startedAt,
      sent: { status: exchange.http?.status },
    };
  }
}
