import { Failure } from "../common/failure.ts";
import { asString } from "../common/json.ts";
import { VERSION } from "../common/version.ts";
import type { AuthContext } from "./context.ts";
import { ask, secureUrl } from "./http.ts";
import { Denial } from "./oauth.ts";
import type { AuthMethod, AuthorizationServer, OAuthClient } from "./types.ts";

// The best first. Servers built on the official SDKs want the client's id in the body, which a
// request with a Basic header lacks.
const METHODS: AuthMethod[] = ["none", "client_secret_post", "client_secret_basic"];

/** Registers a client (RFC 7591) for one sign-in: servers forget old ones without a word. */
export async function registerClient(
  context: AuthContext,
  server: AuthorizationServer,
  redirectUri: string,
  scopes: string[],
): Promise<OAuthClient> {
  const byHand =
    "Register a client with the redirect URI http://localhost:PORT/callback, and pass " +
    "--client-id and --callback-port." +
    (server.client_id_metadata_document_supported ? " Or pass --client-metadata-url." : "");
  if (!server.registration_endpoint) {
    throw new Failure(
      "credentials",
      `${server.issuer} does not register clients by itself.`,
      byHand,
    );
  }
  const supported = server.token_endpoint_auth_methods_supported;
  const wanted = METHODS.find((method) => supported?.includes(method)) ?? "none";
  const url = secureUrl(context, server.registration_endpoint, "registration_endpoint");
  const { status, json } = await ask(context, url, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({
      client_name: "mcp2postman",
      software_version: VERSION,
      application_type: "native",
      redirect_uris: [redirectUri],
      grant_types: ["authorization_code", "refresh_token"],
      response_types: ["code"],
      token_endpoint_auth_method: wanted,
      scope: scopes.join(" ") || undefined,
    }),
  });
  // Read here because the library insists on 201 and on an expiry that many servers leave out.
  const id = asString(json.client_id);
  const secret = asString(json.client_secret) || undefined;
  if (secret) context.secrets.add(secret, "token");
  if (status >= 300 || !id) {
    const { message } = new Denial(context, "to register a client", json, status);
    throw new Failure("credentials", message, byHand);
  }
  const granted = json.token_endpoint_auth_method ?? (wanted === "none" ? undefined : wanted);
  return { id, secret, method: METHODS.find((method) => method === granted), dynamic: true };
}
