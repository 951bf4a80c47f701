import { Failure, messageOf } from "../common/failure.ts";
import { firstScopes } from "./challenge.ts";
import { checkIssuer, issuerOf } from "./client_identity.ts";
import type { AuthContext } from "./context.ts";
import { discoverAuthority } from "./discovery.ts";
import { Denial, requestClientTokens } from "./oauth.ts";
import { accessibleFolder, readEntry } from "./store.ts";
import { lockEntry } from "./store_update.ts";
import type { Challenge, Grant, OAuthClient, Tokens, TokenSource } from "./types.ts";

/** Tokens for a client that acts on its own behalf. They live in memory only. */
export async function clientCredentials(
  context: AuthContext,
  client: OAuthClient,
  challenge: Challenge | undefined,
): Promise<TokenSource> {
  const folder = accessibleFolder("read");
  const entry = folder ? readEntry(context, folder) : {};
  const issuer = issuerOf(client, entry);
  const { resource, server, scopes } = await discoverAuthority(context, challenge, issuer);
  checkIssuer(context, client, issuer, server);
  const first = firstScopes(context.target.oauth.scope, challenge, scopes);
  const grant: Grant = { resource, server, client, scopes: first };
  let remembered = entry.issuers?.[client.id] === server.issuer;

  const request = async (scopes: string[]): Promise<Tokens> => {
    try {
      const tokens = await requestClientTokens(context, { ...grant, scopes });
      grant.scopes = scopes;
      if (!remembered) await rememberIssuer(context, client, server.issuer);
      remembered = true;
      return tokens;
    } catch (error) {
      if (!(error instanceof Denial)) throw error;
      throw new Failure("credentials", error.message, remedy(context, error, scopes));
    }
  };
  return { grant, renew: () => request(grant.scopes), widen: request };
}

function remedy({ targetFlags }: AuthContext, { code }: Denial, scopes: string[]): string {
  if (code === "invalid_scope") {
    return `It was asked for "${scopes.join(" ")}". Allow the client those, or pass --scope.`;
  }
  return code === "unauthorized_client" || code === "unsupported_grant_type"
    ? `Allow it the client_credentials grant, or sign in: mcp2postman login ${targetFlags}`
    : "Check --client-id, and MCP2POSTMAN_CLIENT_SECRET or MCP2POSTMAN_CLIENT_KEY.";
}

/** Lets a later run notice that the server points elsewhere. A read-only home is no error. */
async function rememberIssuer(
  context: AuthContext,
  { id }: OAuthClient,
  issuer: string,
): Promise<void> {
  if (!accessibleFolder("read") || !accessibleFolder("write")) return;
  try {
    using stored = await lockEntry(context);
    const entry = stored.read();
    stored.write({ ...entry, issuers: { ...entry.issuers, [id]: issuer } });
  } catch (error) {
    context.signal.throwIfAborted();
    context.debug(messageOf(error));
  }
}
