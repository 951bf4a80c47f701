/** The demo server behind OAuth, with its authorization server on another port. */
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { demoCatalog } from "../../examples/demo_server/catalog.ts";
import { httpHandler } from "../../examples/demo_server/http.ts";
import { ERAS } from "../../examples/demo_server/protocol.ts";
import { cli, scratch } from "../support/cli.ts";
import { type EraChoice, type HttpServer, serve } from "../support/servers.ts";
import { login } from "./person.ts";

/** The confidential client. Its secret has characters that need encoding. */
export const CLIENT = { id: "ci-client", secret: "s3cret+with/signs=:and-more" };

type Hook = (request: Request) => Response | undefined | Promise<Response | undefined>;

/** How the two servers behave. A test may change it while they run. */
export interface Behaviour {
  era?: EraChoice;
  /** The certificate with which each server speaks https. Read at the start only. */
  tls?: { resource?: Deno.TlsCertifiedKeyPem; authority?: Deno.TlsCertifiedKeyPem };
  /** The number of requests that an access token is good for. */
  uses?: number;
  /** The one way in which the client's secret is taken. Metadata lists both. */
  method?: "basic" | "post";
  /** The scope that a call of a tool needs, by its name. */
  toolScopes?: Record<string, string>;
  /** Added to the two metadata documents, and to each token response. */
  resourceMetadata?: object;
  metadata?: object;
  tokenFields?: object;
  /** See each request first, and may answer it. */
  atResource?: Hook;
  atAuthority?: Hook;
}

