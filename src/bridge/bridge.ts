import type { Target } from "../target/target.ts";
import { Dialer } from "../transport/dialer.ts";
import { listenOnLoopback } from "../transport/loopback.ts";
import type { TransportContext } from "../transport/transport.ts";
import { COURTESY_MS, within } from "../transport/waiting.ts";
import { respond } from "./responses.ts";
import { BRIDGE_PATH, Router, type RouterSettings } from "./router.ts";
import type { SessionLimits } from "./sessions.ts";

const SESSION_LIMITS: SessionLimits = { most: 16, idleMs: 30 * 60_000 };

/** A running bridge. Disposing of it ends every process that it started. */
interface Bridge extends AsyncDisposable {
  url: string;
}

/** Serves a stdio or HTTP+SSE server as Streamable HTTP, on loopback. Port 0 takes a free one. */
export function startBridge(
  target: Target,
  context: TransportContext,
  settings: { port: number; report: RouterSettings["report"]; sessions?: SessionLimits },
): Bridge {
  const { port, report, sessions = SESSION_LIMITS } = settings;
  const dialer = new Dialer(target, context);
  const stopping = new AbortController();
  const hint = "Choose another with --port N; 0 takes a free one.";
  const server = listenOnLoopback({ port, hint, signal: stopping.signal }, (request) => {
    return respond(request, request.signal, async (caller) => {
      const answer = await router.answer(request, caller);
      context.debug(`bridge: ${request.method} answered with HTTP ${answer.status}`);
      return answer;
    });
  });
  const router = new Router({ dial: () => dialer.channelTransport(), report, sessions });
  return {
    url: `http://127.0.0.1:${server.addr.port}${BRIDGE_PATH}`,
    async [Symbol.asyncDispose](): Promise<void> {
      stopping.abort();
      await router.close();
      await within(server.finished, COURTESY_MS);
    },
  };
}
