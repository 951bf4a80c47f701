import { messageOf } from "../common/failure.ts";
import type { Protection } from "../protocol/snapshot.ts";
import { firstScopes } from "./challenge.ts";
import { secretMethods } from "./client_identity.ts";
import { type AuthContext, ownAuthorization } from "./context.ts";
import { discoverAuthority } from "./discovery.ts";
import { probe, type Reception } from "./probe.ts";
import type { AuthMethod, Grant } from "./types.ts";

/**
 * How a server that refuses requests without a token hands tokens out. `seen` is a refusal that the
 * command has met, and `grant` is how it got its token. What cannot be found out is left out.
 */
export async function describeProtection(
  context: AuthContext,
  seen: Reception | undefined,
  grant: Grant | undefined,
): Promise<Protection | undefined> {
  let known: Protection | undefined;
  try {
    const { refused, challenge } = seen ?? await probe(context);
    // Without a challenge, the user's header may be a plain API key, which owes OAuth nothing.
    if (!refused || (!challenge && ownAuthorization(context.target))) return undefined;
    if (grant) return protectionOf(grant, grant.client.dynamic ? undefined : grant.client.method);
    known = {};
    const authority = await discoverAuthority(context, challenge);
    const scopes = firstScopes(context.target.oauth.scope, challenge, authority.scopes);
    return authority.guessed ? known : protectionOf({ ...authority, scopes });
  } catch (error) {
    context.signal.throwIfAborted();
    context.debug(`OAuth: ${messageOf(error)}`);
    return known;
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
