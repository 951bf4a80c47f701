import { needsUser } from "../engine/model/asks.ts";
import type { Case } from "../engine/model/case.ts";
import { keyOf } from "../engine/model/facts.ts";
import { fail, type Finding, skip, verdictOf, warn } from "../engine/model/finding.ts";
import { type CaseResult, groupOf, type PlacedCase, subjectOf } from "../engine/model/result.ts";
import { resultOf } from "../engine/model/transcript.ts";
import type { Prepared } from "../engine/model/trial.ts";
import { prepare } from "../engine/run/prepare.ts";
import type { RunState } from "../engine/run/run_state.ts";
import { settle } from "../engine/run/settle.ts";
import { assess, findsFault, gather, type Gathered } from "../engine/run/trial.ts";
import { ControlTimes } from "../engine/streaming/cancelled_call.ts";
import { answerKind } from "../engine/wording/answer_kind.ts";
import type { Exchange } from "../protocol/exchange.ts";
import type { Connection } from "./connection.ts";
import { Gate } from "./gate.ts";
import { sentResult, unsentResult } from "./results.ts";

/** A server's log of a failure may arrive just after its reply. */
const LATE_STDERR_MS = 10;

/** A request that went out, and its first answer. */
interface Attempt {
  prepared: Prepared;
  exchange: Exchange;
  /** Which of the run's transports carried it. */
  generation: number;
  /** A process of ours died without answering. */
  died: boolean;
  /** The server was down already, since the request's values were fetched. */
  sentToBroken: boolean;
  startedAt: number;
}

/** What is left to do for a case: to judge it, or to send it with nothing else in flight. */
type Rest = { judge(): CaseResult | Promise<CaseResult> } | { alone(): Promise<CaseResult> };

/**
 * Runs cases so that a hang, a crash or a busy server costs only the case that caused it. A call
 * that is unanswered or refused while others are in flight goes again with the server to itself.
 */
export class CaseRunner {
  private readonly gate = new Gate();
  /** The subjects that have left a call unanswered. */
  private readonly silentSubjects = new Set<string>();
  /** By transport: a call that it let down, and that was answered the second time. */
  private readonly bystanders = new Map<number, { result: CaseResult; first: Attempt }>();
  /** The transports whose end some case has been failed for. */
  private readonly explained = new Set<number>();
  /** The kinds of refusal that the server gives to a call on its own too. */
  private readonly trueRefusals = new Set<string>();
  /** The server copes only with one call at a time, or its replies cannot be told apart. */
  private oneAtATime = false;

  constructor(private readonly connection: Connection, private readonly run: RunState) {}

