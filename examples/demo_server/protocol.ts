import { asObject, isObject, type Json, type JsonObject } from "../../src/common/json.ts";
import { CAPABILITIES, type Catalog, Refusal, serveFeature } from "./features.ts";

const MODERN = "2026-07-28";
const LEGACY = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"];

/** The revisions that each choice of `--era` speaks, newest first. */
export const ERAS: ReadonlyMap<string, string[]> = new Map([
  ["modern", [MODERN]],
  ["legacy", LEGACY],
  ["both", [MODERN, ...LEGACY]],
]);

const META = "io.modelcontextprotocol/";
const CACHEABLE = /\/(discover|list|read)$/;

/** A request, or a notification when it has no id. */
export interface Message {
  id?: string | number;
  method: string;
  params: JsonObject;
}

/** Reads one message from the wire, or throws the {@link Refusal} that answers it. */
export function parseMessage(text: string): Message {
  let value: Json;
  try {
    value = JSON.parse(text);
  } catch {
    throw new Refusal(-32700, "Parse error", 400);
  }
  const { jsonrpc, id, method, params = {} } = asObject(value);
  const validId = id === undefined || typeof id === "string" || typeof id === "number";
  if (jsonrpc !== "2.0" || !validId || typeof method !== "string" || !isObject(params)) {
    throw new Refusal(-32600, "Invalid request", 400);
  }
  return { id, method, params };
}

/** The response that carries a refusal. */
export function errorResponse({ code, message, data }: Refusal, id: Message["id"]): JsonObject {
  return { jsonrpc: "2.0", id: id ?? null, error: { code, message, data } };
}

/** The version in a message's `_meta`, which only the modern era has. */
export function declaredVersion({ params }: Message): Json | undefined {
  return asObject(params._meta)[`${META}protocolVersion`];
}

/** Whether the modern rules apply. A server of both eras goes by how the client asks. */
export function isModern(versions: string[], askedAsModern: boolean): boolean {
  return versions.includes(MODERN) && (askedAsModern || versions.length === 1);
}

/** Whether a version is one of the modern era. */
export function isModernVersion(version: string | null): boolean {
  return version === MODERN;
}

/** Refuses a modern request whose `_meta` is incomplete. */
export function checkMeta(message: Message): void {
  if (message.method === "initialize") throw unsupported(message.params.protocolVersion);
  const capabilities = asObject(message.params._meta)[`${META}clientCapabilities`];
  if (typeof declaredVersion(message) !== "string" || !isObject(capabilities)) {
    throw new Refusal(-32602, "_meta needs the protocol version and the client capabilities", 400);
  }
}

/** The result of a modern request that passed {@link checkMeta}. */
export function serveModern(catalog: Catalog, versions: string[], message: Message): JsonObject {
  if (declaredVersion(message) !== MODERN) throw unsupported(declaredVersion(message), versions);
  const result = message.method === "server/discover"
    ? {
      supportedVersions: versions,
      capabilities: CAPABILITIES,
      instructions: catalog.instructions,
    }
    : serveFeature(catalog, message.method, message.params, true);
  return {
    resultType: "complete",
    ...result,
    ...CACHEABLE.test(message.method) && { ttlMs: 60_000, cacheScope: "public" },
    _meta: { [`${META}serverInfo`]: catalog.info },
  };
}

/** The result of a legacy request. */
export function serveLegacy(catalog: Catalog, versions: string[], message: Message): JsonObject {
  const { method, params } = message;
  if (method === "ping") return {};
  if (method !== "initialize") return serveFeature(catalog, method, params, false);
  const spoken = versions.filter((version) => version !== MODERN);
  return {
    protocolVersion: spoken.find((version) => version === params.protocolVersion) ?? spoken[0],
    capabilities: CAPABILITIES,
    serverInfo: catalog.info,
    instructions: catalog.instructions,
  };
}

function unsupported(requested: Json | undefined, supported: string[] = [MODERN]): Refusal {
  return new Refusal(-32022, "Unsupported protocol version", 400, { supported, requested });
}