/** Starts both servers, with a home folder and the means to run commands against them. */
export function protectedServer(behaviour: Behaviour = {}) {
  const home = scratch();
  const mcp = httpHandler(demoCatalog(), ERAS.get(behaviour.era ?? "both")!);
  const access = new Map<string, { scopes: string[]; uses: number }>();
  const refreshable = new Map<string, string[]>();
  const codes = new Map<string, URLSearchParams>();
  const seen = {
    /** Every secret that was handed out or is known. */
    secrets: [CLIENT.secret],
    /** The form of each token request that succeeded. */
    grants: [] as Record<string, string>[],
    authorizations: [] as Record<string, string>[],
    revoked: [] as string[],
    resource: [] as Request[],
    authority: [] as Request[],
  };
  const secret = (kind: string) => {
    seen.secrets.push(`${kind}-${crypto.randomUUID()}`);
    return seen.secrets.at(-1)!;
  };
  const deny = (error: string, status = 400) => Response.json({ error }, { status });

  function isTheClient({ headers }: Request, form: URLSearchParams) {
    const basic = atob(headers.get("authorization")?.slice("Basic ".length) ?? "");
    const [id, given] = behaviour.method === "post"
      ? [form.get("client_id"), form.get("client_secret")]
      : basic.split(":").map(decodeURIComponent);
    return id === CLIENT.id && given === CLIENT.secret;
  }

  function scopesGranted(form: URLSearchParams) {
    if (form.get("grant_type") === "client_credentials") return form.get("scope")?.split(" ") ?? [];
    const spent = form.get("refresh_token") ?? form.get("code")!;
    const [scopes, asked] = [refreshable.get(spent), codes.get(spent)];
    refreshable.delete(spent);
    codes.delete(spent);
    const proof = createHash("sha256").update(form.get("code_verifier") ?? "").digest("base64url");
    return asked?.get("code_challenge") === proof ? asked.get("scope")?.split(" ") ?? [] : scopes;
  }

  function token(request: Request, form: URLSearchParams) {
    const forClient = form.get("grant_type") === "client_credentials";
    const isPublic = !forClient && form.get("client_id") === "public-client";
    if (!isPublic && !isTheClient(request, form)) return deny("invalid_client", 401);
    if (form.get("resource") !== resource.url) return deny("invalid_target");
    const scopes = scopesGranted(form);
    if (!scopes) return deny("invalid_grant");
    if (scopes.includes("forbidden")) return deny("invalid_scope");
    seen.grants.push(Object.fromEntries(form));
    const access_token = secret("access");
    const refresh_token = forClient ? undefined : secret("refresh");
    access.set(access_token, { scopes, uses: behaviour.uses ?? Infinity });
    if (refresh_token) refreshable.set(refresh_token, scopes);
    const fields = { access_token, refresh_token, token_type: "Bearer", expires_in: 3600 };
    return Response.json({ ...fields, ...behaviour.tokenFields });
  }

  function authorize(query: URLSearchParams) {
    seen.authorizations.push(Object.fromEntries(query));
    const code = secret("code");
    codes.set(code, query);
    const answer = new URLSearchParams({ code, state: query.get("state")!, iss: issuer });
    return Response.redirect(`${query.get("redirect_uri")}?${answer}`);
  }

  const authority = serveWith(behaviour.tls?.authority, async (request) => {
    const { pathname, searchParams } = new URL(request.url);
    const hooked = await watched(request, seen.authority, behaviour.atAuthority);
    if (hooked) return hooked;
    const form = new URLSearchParams(await request.text());
    if (pathname === "/token") return token(request, form);
    if (pathname === "/authorize") return authorize(searchParams);
    if (pathname === "/register") return Response.json({ client_id: "public-client" });
    if (pathname === "/revoke") return new Response(String(seen.revoked.push(form.get("token")!)));
    if (pathname !== "/.well-known/oauth-authorization-server") return deny("not_found", 404);
    return Response.json({
      issuer,
      authorization_endpoint: `${issuer}/authorize`,
      token_endpoint: `${issuer}/token`,
      registration_endpoint: `${issuer}/register`,
      revocation_endpoint: `${issuer}/revoke`,
      code_challenge_methods_supported: ["S256"],
      token_endpoint_auth_methods_supported: ["none", "client_secret_basic", "client_secret_post"],
      ...behaviour.metadata,
    });
  });
  const issuer = new URL(authority.url).origin;

  const resource = serveWith(behaviour.tls?.resource, async (request) => {
    const { origin, pathname } = new URL(request.url);
    const metadataPath = "/.well-known/oauth-protected-resource/mcp";
    const hooked = await watched(request, seen.resource, behaviour.atResource);
    if (hooked) return hooked;
    if (pathname === metadataPath) {
      const published = { authorization_servers: [issuer], scopes_supported: ["read"] };
      return Response.json({ resource: resource.url, ...published, ...behaviour.resourceMetadata });
    }
    const refuse = (status: number, more = "") => {
      const challenge = `Bearer resource_metadata="${origin}${metadataPath}"${more}`;
      return new Response(null, { status, headers: { "WWW-Authenticate": challenge } });
    };
    const held = access.get(request.headers.get("authorization")?.slice("Bearer ".length) ?? "");
    if (!held || held.uses-- <= 0) return refuse(401);
    const needed = behaviour.toolScopes?.[request.headers.get("mcp-name") ?? ""];
    return needed && !held.scopes.includes(needed)
      ? refuse(403, `, error="insufficient_scope", scope="${needed}"`)
      : mcp(request);
  });

  const env = { XDG_CONFIG_HOME: home.path, MCP2POSTMAN_CLIENT_SECRET: CLIENT.secret };
  const store = home.file("mcp2postman/auth");
  const entryPath = () =>
    `${store}/${[...Deno.readDirSync(store)].find(({ name }) => name.endsWith(".json"))!.name}`;
  return {
    url: resource.url,
    target: resource.target,
    /** The MCP server without its guard. */
    unguarded: mcp,
    issuer,
    behaviour,
    seen,
    home,
    env,
    store,
    entryPath,
    entry: () => JSON.parse(Deno.readTextFileSync(entryPath())),
    run: (...args: string[]) => cli([...args, ...resource.target], { env, cwd: home.path }),
    async signIn(...args: string[]) {
      const result = await login([...args, ...resource.target], { env });
      assert.equal(result.code, 0, result.stderr);
      return result;
    },
    /** Hands out a token as someone might get it by hand. */
    tokenByHand() {
      access.set(secret("access"), { scopes: [], uses: Infinity });
      return seen.secrets.at(-1)!;
    },
    expireAccessTokens: () => access.clear(),
    revokeRefreshTokens: () => refreshable.clear(),
    grantTypes: () => seen.grants.map((grant) => grant.grant_type),
    assertNoSecretIn(text: string, where = "the output") {
      for (const secret of seen.secrets) {
        for (const spelling of [secret, encodeURIComponent(secret)]) {
          assert.ok(!text.includes(spelling), `${spelling} is in ${where}`);
        }
      }
    },
    async [Symbol.asyncDispose]() {
      await resource[Symbol.asyncDispose]();
      await authority[Symbol.asyncDispose]();
      home[Symbol.dispose]();
    },
  };
}

function serveWith(
  tls: Deno.TlsCertifiedKeyPem | undefined,
  handler: (request: Request) => Promise<Response>,
): HttpServer {
  if (!tls) return serve(handler);
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, ...tls, onListen() {} }, handler);
  const url = `https://127.0.0.1:${server.addr.port}/mcp`;
  return { url, target: ["--url", url], [Symbol.asyncDispose]: () => server.shutdown() };
}

function watched(request: Request, log: Request[], hook: Hook | undefined) {
  log.push(new Request(request.url, { method: request.method, headers: request.headers }));
  return hook?.(request);
}

/** Whether a request is for a path. */
export function isFor(request: Request, path: string) {
  return new URL(request.url).pathname === path;
}
