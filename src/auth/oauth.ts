/** The conversations with an authorization server, and the only user of oauth4webapi. */
import * as oauth from "oauth4webapi";
import type { Client, ClientAuth, TokenEndpointRequestOptions } from "oauth4webapi";
import { Failure, messageOf } from "../common/failure.ts";
import { asString, type JsonObject } from "../common/json.ts";
import { basicCredentials, renewalTime } from "../protocol/tokens.ts";
import { methodsFor, privateKey } from "./client_identity.ts";
import type { AuthContext } from "./context.ts";
import { type Answer, ask, outageAt, quoted, secureUrl } from "./http.ts";
import type { AuthMethod, Grant, Tokens } from "./types.ts";

/** An authorization server said no. `code` is its `error`, such as "invalid_grant". */
export class Denial extends Failure {
  readonly code?: string;

  constructor(context: AuthContext, what: string, said: JsonObject, status?: number) {
    const reason = [status && `HTTP ${status}`, said.error, said.error_description]
      .filter((part) => typeof part === "string").join(", ");
    super("credentials", `The authorization server refused ${what}: ${quoted(context, reason)}.`);
    this.code = asString(said.error);
  }
}

/** A sign-in that waits for the person. */
export interface Authorization {
  /** Where the person signs in. */
  url: URL;
  state: string;
  /** Checks what the browser brought back, and trades its code for tokens. */
  finish(response: URLSearchParams): Promise<Tokens>;
}

/** One of the library's requests, which all take these arguments among their own. */
type Send = (
  client: Client,
  authentication: ClientAuth,
  options: TokenEndpointRequestOptions,
) => Promise<Response>;

/** Prepares the authorization code grant, with PKCE. */
export async function beginAuthorization(
  context: AuthContext,
  grant: Grant,
  endpoint: string,
  redirectUri: string,
): Promise<Authorization> {
  const { server, client: { id: client_id } } = grant;
  const verifier = oauth.generateRandomCodeVerifier();
  const state = oauth.generateRandomState();
  context.secrets.add(verifier, "token");
  const url = secureUrl(context, endpoint, "authorization_endpoint");
  const parameters = {
    response_type: "code",
    client_id,
    redirect_uri: redirectUri,
    state,
    code_challenge: await oauth.calculatePKCECodeChallenge(verifier),
    code_challenge_method: "S256",
    ...resourceAndScope(grant),
    // OpenID Connect ignores offline_access without this.
    ...grant.scopes.includes("offline_access") && { prompt: "consent" },
  };
  for (const [name, value] of Object.entries(parameters)) url.searchParams.set(name, value);

  const checked = (response: URLSearchParams): URLSearchParams => {
    try {
      return oauth.validateAuthResponse(server, { client_id }, response, state);
    } catch (error) {
      if (error instanceof oauth.AuthorizationResponseError) {
        throw new Denial(context, "the sign-in", Object.fromEntries(response));
      }
      const message = `The answer to the sign-in cannot be trusted: ${messageOf(error)}.`;
      throw new Failure("credentials", message, `It had to come from ${server.issuer}.`);
    }
  };
  const finish: Authorization["finish"] = async (response) => {
    const code = checked(response);
    if (!code.get("code")) throw new Failure("credentials", "The sign-in brought back no code.");
    context.secrets.add(code.get("code") ?? "", "token");
    return await requestTokens(
      context,
      grant,
      "the code",
      (client, auth, options) =>
        oauth.authorizationCodeGrantRequest(
          server,
          client,
          auth,
          code,
          redirectUri,
          verifier,
          options,
        ),
    );
  };
  return { url, state, finish };
}

/** The client credentials grant. */
export function requestClientTokens(context: AuthContext, grant: Grant): Promise<Tokens> {
  return requestTokens(
    context,
    grant,
    `the client ${grant.client.id}`,
    (client, auth, options) =>
      oauth.clientCredentialsGrantRequest(
        grant.server,
        client,
        auth,
        resourceAndScope(grant),
        options,
      ),
  );
}

