import type { Exchange } from "../../protocol/exchange.ts";
import type { Task } from "./task.ts";

const MOST_RETRIES = 5;
const LONGEST_WAIT_MS = 60_000;

/** Honours HTTP 429 for all the requests of a conversation at once. */
export class RateLimit {
  /** Set once the server has asked for a longer wait than we will take. */
  refusal: string | undefined;

  private resumeAt = 0;
  private admitted = 0;
  /** Waiting did not help, and nothing has been admitted since. */
  private futile = false;

  /** `patienceMs` shortens the longest wait. */
  constructor(private readonly patienceMs = Infinity) {}

  /** Waits for as long as the server last asked. */
  *pause(): Task<void> {
    while (Date.now() < this.resumeAt) yield { waitMs: this.resumeAt - Date.now() };
  }

  /** The answer that counts: after each 429, `again` sends anew for as long as waiting may help. */
  *outlast(first: Exchange, again: () => Task<Exchange>): Task<Exchange> {
    let [exchange, admittedBefore] = [first, this.admitted];
    for (let retries = 0; exchange.http?.status === 429; retries++) {
      // Losing the race for a small allowance to our own other requests is no reason to give up.
      if (this.admitted > admittedBefore) retries = 0;
      admittedBefore = this.admitted;
      const asked = exchange.http.headers["retry-after"]?.trim() ?? "";
      const wait = millisecondsIn(asked) ?? 100 * 2 ** retries;
      if (wait > Math.min(LONGEST_WAIT_MS, this.patienceMs)) {
        this.refusal ??= `The server limits the rate of requests, and asks for a longer wait ` +
          `than a run will take (Retry-After: ${asked}).`;
        return exchange;
      }
      this.futile ||= retries >= MOST_RETRIES;
      if (this.futile) return exchange;
      this.resumeAt = Math.max(this.resumeAt, Date.now() + wait);
      yield* this.pause();
      exchange = yield* again();
    }
    this.admitted++;
    this.futile = false;
    return exchange;
  }
}

function millisecondsIn(retryAfter: string): number | undefined {
  const asked = /^[\d.]+$/.test(retryAfter)
    ? Number(retryAfter) * 1000
    : Date.parse(retryAfter) - Date.now();
  return Number.isNaN(asked) ? undefined : Math.max(0, asked);
}
