import { Failure } from "../common/failure.ts";
import { asString, type Json, type JsonObject } from "../common/json.ts";
import { type AuthContext, canonicalUrl } from "./context.ts";
import { type Answer, ask, outageAt, quoted, secureUrl } from "./http.ts";
import type { Authority, AuthorizationServer, Challenge } from "./types.ts";

const RESOURCE_METADATA = "/.well-known/oauth-protected-resource";
const OAUTH_METADATA = "/.well-known/oauth-authorization-server";
const OPENID_METADATA = "/.well-known/openid-configuration";
const MOST_REDIRECTS = 3;

/**
 * Finds who hands out tokens for the target. Of several authorization servers the `preferred` one
 * is taken, or else the first.
 */
export async function discoverAuthority(
  context: AuthContext,
  challenge: Challenge | undefined,
  preferred?: string,
): Promise<Authority> {
  const own = canonicalUrl(context.target);
  const { origin } = secureUrl(context, own, "server's URL");
  const metadata = await findResourceMetadata(context, challenge);
  const resource = metadata ? checkedResource(context, String(metadata.resource)) : own;
  const scopes = texts(metadata?.scopes_supported) ?? [];
  const issuers = texts(metadata?.authorization_servers) ?? [];
  const named = issuers.find((issuer) => sameIssuer(issuer, preferred)) ?? issuers[0];

  // A server of 2025-03-26 names no authorization server: it is its own.
  const server = await discoverServer(context, named ?? origin, named === undefined);
  if (server) return { resource, scopes, server, metadata: metadata ? "resource" : "server" };
  if (named === undefined) return { resource, scopes, server: defaults(origin), metadata: "none" };
  throw new Failure(
    "credentials",
    `The authorization server ${quoted(context, named)} publishes no metadata.`,
    "--debug shows where it was looked for.",
  );
}

/** The target's protected-resource metadata: where its challenge says, or at a well-known URL. */
export function findResourceMetadata(
  context: AuthContext,
  challenge: Challenge | undefined,
): Promise<JsonObject | undefined> {
  const own = canonicalUrl(context.target);
  const { origin } = secureUrl(context, own, "server's URL");
  return firstDocument(context, "resource", [
    ...challenge?.metadataUrl ? [challenge.metadataUrl] : [],
    origin + RESOURCE_METADATA + new URL(context.target.url).pathname.replace(/^\/$/, ""),
    origin + RESOURCE_METADATA + own.slice(origin.length),
    origin + RESOURCE_METADATA,
  ]);
}

/** Whether two issuers are one. URL libraries add a slash to a bare origin, so that is ignored. */
export function sameIssuer(one: string, other: string | undefined): boolean {
  const bare = (issuer: string): string => issuer.replace(/^(\w+:\/\/[^/]+)\/$/, "$1");
  return other !== undefined && bare(one) === bare(other);
}

/** A token for another resource could be replayed there by this server. */
function checkedResource(context: AuthContext, resource: string): string {
  const url = URL.parse(resource);
  const own = canonicalUrl(context.target);
  if (url && !url.hash && `${own}/`.startsWith(url.origin + url.pathname.replace(/\/?$/, "/"))) {
    return resource;
  }
  throw new Failure(
    "credentials",
    `The server's metadata is for the resource ${quoted(context, resource)}, not for ${own}.`,
    'Use the URL that the metadata names if you trust it, or correct the server\'s "resource".',
  );
}

async function discoverServer(
  context: AuthContext,
  issuer: string,
  assumed: boolean,
): Promise<AuthorizationServer | undefined> {
  const { origin, pathname } = secureUrl(context, issuer, "authorization server");
  const path = pathname.replace(/\/$/, "");
  const metadata = await firstDocument(context, "issuer", [
    origin + OAUTH_METADATA + path,
    origin + OPENID_METADATA + path,
    origin + path + OPENID_METADATA,
  ]);
  if (!metadata) return undefined;
  const claimed = String(metadata.issuer);
  // 2025-03-26 puts the metadata at the root even when the issuer has a path.
  const fits = assumed ? URL.parse(claimed)?.origin === origin : sameIssuer(claimed, issuer);
  if (!fits) {
    throw new Failure(
      "credentials",
      `The metadata of ${quoted(context, issuer)} names another issuer, ` +
        `${quoted(context, claimed)}, so it must not be used.`,
      'The server\'s "authorization_servers" and that "issuer" have to be identical.',
    );
  }
  const endpoint = (name: string): string | undefined => {
    const url = asString(metadata[name]);
    return url ? secureUrl(context, url, name).href : undefined;
  };
  const token_endpoint = endpoint("token_endpoint");
  if (!token_endpoint) {
    const message = `The metadata of ${quoted(context, issuer)} names no token_endpoint.`;
    throw new Failure("credentials", message);
  }
  return {
    issuer: claimed,
    token_endpoint,
    authorization_endpoint: endpoint("authorization_endpoint"),
    registration_endpoint: endpoint("registration_endpoint"),
    revocation_endpoint: endpoint("revocation_endpoint"),
    scopes_supported: texts(metadata.scopes_supported),
    code_challenge_methods_supported: texts(metadata.code_challenge_methods_supported),
    token_endpoint_auth_methods_supported: texts(metadata.token_endpoint_auth_methods_supported),
    token_endpoint_auth_signing_alg_values_supported: texts(
      metadata.token_endpoint_auth_signing_alg_values_supported,
    ),
    authorization_response_iss_parameter_supported:
      metadata.authorization_response_iss_parameter_supported === true,
    client_id_metadata_document_supported: metadata.client_id_metadata_document_supported === true,
  };
}

/** The endpoints that 2025-03-26 prescribes, with the PKCE that it requires. */
function defaults(origin: string): AuthorizationServer {
  return {
    issuer: origin,
    authorization_endpoint: `${origin}/authorize`,
    token_endpoint: `${origin}/token`,
    registration_endpoint: `${origin}/register`,
    code_challenge_methods_supported: ["S256"],
  };
}

/** The first of these URLs to hold metadata, known by a member that it must have. */
async function firstDocument(
  context: AuthContext,
  member: "resource" | "issuer",
  urls: string[],
): Promise<JsonObject | undefined> {
  let outage: Failure | undefined;
  for (const url of new Set(urls)) {
    const { status, json } = await get(context, url, MOST_REDIRECTS);
    if (status === 200 && asString(json[member])) return json;
    outage ??= outageAt(context, url, status);
  }
  // An outage must not pass for "no metadata", which would send credentials elsewhere.
  if (outage) throw outage;
  return undefined;
}

async function get(context: AuthContext, url: string, redirects: number): Promise<Answer> {
  const answer = await ask(context, secureUrl(context, url, "URL of the OAuth metadata"), {});
  const next = answer.location && redirects > 0 && URL.parse(answer.location, url);
  return next ? get(context, next.href, redirects - 1) : answer;
}

function texts(value: Json | undefined): string[] | undefined {
  return Array.isArray(value) ? value.filter((text) => typeof text === "string") : undefined;
}