/** The refresh grant. A server that does not rotate refresh tokens leaves the old one valid. */
export async function refreshTokens(
  context: AuthContext,
  grant: Grant,
  refresh: string,
): Promise<Tokens> {
  const tokens = await requestTokens(
    context,
    grant,
    "to renew the sign-in",
    (client, auth, options) =>
      oauth.refreshTokenGrantRequest(grant.server, client, auth, refresh, options),
  );
  return { ...tokens, refresh: tokens.refresh ?? refresh };
}

/** Tells the server that a token is no longer wanted (RFC 7009). */
export async function revokeToken(
  context: AuthContext,
  grant: Grant,
  token: string,
): Promise<void> {
  await authenticated(
    context,
    grant,
    "to revoke the token",
    (client, auth, options) =>
      oauth.revocationRequest(grant.server, client, auth, token, {
        ...options,
        additionalParameters: {},
      }),
  );
}

function resourceAndScope({ resource, scopes }: Grant): Record<string, string> {
  return scopes.length > 0 ? { resource, scope: scopes.join(" ") } : { resource };
}

async function requestTokens(
  context: AuthContext,
  grant: Grant,
  what: string,
  send: Send,
): Promise<Tokens> {
  const askedAt = Date.now();
  const body = await authenticated(context, grant, what, send);
  const access = asString(body.access_token) ?? "";
  const refresh = asString(body.refresh_token) || undefined;
  for (const token of [access, refresh ?? ""]) context.secrets.add(token, "token");
  // Read here because the library refuses the nulls that servers send, and judges ID tokens,
  // which we have no use for.
  const type = asString(body.token_type) ?? "Bearer";
  if (!/^[!-~]+$/.test(access) || type.toLowerCase() !== "bearer") {
    const endpoint = quoted(context, grant.server.token_endpoint);
    throw new Failure("credentials", `${endpoint} did not answer with a Bearer access_token.`);
  }
  return { access, refresh, renewAt: renewalTime(askedAt, body.expires_in) };
}

/** Sends a request as the client, and notes on the client which method the server took. */
async function authenticated(
  context: AuthContext,
  grant: Grant,
  what: string,
  send: Send,
): Promise<JsonObject> {
  let denial: Denial | undefined;
  for (const method of methodsFor(grant.client, grant.server)) {
    const { status, json } = await exchange(context, grant, method, send);
    // Some servers report an error with status 200.
    if (status >= 200 && status < 300 && !json.error) {
      grant.client.method = method;
      return json;
    }
    const outage = outageAt(context, grant.server.token_endpoint, status);
    if (outage) throw outage;
    denial = new Denial(context, what, json, status);
    if (status !== 401 && denial.code !== "invalid_client") break;
  }
  throw denial;
}

/** The library builds the request, and we send it: with the target's TLS settings and limits. */
async function exchange(
  context: AuthContext,
  grant: Grant,
  method: AuthMethod,
  send: Send,
): Promise<Answer> {
  const { promise: answer, resolve } = Promise.withResolvers<Answer>();
  await send({ client_id: grant.client.id }, await authenticationBy(context, grant, method), {
    additionalParameters: { resource: grant.resource },
    // secureUrl is the guard: the library's own makes no exception for loopback.
    [oauth.allowInsecureRequests]: true,
    [oauth.customFetch]: async (url, question) => {
      resolve(await ask(context, secureUrl(context, url, "token endpoint"), question));
      return new Response();
    },
  });
  return answer;
}

async function authenticationBy(
  context: AuthContext,
  { client, server }: Grant,
  method: AuthMethod,
): Promise<ClientAuth> {
  if (method === "private_key_jwt") return oauth.PrivateKeyJwt(await privateKey(context, server));
  if (method === "none" || !client.secret) return oauth.None();
  if (method === "client_secret_post") return oauth.ClientSecretPost(client.secret);
  // The library also escapes "-", "_" and ".", which the many servers that do not decode refuse.
  const basic = basicCredentials(client.id, client.secret);
  context.secrets.add(basic, "token");
  return (_server, _client, _body, headers) => headers.set("authorization", `Basic ${basic}`);
}
