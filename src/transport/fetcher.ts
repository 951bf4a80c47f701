import { Failure } from "../common/failure.ts";
import type { HttpTarget } from "../target/target.ts";

/** The part of `fetch` that we use. */
export type Fetch = (url: string | URL, init?: RequestInit) => Promise<Response>;

/** A `fetch` with the target's TLS settings. It obeys the proxy variables and never redirects. */
export function createFetch(target: HttpTarget): Fetch {
  const client = target.caCertificates ? trusting(target.caCertificates) : undefined;
  const verified: Fetch = (url, init) => fetch(url, { ...init, client, redirect: "manual" });
  if (!target.insecure) return verified;
  return async (url, init) => {
    if (new URL(url).protocol !== "https:") return verified(url, init);
    const { insecureFetch } = await import("./insecure_fetch.ts");
    return insecureFetch(url, init);
  };
}

function trusting(certificates: string): Deno.HttpClient {
  try {
    return Deno.createHttpClient({ caCerts: [certificates] });
  } catch {
    const hint = "Give --ca-file a file of certificates in PEM format.";
    throw new Failure("usage", "The CA file holds a certificate that cannot be read.", hint);
  }
}
