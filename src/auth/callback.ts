import { Failure, messageOf } from "../common/failure.ts";
import { listenOnLoopback } from "../transport/loopback.ts";
import { pause } from "../transport/waiting.ts";
import type { AuthContext } from "./context.ts";
import type { Authorization } from "./oauth.ts";
import type { Tokens } from "./types.ts";

const PATIENCE_MINUTES = 10;

/** The loopback address that the browser comes back to. */
export interface Callback extends AsyncDisposable {
  redirectUri: string;
  /** Waits for the browser, finishes the sign-in, and tells the person how it went. */
  complete(authorization: Authorization): Promise<Tokens>;
}

/** Listens on `port`, or on any free one. */
export function listenForCallback(context: AuthContext, port: number | undefined): Callback {
  let awaited: Authorization | undefined;
  const outcome = Promise.withResolvers<Tokens>();
  const closed = new AbortController();
  const hint = "End what uses that port, or pass another --callback-port.";
  const server = listenOnLoopback({ port: port ?? 0, hint }, async (request) => {
    const { pathname, searchParams } = new URL(request.url);
    // Any web page can call this port: what lacks the state must not end the sign-in.
    if (pathname !== "/callback" || !awaited || searchParams.get("state") !== awaited.state) {
      return page(400, "This is not the sign-in that mcp2postman is waiting for.");
    }
    const tokens = awaited.finish(searchParams);
    awaited = undefined;
    outcome.resolve(tokens);
    return await tokens.then(
      () => page(200, "You are signed in. You can close this tab."),
      (error) => page(400, context.secrets.redact(messageOf(error))),
    );
  });
  // Clients are registered with "localhost"; a port of our choice is allowed only for the address.
  const host = port ? "localhost" : "127.0.0.1";
  return {
    redirectUri: `http://${host}:${server.addr.port}/callback`,
    complete(authorization): Promise<Tokens> {
      awaited = authorization;
      const expired = async (): Promise<never> => {
        await pause(PATIENCE_MINUTES * 60_000, AbortSignal.any([context.signal, closed.signal]));
        throw new Failure("credentials", `Nobody signed in within ${PATIENCE_MINUTES} minutes.`);
      };
      return Promise.race([outcome.promise, expired()]);
    },
    [Symbol.asyncDispose]: () => {
      closed.abort();
      return server.shutdown();
    },
  };
}

/** Plain text, so that nothing a server said can become markup. */
function page(status: number, text: string): Response {
  const headers = {
    "content-type": "text/plain; charset=utf-8",
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
  };
  return new Response(`${text}\n`, { status, headers });
}
