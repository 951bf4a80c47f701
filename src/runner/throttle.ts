import type { Exchange } from "../protocol/exchange.ts";
import { retryDelayMs } from "../protocol/rate_limit.ts";
import { pause } from "../transport/waiting.ts";

/** Honours HTTP 429 for all the requests of a run at once. */
export class Throttle {
  /** Set once the server has asked for a longer wait than a run will take. */
  refusal: string | undefined;

  private resumeAt = 0;
  private admitted = 0;
  /** Waiting did not help, and nothing has been admitted since. */
  private futile = false;

  constructor(private readonly signal: AbortSignal) {}

  /** Sends, and sends again after each 429 for as long as waiting may help. */
  async send(attempt: () => Promise<Exchange>): Promise<Exchange> {
    for (let retries = 0;; retries++) {
      const admittedBefore = this.admitted;
      while (Date.now() < this.resumeAt) await pause(this.resumeAt - Date.now(), this.signal);
      const exchange = await attempt();
      if (exchange.http?.status !== 429) {
        this.admitted++;
        this.futile = false;
        return exchange;
      }
      if (retryDelayMs(exchange, 0) === undefined) {
        const asked = exchange.http.headers["retry-after"];
        this.refusal ??= `The server limits the rate of requests, and asks for a longer wait ` +
          `than a run will take (Retry-After: ${asked}).`;
      }
      // Losing the race for a small allowance to our own other requests is no reason to give up.
      if (this.admitted > admittedBefore) retries = 0;
      const wait = this.futile || this.refusal ? undefined : retryDelayMs(exchange, retries);
      this.futile = wait === undefined;
      if (wait === undefined) return exchange;
      this.resumeAt = Math.max(this.resumeAt, Date.now() + wait);
    }
  }
}
