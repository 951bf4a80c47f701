import { Failure } from "../common/failure.ts";
import { listenForCallback } from "./callback.ts";
import { firstScopes, union } from "./challenge.ts";
import { checkIssuer, givenClient, issuerOf } from "./client_identity.ts";
import type { AuthContext } from "./context.ts";
import { discoverAuthority, sameIssuer } from "./discovery.ts";
import { quoted } from "./http.ts";
import { beginAuthorization } from "./oauth.ts";
import { probe } from "./probe.ts";
import { registerClient } from "./registration.ts";
import type { Entry } from "./store.ts";
import { lockEntry } from "./store_update.ts";
import type { AuthorizationServer, Login, OAuthClient } from "./types.ts";

/** What a sign-in needs besides its target. */
export interface SignInSettings {
  /** The URL of a client metadata document. */
  metadataUrl?: string;
  /** Takes the person to the page where they sign in. */
  visit(url: URL): void;
}

/** Runs the authorization code grant and stores its tokens in the file at `path`. */
export async function signIn(
  context: AuthContext,
  { metadataUrl, visit }: SignInSettings,
): Promise<{ login: Login; path: string }> {
  const { oauth } = context.target;
  const entry = await currentEntry(context);
  const given = givenClient(context);
  const expected = given && issuerOf(given, entry);
  const { status, challenge } = await probe(context);
  const authority = await discoverAuthority(
    context,
    challenge,
    expected ?? entry.login?.server.issuer,
  );
  if (authority.metadata === "none" && status !== 401) {
    throw new Failure(
      "failed",
      `${context.target.shownUrl} asks for no sign-in, and publishes no OAuth metadata.`,
      "Check the URL. An open server needs no login.",
    );
  }
  const { resource, server } = authority;
  if (given) checkIssuer(context, given, expected, server);
  const endpoint = authorizationEndpoint(context, server);

  // Nothing carries over to another authorization server.
  const previous = sameIssuer(server.issuer, entry.login?.server.issuer) ? entry.login : undefined;
  const wanted = union(
    previous?.scopes ?? [],
    firstScopes(oauth.scope, challenge, authority.scopes),
  );
  const scopes = withOfflineAccess(wanted, server);
  const known = given ?? documentClient(metadataUrl, server) ??
    (previous?.client.dynamic ? undefined : previous?.client);
  const callbackPort = oauth.callbackPort ??
    (known?.id === previous?.client.id ? previous?.callbackPort : undefined);

  await using callback = listenForCallback(context, callbackPort);
  const client = known ?? await registerClient(context, server, callback.redirectUri, scopes);
  const grant = { resource, server, client, scopes };
  const authorization = await beginAuthorization(context, grant, endpoint, callback.redirectUri);
  const completion = callback.complete(authorization);
  visit(authorization.url);
  const login = { ...grant, callbackPort, tokens: await completion };

  using stored = await lockEntry(context);
  const { issuers } = stored.salvage();
  stored.write({ login, issuers: given ? { ...issuers, [given.id]: server.issuer } : issuers });
  return { login, path: stored.path };
}

/** Taking the lock now shows a store that cannot be written before the person has signed in. */
async function currentEntry(context: AuthContext): Promise<Entry> {
  using stored = await lockEntry(context);
  return stored.salvage();
}

function authorizationEndpoint(context: AuthContext, server: AuthorizationServer): string {
  const pkce = server.code_challenge_methods_supported?.includes("S256");
  if (server.authorization_endpoint && pkce) return server.authorization_endpoint;
  const lack = server.authorization_endpoint
    ? "does not list S256 in code_challenge_methods_supported, and MCP forbids a sign-in without PKCE"
    : "has no authorization_endpoint, so people cannot sign in";
  throw new Failure(
    "credentials",
    `The authorization server ${quoted(context, server.issuer)} ${lack}.`,
    "Use client credentials instead: pass --client-id and set MCP2POSTMAN_CLIENT_SECRET.",
  );
}

/** Asked for alone, offline_access would take the place of the server's default scopes. */
function withOfflineAccess(scopes: string[], server: AuthorizationServer): string[] {
  const offered = scopes.length > 0 && server.scopes_supported?.includes("offline_access");
  return offered ? union(scopes, ["offline_access"]) : scopes;
}

function documentClient(
  url: string | undefined,
  server: AuthorizationServer,
): OAuthClient | undefined {
  return url && server.client_id_metadata_document_supported ? { id: url } : undefined;
}
