import { messageOf } from "../common/failure.ts";
import { refusesCredentials } from "../protocol/exchange.ts";
import type { Protection } from "../protocol/snapshot.ts";
import { firstScopes } from "./challenge.ts";
import { secretMethods } from "./client_identity.ts";
import type { AuthContext } from "./context.ts";
import { discoverAuthority } from "./discovery.ts";
import { probe, type Reception } from "./probe.ts";
import type { AuthMethod, Grant } from "./types.ts";

/**
 * How a server hands out tokens, if it wants any. `seen` is a refusal that the command has met, and
 * `grant` is how it got its token. What cannot be found out is left out.
 */
export async function describeProtection(
  context: AuthContext,
  seen: Reception | undefined,
  grant: Grant | undefined,
): Promise<Protection | undefined> {
  const listing = await unlessItFails(context, probe(context)) ?? seen;
  if (!listing) return undefined;
  const { status } = listing;
  // A 400 says nothing of tokens: a server of the legacy era may only miss its session.
  const listsOpenly = status < 300 || (!seen && !refusesCredentials(status));
  const openness = listsOpenly ? { open_listing: true as const } : {};
  if (grant) {
    const { dynamic, method } = grant.client;
    return { ...protectionOf(grant, dynamic ? undefined : method), ...openness };
  }

  const challenge = listing.challenge ?? seen?.challenge;
  const authority = await unlessItFails(context, discoverAuthority(context, challenge));
  // Without a challenge or metadata, the user's header is a plain API key and owes OAuth nothing.
  if (!challenge && authority?.metadata !== "resource") return undefined;
  if (!authority || authority.metadata === "none") return openness;
  const scopes = firstScopes(context.target.oauth.scope, challenge, authority.scopes);
  return { ...protectionOf({ ...authority, scopes }), ...openness };
}

async function unlessItFails<T>(context: AuthContext, work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    context.signal.throwIfAborted();
    context.debug(`OAuth: ${messageOf(error)}`);
    return undefined;
  }
}

function protectionOf(
  { resource, server, scopes }: Omit<Grant, "client">,
  used?: AuthMethod,
): Protection {
  const methods = secretMethods(server);
  return {
    resource,
    issuer: server.issuer,
    authorization_endpoint: server.authorization_endpoint,
    token_endpoint: server.token_endpoint,
    // A refresh token is for a person's sign-in, and servers deny it to client credentials.
    scope: scopes.filter((scope) => scope !== "offline_access").join(" ") || undefined,
    token_endpoint_auth_method: methods.find((method) => method === used) ?? methods[0],
  };
}
