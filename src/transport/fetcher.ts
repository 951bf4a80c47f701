import { Failure } from "../common/failure.ts";
import type { HttpTarget } from "../target/target.ts";

/** The part of `fetch` that we use. */
export type Fetch = (url: string | URL, init?: FetchOptions) => Promise<Response>;

/** How a request is sent. */
export interface FetchOptions extends RequestInit {
  /**
   * When a reused connection drops, Deno silently sends the request again, though the server may
   * have carried it out. This gives the request a new connection, and so rules that out.
   */
  atMostOnce?: boolean;
}

/** A `fetch` with the target's TLS settings. It obeys the proxy variables and never redirects. */
export function createFetch(target: HttpTarget): Fetch {
  const caCerts = target.caCertificates ? [target.caCertificates] : undefined;
  const pooled = caCerts && trusting(caCerts);
  let unpooled: Deno.HttpClient | undefined;
  const verified: Fetch = (url, init) => {
    const client = init?.atMostOnce
      ? unpooled ??= Deno.createHttpClient({ caCerts, poolMaxIdlePerHost: 0 })
      : pooled;
    return fetch(url, { ...init, client, redirect: "manual" });
  };
  if (!target.insecure) return verified;
  return async (url, init) => {
    if (new URL(url).protocol !== "https:") return verified(url, init);
    const { insecureFetch } = await import("./insecure_fetch.ts");
    return insecureFetch(url, init);
  };
}

function trusting(caCerts: string[]): Deno.HttpClient {
  try {
    return Deno.createHttpClient({ caCerts });
  } catch {
    const hint = "Give --ca-file a file of certificates in PEM format.";
    throw new Failure("usage", "The CA file holds a certificate that cannot be read.", hint);
  }
}
