import type { JsonObject } from "../common/json.ts";
import type { Protection } from "../protocol/snapshot.ts";
import { URL_SECRET, VARIABLE } from "./names.ts";
import type { Variable } from "./variables.ts";

/** The variables with which a collection gets its own token. The client's are for the user. */
export function oauthVariables(protection: Protection | undefined): Variable[] {
  if (!protection?.token_endpoint) return [];
  return [
    { key: VARIABLE.tokenUrl, value: inert(protection.token_endpoint) },
    { key: VARIABLE.scope, value: inert(protection.scope) },
    { key: VARIABLE.resource, value: inert(protection.resource) },
    { key: VARIABLE.clientId, value: "", secret: true },
    { key: VARIABLE.clientSecret, value: "", secret: true },
  ];
}

/** Postman's own OAuth 2.0 settings, for "Get New Access Token" in the app. */
export function oauthSettings(protection: Protection | undefined): JsonObject | undefined {
  if (!protection?.token_endpoint) return undefined;
  const authUrl = protection.authorization_endpoint;
  const resource = { key: "resource", value: `{{${VARIABLE.resource}}}`, enabled: true };
  const settings: JsonObject = {
    grant_type: authUrl ? "authorization_code_with_pkce" : "client_credentials",
    accessTokenUrl: `{{${VARIABLE.tokenUrl}}}`,
    clientId: `{{${VARIABLE.clientId}}}`,
    clientSecret: `{{${VARIABLE.clientSecret}}}`,
    scope: `{{${VARIABLE.scope}}}`,
    client_authentication: sendsSecretInBody(protection) ? "body" : "header",
    addTokenTo: "header",
    tokenRequestParams: [{ ...resource, send_as: "request_body" }],
    ...authUrl && {
      authUrl: inert(authUrl),
      challengeAlgorithm: "S256",
      authRequestParams: [{ ...resource, send_as: "request_url" }],
    },
  };
  const oauth2 = Object.entries(settings).map(([key, value]) => {
    return { key, value, type: typeof value === "string" ? "string" : "any" };
  });
  return { type: "oauth2", oauth2 };
}

/** Whether the token endpoint takes the client's secret in the body only. */
export function sendsSecretInBody(protection: Protection | undefined): boolean {
  return protection?.token_endpoint_auth_method === "client_secret_post";
}

/** A server's URL or scope, in which Postman finds no variable but a part of the server's own URL. */
function inert(text = ""): string {
  // Splitting leaves the names of those variables at the odd places.
  return text.split(URL_SECRET)
    .map((piece, index) => index % 2 ? `{{${piece}}}` : piece.replaceAll("{{", "%7B%7B")).join("");
}
