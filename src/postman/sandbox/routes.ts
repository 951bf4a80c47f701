import { digest } from "../../common/digest.ts";
import type { Exchange } from "../../protocol/exchange.ts";
import { locationIn, MOST_REDIRECTS, resolveInOrigin } from "../../protocol/redirects.ts";
import { VARIABLE } from "../names.ts";
import type { HttpCall, Io } from "./io.ts";
import { type Pm, variable } from "./pm.ts";

/** What a run has learned about where its URLs lead. */
export class Routes {
  /** The server has sent us to another origin, and has never answered itself. */
  leadsElsewhere = false;
  private readonly moved = new Map<string, string>();
  private hasAnswered = false;
  /** The digests of the URLs that answer without a redirect. */
  private readonly direct: Set<string>;

  constructor(private readonly pm: Pm) {
    // In the app each Send is a run of its own, and only the variables outlive it.
    this.direct = new Set(variable(pm, VARIABLE.directUrls).split(" ").filter(Boolean));
  }

  /** Where a URL has moved to, or else itself. */
  current(url: string): string {
    return this.moved.get(url) ?? url;
  }

  /** Whether a URL is known to answer without a redirect. */
  isDirect(url: string): boolean {
    return this.direct.has(keyOf(url));
  }

  /** Sends a call that follows no redirect. `answer` is given when it has been sent. */
  *once(call: HttpCall, answer?: Exchange): Io<Exchange> {
    const key = keyOf(call.url);
    const known = this.direct.has(key);
    const exchange = answer ?? (yield { ...call, mayRedirect: !known });
    const status = exchange.http?.status;
    // A request without credentials may be refused before a redirect, or be sent to a sign-in page.
    if (status === undefined || call.anonymous) return exchange;
    const redirects = status >= 300 && status < 400;
    if (redirects) this.direct.delete(key);
    else this.direct.add(key);
    if (redirects === known) {
      this.pm.collectionVariables.set(VARIABLE.directUrls, [...this.direct].join(" "));
    }
    return exchange;
  }

  /** Sends a call to the server, and follows its redirects within the origin. */
  *follow(call: HttpCall, answer?: Exchange): Io<Exchange> {
    let url = this.current(call.url);
    for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      const exchange = yield* this.once({ ...call, url }, redirects === 0 ? answer : undefined);
      const location = locationIn(exchange.http?.status, exchange.http?.headers.location);
      if (!location) {
        this.hasAnswered ||= exchange.http !== undefined;
        return exchange;
      }
      const next = resolveInOrigin(location, url);
      if ("elsewhere" in next) {
        this.leadsElsewhere = !this.hasAnswered && !call.anonymous;
        return unanswered(
          `the server redirects to another origin, ${next.elsewhere}; if you trust it, put that in ${VARIABLE.baseUrl}`,
        );
      }
      url = next.url;
      // Once a URL has worked, a redirect is a detour and no longer a move.
      if (!this.hasAnswered) this.moved.set(call.url, url);
    }
    return unanswered(`the server redirects more than ${MOST_REDIRECTS} times`);
  }
}

function keyOf(url: string): string {
  return digest(url).slice(0, 12);
}

function unanswered(broken: string): Exchange {
  return { messages: [], noise: [], broken };
}
