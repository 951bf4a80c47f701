import type { IncomingMessage } from "node:http";
import { Agent, request } from "node:https";
import { variablesAllowed } from "./environment.ts";
import type { FetchOptions } from "./fetcher.ts";

const BODILESS_STATUSES = [204, 205, 304];
const PROXY_VARIABLES = ["HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy"];

// The type definitions do not know `proxyEnv` yet.
const proxying = { proxyEnv: variablesAllowed(PROXY_VARIABLES) };
// Without a list of authorities, NODE_EXTRA_CA_CERTS is read, which needs a permission.
const settings = { rejectUnauthorized: false, ca: [], ...proxying };
const pooled = new Agent({ ...settings, keepAlive: true });
const unpooled = new Agent({ ...settings, keepAlive: false });

/** `fetch` without the verification of certificates, which the built-in one cannot leave out. */
export async function insecureFetch(url: string | URL, init: FetchOptions = {}): Promise<Response> {
  const prepared = new Request(url, { ...init, signal: null });
  const body = prepared.body ? await prepared.bytes() : undefined;
  const options = {
    agent: init.atMostOnce ? unpooled : pooled,
    rejectUnauthorized: false,
    method: prepared.method,
    headers: Object.fromEntries(prepared.headers),
    signal: init.signal ?? undefined,
  };
  const incoming = await new Promise<IncomingMessage>((resolve, reject) => {
    request(url, options, resolve).on("error", reject).end(body);
  });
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
