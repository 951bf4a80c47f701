import { asArray, asObject, asString, type JsonObject } from "../common/json.ts";
import { VERSION } from "../common/version.ts";
import { type EraRules, LEGACY_RULES, MODERN_RULES } from "./era_rules.ts";
import type { RequestId } from "./jsonrpc.ts";
import { encodeHeaderValue, type Mirror, mirroredHeaders } from "./mirrored_headers.ts";
import { MODERN_VERSION, since } from "./versions.ts";

/** What a server says about itself in answer to the opening request. */
export interface Greeting {
  /** The one version that `initialize` settled on, or all that `server/discover` offers. */
  versions: string[];
  serverInfo: JsonObject;
  capabilities: JsonObject;
  instructions?: string;
}

/** What the HTTP headers of a request depend on, besides the message. */
export interface HeaderContext {
  sessionId?: string;
  mirrors?: Mirror[];
}

/** One protocol revision: how its era builds messages, and the rules that it has. */
export interface Era extends EraRules {
  /** For negotiation, which deals with both eras at once. */
  name: "modern" | "legacy";
  version: string;
  /** The method of the first request. */
  openingMethod: string;
  /** The notification that completes the opening. */
  openedNotification?: JsonObject;
  /** The first request: `server/discover` or `initialize`. */
  opening(id: RequestId): JsonObject;
  readGreeting(result: JsonObject): Greeting;
  /** A request, with whatever the era adds to every one. */
  request(id: RequestId, method: string, params?: JsonObject): JsonObject;
  /** The protocol's HTTP headers for a message. */
  headers(message: JsonObject, context?: HeaderContext): Record<string, string>;
}

/** The reserved keys of `_meta`. */
export const META = {
  protocolVersion: "io.modelcontextprotocol/protocolVersion",
  clientInfo: "io.modelcontextprotocol/clientInfo",
  clientCapabilities: "io.modelcontextprotocol/clientCapabilities",
  serverInfo: "io.modelcontextprotocol/serverInfo",
} as const;

/** The names of the headers that carry the version and the session. */
export const HEADER = { version: "MCP-Protocol-Version", session: "Mcp-Session-Id" } as const;

/** The headers of every POST. Servers answer 406 unless both types are accepted. */
export const CONTENT_HEADERS: Readonly<Record<string, string>> = {
  "Content-Type": "application/json",
  Accept: "application/json, text/event-stream",
};

const CLIENT_INFO = { name: "mcp2postman", version: VERSION };

/** The era that a revision belongs to, for a client that declares these capabilities. */
export function eraOf(version: string, capabilities?: JsonObject): Era {
  return (since(version, MODERN_VERSION) ? modernEra : legacyEra)(version, capabilities);
}

/** The stateless protocol: no handshake, and the version in every request. */
export function modernEra(version: string, capabilities: JsonObject = {}): Era {
  const meta = {
    [META.protocolVersion]: version,
    [META.clientInfo]: CLIENT_INFO,
    [META.clientCapabilities]: capabilities,
  };
  const request: Era["request"] = (id, method, params) => ({
    jsonrpc: "2.0",
    id,
    method,
    params: { ...params, _meta: params?._meta ? { ...meta, ...asObject(params._meta) } : meta },
  });
  return {
    ...MODERN_RULES,
    name: "modern",
    version,
    openingMethod: "server/discover",
    opening: (id) => request(id, "server/discover"),
    readGreeting: (result) => ({
      versions: asArray(result.supportedVersions).filter((entry) => typeof entry === "string"),
      serverInfo: asObject(asObject(result._meta)[META.serverInfo]),
      capabilities: asObject(result.capabilities),
      instructions: asString(result.instructions),
    }),
    request,
    headers: (message, context) => ({
      [HEADER.version]: encodeHeaderValue(
        asString(asObject(asObject(message.params)._meta)[META.protocolVersion]) ?? version,
      ),
      ...mirroredHeaders(message, context?.mirrors ?? []),
    }),
  };
}

/** The protocol that opens a session with `initialize`. */
export function legacyEra(version: string, capabilities: JsonObject = {}): Era {
  const request: Era["request"] = (id, method, params) => ({ jsonrpc: "2.0", id, method, params });
  return {
    ...LEGACY_RULES,
    name: "legacy",
    version,
    openingMethod: "initialize",
    openedNotification: { jsonrpc: "2.0", method: "notifications/initialized" },
    opening: (id) =>
      request(id, "initialize", {
        protocolVersion: version,
        capabilities,
        clientInfo: CLIENT_INFO,
      }),
    readGreeting: (result) => ({
      versions: typeof result.protocolVersion === "string" ? [result.protocolVersion] : [],
      serverInfo: asObject(result.serverInfo),
      capabilities: asObject(result.capabilities),
      instructions: asString(result.instructions),
    }),
    request,
    headers: (message, context) => {
      const headers: Record<string, string> = {};
      if (message.method === "initialize") return headers;
      headers[HEADER.version] = version;
      if (context?.sessionId) headers[HEADER.session] = context.sessionId;
      return headers;
    },
  };
}
