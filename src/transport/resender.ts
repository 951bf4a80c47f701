import type { Fetch, FetchOptions } from "./fetch_options.ts";
import { isHangUp, isUnprocessed } from "./network_errors.ts";

/** A connection that was unused for this long may have been closed as idle. */
const IDLE_MS = 50;
/** A close that crossed our request on the wire has arrived by then. */
const LONGEST_ROUND_TRIP_MS = 1_000;
const REMEMBERED_CONNECTIONS = 256;

/**
 * Sends a request once more when a kept connection closes with no answer, and tells a server that
 * dropped the request from one that was closing an idle connection, as it may.
 */
export class Resender {
  /** When each kept connection last answered. The latest is the next to be used. */
  private readonly idleSince: number[] = [];
  private hasAnswered = false;
  private keepsNone: Promise<boolean> | undefined;

  constructor(private readonly fetch: Fetch, private readonly debug: (line: string) => void) {}

  /** Sends a request. One on a new connection is never sent again. */
  async send(url: string, init: FetchOptions, onDropped?: () => void): Promise<Response> {
    if (init.newConnection) return this.fetch(url, init);
    const sentAt = performance.now();
    const idleMs = sentAt - (this.idleSince.pop() ?? sentAt);
    const mayReuse = this.hasAnswered;
    try {
      const response = await this.fetch(url, init);
      this.hasAnswered = true;
      if (this.idleSince.push(performance.now()) > REMEMBERED_CONNECTIONS) this.idleSince.shift();
      return response;
    } catch (error) {
      const unprocessed = isUnprocessed(error);
      if (init.signal.aborted || !(unprocessed || (mayReuse && isHangUp(error)))) throw error;
      const isPrompt = performance.now() - sentAt < LONGEST_ROUND_TRIP_MS;
      this.debug("the connection closed with no answer; sending the request again");
      const response = await this.fetch(url, { ...init, newConnection: true });
      if (unprocessed || !onDropped) return response;
      if (!isPrompt || (idleMs < IDLE_MS && !await this.keepsNoConnection(url))) onDropped();
      return response;
    }
  }

  /** To some servers a connection is idle as soon as they have answered. */
  private keepsNoConnection(url: string): Promise<boolean> {
    return this.keepsNone ??= import("./keep_alive_probe.ts")
      .then(({ closesAfterAnswering }) => closesAfterAnswering(url, 2 * IDLE_MS));
  }
}
