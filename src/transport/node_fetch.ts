import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { Failure } from "../common/failure.ts";
import type { Fetch } from "./fetch_options.ts";

const BODILESS_STATUSES = [204, 205, 304];

/** `fetch` for one origin over Node's client. It verifies no certificate, and takes only this proxy. */
export function nodeFetch(origin: URL, proxy: URL | undefined, keepAlive: boolean): Fetch {
  if (proxy?.protocol.startsWith("socks")) {
    const hint = "Trust the server's authority with --ca-file instead, or use an HTTP proxy.";
    throw new Failure("usage", "-k does not work through a SOCKS proxy.", hint);
  }
  const { Agent, request } = origin.protocol === "https:" ? https : http;
  // Without a list of authorities, NODE_EXTRA_CA_CERTS is read, which needs a permission.
  const tls = { rejectUnauthorized: false, ca: [] };
  // The type definitions do not know `proxyEnv` yet.
  const proxying = { proxyEnv: proxy ? { HTTPS_PROXY: proxy.href } : {} };
  const agent = new Agent({ ...tls, ...proxying, keepAlive });
  return async (url, { method, headers, body, signal }) => {
    const options = {
      agent,
      rejectUnauthorized: false,
      method,
      headers: Object.fromEntries(new Headers(headers)),
      signal,
    };
    // As bytes, since Node would write the headers in the encoding of a text body.
    const bytes = body === undefined ? undefined : new TextEncoder().encode(body);
    return responseOf(
      await new Promise<IncomingMessage>((resolve, reject) => {
        request(url, options, resolve).on("error", reject).end(bytes);
      }),
    );
  };
}

function responseOf(incoming: IncomingMessage): Response {
  const headers = new Headers();
  for (const [name, values] of Object.entries(incoming.headers)) {
    for (const value of [values ?? []].flat()) headers.append(name, value);
  }
  const status = incoming.statusCode!;
  if (!BODILESS_STATUSES.includes(status)) {
    return new Response(streamOf(incoming), { status, headers });
  }
  incoming.resume();
  return new Response(null, { status, headers });
}

function streamOf(incoming: IncomingMessage): ReadableStream<Uint8Array> {
  const chunks = incoming[Symbol.asyncIterator]();
  return new ReadableStream({
    async pull(controller): Promise<void> {
      const { done, value } = await chunks.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    // Ending the iterator would wait for the next chunk, which an idle stream never sends.
    cancel: (): void => void incoming.destroy(),
  });
}
