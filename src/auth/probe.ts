import { CONTENT_HEADERS, eraOf } from "../protocol/era.ts";
import { LATEST_LEGACY_VERSION, MODERN_VERSION, VERSIONS } from "../protocol/versions.ts";
import { discard, Endpoint } from "../transport/endpoint.ts";
import { bearerChallenge } from "./challenge.ts";
import type { AuthContext } from "./context.ts";
import { deadlineFor } from "./http.ts";
import type { Challenge } from "./types.ts";

/** How a server meets a request without a token. */
export interface Reception {
  status: number;
  challenge?: Challenge;
}

/**
 * Asks for the tools without a token. That opens no session, and it is refused also by servers
 * that let anyone open one.
 */
export async function probe(context: AuthContext): Promise<Reception> {
  const { target } = context;
  const era = eraOf(firstVersion(target.protocolVersion));
  const message = era.request(1, "tools/list");
  const endpoint = new Endpoint(target, context);
  using deadline = deadlineFor(context, target.shownUrl);
  const { signal } = deadline;
  const send = async (method: string, body?: string): Promise<Response> => {
    const request = { method, body, headers: era.headers(message), anonymous: true, signal };
    const response = await endpoint.request(request, CONTENT_HEADERS).catch((error) => {
      throw endpoint.explain(error, signal);
    });
    discard(response);
    context.debug(`OAuth: ${method} without a token: HTTP ${response.status}`);
    return response;
  };
  let response = await send("POST", JSON.stringify(message));
  // The URL of a legacy HTTP+SSE server takes only GET.
  if (response.status === 404 || response.status === 405) response = await send("GET");
  const { status, headers } = response;
  return { status, challenge: bearerChallenge(headers.get("www-authenticate")) };
}

function firstVersion(wanted: string): string {
  if (VERSIONS.includes(wanted)) return wanted;
  return wanted === "legacy" ? LATEST_LEGACY_VERSION : MODERN_VERSION;
}