  /** Runs a case that only reads, beside others when it can. It is judged once `before` has been. */
  async runConcurrently(placed: PlacedCase, before: Promise<unknown>): Promise<CaseResult> {
    const rest = await this.gate.turn(false, (overlapped) => this.try(placed, overlapped));
    await before;
    return await ("judge" in rest ? rest.judge() : this.gate.turn(true, rest.alone));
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
      this.add(result, verdict("transport.answer", message, { actual: first.exchange.broken }));
    }
  }

  private async try(
    placed: PlacedCase,
    overlapped: () => boolean,
  ): Promise<Rest> {
    // Opening a session and listing the tools happen once, not once in each lane.
    const ready = this.connection.ready && this.run.facts.tools !== undefined;
    const wasSilent = this.silentSubjects.size > 0 && this.silentSubjects.has(groupOf(placed));
    const isCall = "subject" in placed.case.expect;
    if (!ready || this.oneAtATime || wasSilent || !(isCall || this.connection.isHttp)) {
      return { alone: () => this.finish(placed) };
    }

    const stderr = this.connection.watchStderr();
    const attempt = await this.attempt(placed.case);
    if ("check" in attempt) return { judge: () => this.unsent(placed, attempt) };
    const { broken, silence } = attempt.exchange;
    if (attempt.sentToBroken) return { alone: () => this.finish(placed) };
    if (broken !== undefined && (overlapped() || silence === "unreachable")) {
      return { alone: () => this.finish(placed, attempt) };
    }
    // A shared stream does not say which call a server's request is for.
    const asks = attempt.exchange.asks?.filter((it) => it.among && needsUser(it)) ?? [];
    if (asks.some(({ among }) => among! > 1)) return { alone: () => this.finish(placed) };
    if (
      asks.length > 0 || resultOf({ sent: attempt.prepared.outgoing, got: attempt.exchange })?.task
    ) {
      return {
        alone: async () => this.conclude(placed, attempt, await this.gather(placed, attempt)),
      };
    }
    const gathered = await this.gather(placed, attempt);
    if (!overlapped()) return { judge: () => this.conclude(placed, attempt, gathered, stderr) };
    if (!isCall && findsFault(gathered, this.run)) return { alone: () => this.finish(placed) };
    const { refusal } = gathered;
    const kind = refusal === undefined
      ? undefined
      : answerKind(refusal, attempt.prepared.outgoing.body);
    if (kind === undefined || this.trueRefusals.has(kind)) {
      return { judge: () => this.conclude(placed, attempt, gathered) };
    }
    return { alone: () => this.retryRefused(placed, refusal!, kind) };
  }

  /** Finds out whether a refusal was due only to the other calls in flight. */
  private async retryRefused(
    placed: PlacedCase,
    refusal: string,
    kind: string,
  ): Promise<CaseResult> {
    const result = await this.finish(placed);
    if (
      !result.findings.some(({ check, verdict }) => verdict === "pass" && check.startsWith("call."))
    ) {
      if (!this.oneAtATime) this.trueRefusals.add(kind);
    } else if (!this.oneAtATime) {
      this.oneAtATime = true;
      const message =
        "refused beside other calls, and accepted alone; the run went on one call at a time";
      this.add(result, warn("call.concurrent", message, { server: refusal }));
    }
    return result;
  }

  /** Runs a case while no other is in flight. `first` is an earlier attempt that got no answer. */
  private async finish(placed: PlacedCase, first?: Attempt): Promise<CaseResult> {
    const { connection } = this;
    await connection.repair();
    if (connection.lost) {
      // With the server gone, nothing can clear a call that was in flight when it went. Even a
      // refused connection may be the second try after a dropped one.
      if (first) return await this.conclude(placed, first, await this.gather(placed, first));
      return this.unsent(
        placed,
        skip("transport.answer", "not-run", "not sent, since the run had to stop"),
      );
    }
    const own = placed.case.delivery.session === "own";
    if (own) await connection.vacate();
    const stderr = connection.watchStderr();
    const attempt = await this.attempt(placed.case, true);
    if ("check" in attempt) return this.unsent(placed, attempt);
    if (!first && attempt.exchange.silence === "unreachable") return this.finish(placed, attempt);

    const result = await this.conclude(placed, attempt, await this.gather(placed, attempt), stderr);
    if (own) await connection.vacate();
    if (first && attempt.exchange.broken !== undefined) this.explained.add(first.generation);
    else if (first) {
      this.bystanders.set(first.generation, { result, first });
      this.oneAtATime ||= first.exchange.silence === "timeout";
    }
    return result;
  }

  /** Sends a case's request, unless a finding says that it must not be sent. */
  private async attempt({ body, delivery }: Case, isAlone = false): Promise<Attempt | Finding> {
    const { connection } = this;
    const startedAt = performance.now();
    const text = typeof body === "string" ? body : JSON.stringify(body);
    const prepared = await connection.drive(prepare(text, delivery, this.run));
    if ("check" in prepared) return prepared;
    // A call that fetched its values may have taken the server down, which is not this one's fault.
    if (isAlone && delivery.bind) await connection.repair();
    const wasBroken = delivery.bind !== undefined && !connection.ready;
    const exchange = await connection.send(prepared.outgoing);
    const died = exchange.silence === "closed" && connection.isProcess;
    const sentToBroken = wasBroken && exchange.broken !== undefined;
    return { prepared, exchange, died, sentToBroken, generation: connection.generation, startedAt };
  }

  private gather(placed: PlacedCase, { prepared, exchange }: Attempt): Promise<Gathered> {
    return this.connection.drive(gather(placed.case.expect, prepared, exchange, this.run));
  }

  /** `stderr` is given when no other call can have written to it. */
  private async conclude(
    placed: PlacedCase,
    { exchange, generation, startedAt }: Attempt,
    gathered: Gathered,
    stderr?: () => string,
  ): Promise<CaseResult> {
    const durationMs = performance.now() - startedAt;
    const { expect } = placed.case;
    if (expect.kind === "success" && expect.control) {
      // The case's duration includes fetching values, and waiting for other cases.
      const callMs = gathered.trial.transcript.task ? Infinity : exchange.ms ?? durationMs;
      this.run.store(ControlTimes).set(keyOf(expect.subject), callMs);
    }
    if (exchange.broken !== undefined) {
      this.explained.add(generation);
      if (subjectOf(placed.case)) this.silentSubjects.add(groupOf(placed));
    }
    // A server that died is quoted already.
    const mayExplain = stderr && gathered.refusal !== undefined && this.connection.isProcess &&
      exchange.broken === undefined;
    if (mayExplain) await new Promise((resolve) => setTimeout(resolve, LATE_STDERR_MS));
    const assessment = assess(gathered, this.run, mayExplain ? stderr() : undefined);
    this.oneAtATime ||= !exchange.http &&
      assessment.findings.some(({ check }) => check === "rpc.id");
    return sentResult(placed, gathered.trial, assessment, durationMs, this.run.settings.secrets());
  }

  private unsent(placed: PlacedCase, why: Finding): CaseResult {
    return unsentResult(placed, settle([why], this.run, placed.case.expect.known));
  }

  private add(result: CaseResult, finding: Finding): void {
    result.findings = [
      ...result.findings,
      ...settle([finding], this.run, result.case.expect.known),
    ];
    result.verdict = verdictOf(result.findings);
  }
}
