import { Failure } from "../common/failure.ts";
import { USER_AGENT } from "../common/version.ts";
import { refusesCredentials } from "../protocol/exchange.ts";
import { mergeHeaders } from "../protocol/headers.ts";
import { locationIn, MOST_REDIRECTS } from "../protocol/redirects.ts";
import type { HttpTarget } from "../target/target.ts";
import { CookieJar } from "./cookies.ts";
import { createFetch } from "./fetcher.ts";
import { explainNetworkError } from "./network_errors.ts";
import { type Address, shownAfterRedirect, withinOrigin } from "./redirects.ts";
import { Resender } from "./resender.ts";
import { NoAnswer, type TransportContext } from "./transport.ts";

const IDENTITY = { "user-agent": USER_AGENT };
const MOST_RECOVERIES = 3;

/** One HTTP request, without what the user and the authorizer add. */
interface HttpRequest {
  method: string;
  headers: Record<string, string>;
  body?: string;
  signal: AbortSignal;
  /** Leaves out the user's `Authorization` header, the token and the server's cookies. */
  anonymous?: boolean;
  /** It must not reach the server twice. */
  atMostOnce?: boolean;
  /** Hears that the server dropped the connection, and that the request was sent again. */
  onDropped?: () => void;
  /** Another URL in the same origin. */
  url?: string;
}

/** A server's URL with the user's headers, tokens, cookies and redirects. Both HTTP transports use it. */
export class Endpoint implements Address {
  url: string;
  shownUrl: string;
  private readonly sender: Resender;
  private readonly cookies: CookieJar;
  /** Once a URL has worked, a redirect is a detour and no longer a move. */
  private settled = false;

  constructor(readonly target: HttpTarget, readonly context: TransportContext) {
    this.url = target.url;
    this.shownUrl = target.shownUrl;
    this.sender = new Resender(createFetch(target), context.debug);
    this.cookies = new CookieJar((value, name) => context.secrets?.add(value, name));
  }

  /** Sends a request. `defaults` are headers that the user's own may replace. */
  async request(request: HttpRequest, defaults: Record<string, string>): Promise<Response> {
    const authorizer = request.anonymous ? undefined : this.context.authorizer;
    for (let recoveries = 0;; recoveries++) {
      const token = await authorizer?.header();
      const credentials = token || request.anonymous ? { authorization: token } : undefined;
      const own = this.target.headers;
      const headers = mergeHeaders(IDENTITY, defaults, own, credentials, request.headers);
      const response = await this.follow(request, headers);
      const { status } = response;
      if (token && !refusesCredentials(status)) authorizer?.accepted(token);
      if (!authorizer || !refusesCredentials(status) || recoveries === MOST_RECOVERIES) {
        return response;
      }
      let keep = false;
      try {
        const challenge = response.headers.get("www-authenticate") ?? undefined;
        keep = !await authorizer.recover({ status, challenge, sent: token });
        if (keep) return response;
      } finally {
        if (!keep) discard(response);
      }
    }
  }

  /** Throws for a final 401 or 403, quoting what the server said. */
  checkCredentials(status: number | undefined, said: () => string = () => ""): void {
    if (!refusesCredentials(status)) return;
    const what = status === 401 ? "wants valid credentials" : "does not allow this request";
    const words = said();
    throw new Failure(
      "credentials",
      `${this.shownUrl} ${what} (HTTP ${status})${words ? `: ${words}` : "."}`,
      this.advice(),
    );
  }

  /** What to run or set after credentials were refused. */
  advice(): string {
    return this.context.authorizer?.advice() ?? "Pass a token with -H 'Authorization: Bearer …'.";
  }

  /** What to throw for an error met while sending or reading. */
  explain(error: unknown, signal: AbortSignal): unknown {
    return signal.aborted ? signal.reason : explainNetworkError(error, this.shownUrl);
  }

  private async follow(request: HttpRequest, headers: Record<string, string>): Promise<Response> {
    const { method, body, signal, atMostOnce, onDropped } = request;
    // A cookie may stand for a sign-in.
    const cookies = request.anonymous ? undefined : this.cookies;
    let url = request.url ?? this.url;
    for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      const init = { method, headers: cookies?.addTo(headers, url) ?? headers, body, signal };
      const response = await this.sender.send(
        url,
        { ...init, newConnection: atMostOnce },
        onDropped,
      );
      cookies?.take(response.headers.getSetCookie(), url);
      const location = locationIn(response.status, response.headers.get("location"));
      if (!location) {
        this.settled ||= response.ok;
        return response;
      }
      discard(response);
      const next = withinOrigin(location, { url, shownUrl: this.shownUrl }, "redirect");
      url = next.href;
      if (!this.settled) {
        this.url = url;
        this.shownUrl = shownAfterRedirect(this.target, next);
      }
      this.context.debug(`HTTP ${response.status}: following the redirect`);
    }
    const message = `${this.shownUrl} redirects more than ${MOST_REDIRECTS} times.`;
    throw new NoAnswer("unreachable", message, "Check the path, and any proxy before the server.");
  }
}

/** Lets go of a body that nobody will read. */
export function discard(response: Response): void {
  response.body?.cancel().catch(() => {});
}
