import type { Exchange } from "../../protocol/exchange.ts";
import { exchangeOf, type HttpCall, type Io, nothing, type Overlapping, requestOf } from "./io.ts";
import type { Host, Pm } from "./pm.ts";

/** Work under way, and what hears of its errors. */
interface Job {
  work: Io<void>;
  onError(error: unknown): void;
}

/**
 * Carries out work across the scripts of one saved request. `pm.sendRequest` follows any redirect,
 * credentials and all, and cannot be told not to. So a call that may be redirected is sent in the
 * saved request's place, which follows none, and the work goes on in its test script. For each
 * further such call, the runner is asked for the same request again.
 */
export class Driver {
  /** Always that of the script that is running. */
  readonly pm = new Proxy({} as Pm, { get: (_, key) => this.host.pm[key as keyof Pm] });
  /** Whether the saved request has been sent, so that this is its test script. */
  hasSent = false;
  /** Whether the saved request is known to have our test script, to go on in. */
  comesBack = false;
  private host!: Host;
  private waiting: { job: Job; call: HttpCall; requestId: string } | undefined;

  /** Enters a script. True when it belongs to work under way, which it has then carried on. */
  enter(host: Host, hasSent: boolean): boolean {
    const { waiting } = this;
    const isNext = hasSent !== this.hasSent && waiting?.requestId === host.pm.info.requestId;
    this.host = host;
    this.hasSent = hasSent;
    this.waiting = undefined;
    if (!waiting || !isNext) return false;
    if (hasSent) this.resume(waiting.job, () => exchangeOf(waiting.call, host.pm.response));
    else this.sendInPlace(waiting.job, waiting.call);
    return true;
  }

  /** Starts work, which ends at once when it has nothing to wait for. */
  perform(work: Io<void>, onError: Job["onError"]): void {
    this.resume({ work, onError }, nothing);
  }

  private resume(job: Job, outcome: () => Exchange): void {
    try {
      const { done, value } = job.work.next(outcome());
      if (done) return;
      if (typeof value === "number") this.host.setTimeout(() => this.resume(job, nothing), value);
      else if ("calls" in value) this.sendAll(job, value);
      else if (value.mayRedirect && this.comesBack) this.sendInPlace(job, value);
      else this.send(value, (answer) => this.resume(job, answer));
    } catch (error) {
      job.onError(error);
    }
  }

  private send(call: HttpCall, then: (answer: () => Exchange) => void): void {
    this.host.pm.sendRequest(requestOf(call), (error, response) => {
      then(() => exchangeOf(call, error ? undefined : response, error?.message));
    });
  }

  private sendAll(job: Job, { calls, answers }: Overlapping): void {
    const pending: (() => Exchange)[] = [];
    let open = calls.length;
    const collect = (): Exchange => {
      answers.push(...pending.map((answer) => answer()));
      return nothing();
    };
    calls.forEach((call, at) =>
      this.send(call, (answer) => {
        pending[at] = answer;
        if (--open === 0) this.resume(job, collect);
      })
    );
  }

  private sendInPlace(job: Job, call: HttpCall): void {
    const { request, info, execution } = this.host.pm;
    this.waiting = { job, call, requestId: info.requestId };
    if (this.hasSent) return execution.setNextRequest(info.requestId);
    request.headers.remove(() => true);
    const auth = call.isForToken ? { auth: { type: "noauth" } } : {};
    request.update({ ...requestOf(call), ...auth });
  }
}
