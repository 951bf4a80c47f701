import { Failure } from "../common/failure.ts";
import type { HttpTarget } from "../target/target.ts";
import type { Fetch } from "./fetch_options.ts";
import {
  hasProxyVariables,
  isThisMachine,
  proxyFor,
  seesProxyVariables,
  withOnlyProxy,
} from "./proxy.ts";

/**
 * A `fetch` with the target's TLS settings and the proxy that each origin calls for. It never
 * follows a redirect, and never sends a body a second time.
 */
export function createFetch(target: HttpTarget): Fetch {
  const routes = new Map<string, Fetch>();
  return (url, init) => {
    const address = new URL(url);
    const key = `${address.origin} ${init.newConnection === true}`;
    if (!routes.has(key)) routes.set(key, routeTo(address, target, !init.newConnection));
    return routes.get(key)!(url, init);
  };
}

function routeTo(address: URL, target: HttpTarget, keepAlive: boolean): Fetch {
  const sees = seesProxyVariables();
  const proxy = proxyFor(address);
  // Deno's own `fetch` can skip neither verification nor a proxy that we may not look at.
  const needsNode = address.protocol === "https:"
    ? target.insecure
    : !sees && isThisMachine(address);
  if (needsNode) {
    const route = import("./node_fetch.ts")
      .then(({ nodeFetch }) => nodeFetch(address, proxy, keepAlive));
    return async (url, init) => (await route)(url, init);
  }
  const caCerts = target.caCertificates ? [target.caCertificates] : undefined;
  const create = (): Deno.HttpClient =>
    createClient({ caCerts, poolMaxIdlePerHost: keepAlive ? undefined : 0 });
  const client = sees && hasProxyVariables()
    ? withOnlyProxy(proxy, create)
    : caCerts || !keepAlive
    ? create()
    : undefined;
  return (url, { method, headers, body, signal }) => {
    // When a reused connection drops, Deno silently sends text again, but not a Blob.
    const once = keepAlive && body ? new Blob([body]) : body;
    return fetch(url, { method, headers, body: once, signal, client, redirect: "manual" });
  };
}

function createClient(options: Deno.CreateHttpClientOptions): Deno.HttpClient {
  try {
    return Deno.createHttpClient(options);
  } catch (error) {
    if (!options.caCerts) throw error;
    const hint = "Give --ca-file a file of certificates in PEM format.";
    throw new Failure("usage", "The CA file holds a certificate that cannot be read.", hint);
  }
}
