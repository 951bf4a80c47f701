import { Failure } from "../common/failure.ts";
import { LONGEST_TIMER_MS } from "../common/limits.ts";
import { NoAnswer } from "./transport.ts";

/** How long a parting message, such as a cancellation, may hold up the exit. */
export const COURTESY_MS = 500;

/** How a message is sent that goes even after Ctrl+C. */
export const PARTING = { uninterrupted: true, timeoutMs: COURTESY_MS } as const;

/** The promise's value, or undefined when it takes longer than `ms`. */
export async function within<T>(promise: Promise<T>, ms: number): Promise<T | undefined> {
  const late = Promise.withResolvers<undefined>();
  const timer = setTimeout(late.resolve, Math.min(Math.max(ms, 0), LONGEST_TIMER_MS), undefined);
  try {
    return await Promise.race([promise, late.promise]);
  } finally {
    clearTimeout(timer);
  }
}

/** Waits for `ms`, or throws the signal's reason. */
export async function pause(ms: number, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  const aborted = Promise.withResolvers<never>();
  const abort = (): void => aborted.reject(signal.reason);
  signal.addEventListener("abort", abort);
  try {
    await within(aborted.promise, ms);
  } finally {
    signal.removeEventListener("abort", abort);
  }
}

/** Ends one wait on a timeout or a cancellation. Its signal's reason is the Failure to throw. */
export class Deadline implements Disposable {
  private readonly controller = new AbortController();
  private timer?: ReturnType<typeof setTimeout>;
  private endsAt: number;
  private readonly expire: () => void;
  private readonly cancel = (): void => this.end(new Failure("cancelled", "Cancelled."));
  readonly signal: AbortSignal = this.controller.signal;

  /** `ms` is 0 for no limit. `timedOut` words the failure, from a phrase such as "within 5 s". */
  constructor(
    ms: number,
    private readonly cancellers: (AbortSignal | undefined)[],
    timedOut: (limit: string) => string,
  ) {
    const hint = "If the server is only slow, raise the limit with --timeout SECONDS.";
    this.expire = (): void => {
      this.end(new NoAnswer("timeout", timedOut(`within the timeout of ${ms / 1000} s`), hint));
    };
    this.endsAt = Date.now() + ms;
    if (ms > 0) this.timer = setTimeout(this.expire, Math.min(ms, LONGEST_TIMER_MS));
    for (const signal of cancellers) {
      if (signal?.aborted) this.cancel();
      signal?.addEventListener("abort", this.cancel);
    }
  }

  /** Gives back time that was not the server's. */
  extend(ms: number): void {
    if (this.timer === undefined) return;
    clearTimeout(this.timer);
    this.endsAt += ms;
    this.timer = setTimeout(
      this.expire,
      Math.min(Math.max(this.endsAt - Date.now(), 0), LONGEST_TIMER_MS),
    );
  }

  /** Ends the wait now. */
  end(reason: Failure): void {
    this.controller.abort(reason);
  }

  [Symbol.dispose](): void {
    clearTimeout(this.timer);
    for (const signal of this.cancellers) signal?.removeEventListener("abort", this.cancel);
  }
}
