import { optionalVariable } from "../system/environment.ts";
import { Failure } from "../common/failure.ts";
import { getOwn } from "../common/json.ts";
import type { AuthContext } from "./context.ts";
import { sameIssuer } from "./discovery.ts";
import { quoted } from "./http.ts";
import type { Entry } from "./store.ts";
import type { AuthMethod, AuthorizationServer, OAuthClient } from "./types.ts";

const KEY_VARIABLE = "MCP2POSTMAN_CLIENT_KEY";
const ISSUER_VARIABLE = "MCP2POSTMAN_CLIENT_ISSUER";

const KEY_TYPES = [
  { alg: "ES256", name: "ECDSA", namedCurve: "P-256" },
  { alg: "ES384", name: "ECDSA", namedCurve: "P-384" },
  { alg: "ES512", name: "ECDSA", namedCurve: "P-521" },
  { alg: "RS256", name: "RSASSA-PKCS1-v1_5", hash: "SHA-256" },
  { alg: "PS256", name: "RSA-PSS", hash: "SHA-256" },
  { alg: "Ed25519", name: "Ed25519" },
];

/** The client that the user named, if any. */
export function givenClient({ target }: AuthContext): OAuthClient | undefined {
  const { clientId: id, clientSecret: secret } = target.oauth;
  if (id === undefined) return undefined;
  if (optionalVariable(KEY_VARIABLE)) return { id, method: "private_key_jwt" };
  return { id, secret };
}

/** The issuer that a given client belongs to, as far as is known. */
export function issuerOf(client: OAuthClient, entry: Entry): string | undefined {
  return optionalVariable(ISSUER_VARIABLE) ?? getOwn(entry.issuers ?? {}, client.id);
}

/** Refuses to take a given client to another authorization server than its own. */
export function checkIssuer(
  context: AuthContext,
  client: OAuthClient,
  expected: string | undefined,
  { issuer }: AuthorizationServer,
): void {
  if (expected === undefined || sameIssuer(issuer, expected)) return;
  throw new Failure(
    "credentials",
    `The client ${client.id} belongs to ${expected}, but the server now names the authorization ` +
      `server ${quoted(context, issuer)}. Nothing was sent there.`,
    `If that is right, set ${ISSUER_VARIABLE} to the new issuer.`,
  );
}

/** The ways to present a secret that a server takes, the best first. */
export function secretMethods(
  server: AuthorizationServer,
): ("client_secret_basic" | "client_secret_post")[] {
  const both = ["client_secret_basic", "client_secret_post"] as const;
  return both.filter((method) =>
    server.token_endpoint_auth_methods_supported?.includes(method) ?? true
  );
}

/** The methods to try in turn: metadata does not say which one a client was registered with. */
export function methodsFor(client: OAuthClient, server: AuthorizationServer): AuthMethod[] {
  if (client.method) return [client.method];
  const methods = client.secret ? secretMethods(server) : [];
  return methods.length > 0 ? methods : ["none"];
}

/** The user's private key, for an algorithm that the server takes where there is a choice. */
export async function privateKey(
  { secrets }: AuthContext,
  server: AuthorizationServer,
): Promise<CryptoKey> {
  const pem = optionalVariable(KEY_VARIABLE) ?? "";
  secrets.add(pem, "token");
  // CI systems often keep the line breaks of a secret as "\n".
  const body = /-----BEGIN PRIVATE KEY-----([^-]+)-----END/.exec(pem.replaceAll("\\n", "\n"))?.[1];
  const supported = server.token_endpoint_auth_signing_alg_values_supported ?? [];
  for (const type of [...KEY_TYPES.filter(({ alg }) => supported.includes(alg)), ...KEY_TYPES]) {
    try {
      const bytes = Uint8Array.fromBase64(body ?? "");
      return await crypto.subtle.importKey("pkcs8", bytes, type, false, ["sign"]);
    } catch {
      // It is not a key of this type.
    }
  }
  throw new Failure(
    "credentials",
    `${KEY_VARIABLE} does not hold an EC, RSA or Ed25519 key that starts "BEGIN PRIVATE KEY".`,
    "Set it to the key's text. To convert a key: openssl pkcs8 -topk8 -nocrypt -in key.pem",
  );
}
