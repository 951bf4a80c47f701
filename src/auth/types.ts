/** The part of an authorization server's metadata (RFC 8414) that we use. */
export type AuthorizationServer = {
  issuer: string;
  authorization_endpoint?: string;
  token_endpoint: string;
  registration_endpoint?: string;
  revocation_endpoint?: string;
  scopes_supported?: string[];
  code_challenge_methods_supported?: string[];
  token_endpoint_auth_methods_supported?: string[];
  token_endpoint_auth_signing_alg_values_supported?: string[];
  authorization_response_iss_parameter_supported?: boolean;
  client_id_metadata_document_supported?: boolean;
};

/** Who hands out tokens for an MCP server, and what to ask them for. */
export type Authority = {
  /** The resource indicator, spelled as the server publishes it. */
  resource: string;
  server: AuthorizationServer;
  /** The scopes that the MCP server publishes. */
  scopes: string[];
  /** Whose metadata there is. With none, the endpoints are the defaults of 2025-03-26. */
  metadata: "resource" | "server" | "none";
};

/** How a client proves who it is to the token endpoint. */
export type AuthMethod = "client_secret_basic" | "client_secret_post" | "private_key_jwt" | "none";

/** Who we are to one authorization server. */
export type OAuthClient = {
  id: string;
  secret?: string;
  /** Known once a registration has named it, or a request has succeeded with it. */
  method?: AuthMethod;
  /** Set when we registered it ourselves, rather than the user naming it. */
  dynamic?: true;
};

/** What a token endpoint handed out. */
export type Tokens = {
  access: string;
  refresh?: string;
  /** Shortly before the access token expires, in milliseconds since 1970. */
  renewAt?: number;
  /** Set in memory when they came from the store, and so may have been used up by another run. */
  inherited?: true;
};

/** Everything that a token request needs. */
export type Grant = {
  resource: string;
  server: AuthorizationServer;
  client: OAuthClient;
  /** The scopes that were asked for. */
  scopes: string[];
};

/** A person's sign-in to one server. It outlives its tokens, so that the next one starts from it. */
export type Login = Grant & { callbackPort?: number; tokens?: Tokens };

/** What a `WWW-Authenticate: Bearer` challenge says. */
export type Challenge = { metadataUrl?: string; scopes: string[]; error?: string };

/** One way of getting tokens: a stored sign-in, or client credentials. */
export interface TokenSource {
  readonly grant: Grant;
  /** Tokens to replace stale ones. Throws a Failure that says why there are none. */
  renew(stale?: Tokens): Promise<Tokens>;
  /** Tokens for these scopes. Absent when that takes a person. */
  widen?(scopes: string[]): Promise<Tokens>;
}
