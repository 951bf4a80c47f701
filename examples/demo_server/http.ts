import { asObject, getOwn, type Json } from "../../src/common/json.ts";
import { type Catalog, Refusal, toolNamed } from "./features.ts";
import {
  checkMeta,
  declaredVersion,
  errorResponse,
  isModern,
  isModernVersion,
  type Message,
  parseMessage,
  serveLegacy,
  serveModern,
} from "./protocol.ts";

type Handler = (request: Request) => Response | Promise<Response>;

const LOCAL_ORIGIN = /^https?:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/;
const NAMED_BY: Record<string, string> = {
  "tools/call": "name",
  "prompts/get": "name",
  "resources/read": "uri",
};

/** Serves a handler on loopback until it is disposed. Port 0 picks a free one. */
export function listen(handler: Handler, port = 0): { url: string } & AsyncDisposable {
  const server = Deno.serve({ hostname: "127.0.0.1", port, onListen() {} }, handler);
  return {
    url: `http://127.0.0.1:${server.addr.port}/mcp`,
    [Symbol.asyncDispose]: () => server.shutdown(),
  };
}

/** Streamable HTTP at `/mcp`: stateless in the modern era, with sessions in the legacy one. */
export function httpHandler(catalog: Catalog, versions: string[]): Handler {
  const sessions = new Set<string>();

  function sessionOf(headers: Headers): string {
    const version = headers.get("MCP-Protocol-Version");
    if (version !== null && !versions.includes(version)) {
      throw new Refusal(-32600, `Unsupported protocol version ${version}`, 400);
    }
    const id = headers.get("Mcp-Session-Id");
    if (!id) throw new Refusal(-32600, "The Mcp-Session-Id header is missing", 400);
    if (!sessions.has(id)) throw new Refusal(-32600, "No such session", 404);
    return id;
  }

  function post(message: Message, headers: Headers): Response {
    const askedAsModern = declaredVersion(message) !== undefined ||
      isModernVersion(headers.get("MCP-Protocol-Version"));
    const modern = isModern(versions, askedAsModern);
    const opens = !modern && message.method === "initialize";
    if (!modern && !opens) sessionOf(headers);
    if (message.id === undefined) return new Response(null, { status: 202 });
    if (modern) {
      checkMeta(message);
      checkMirroredHeaders(catalog, message, headers);
    }
    const result = (modern ? serveModern : serveLegacy)(catalog, versions, message);
    const response = Response.json({ jsonrpc: "2.0", id: message.id, result });
    if (opens) {
      const id = crypto.randomUUID();
      sessions.add(id);
      response.headers.set("Mcp-Session-Id", id);
    }
    return response;
  }

  return async (request) => {
    const { method, headers } = request;
    if (new URL(request.url).pathname !== "/mcp") return new Response(null, { status: 404 });
    let message: Message | undefined;
    try {
      if (!LOCAL_ORIGIN.test(headers.get("Origin") ?? "http://localhost")) {
        throw new Refusal(-32600, "This Origin is not allowed", 403);
      }
      if (method === "POST") return post(message = parseMessage(await request.text()), headers);
      if (method !== "DELETE" || isModern(versions, false)) {
        return new Response(null, { status: 405, headers: { Allow: "POST" } });
      }
      sessions.delete(sessionOf(headers));
      return new Response(null, { status: 204 });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return Response.json(errorResponse(error, message?.id), { status: error.status });
    }
  };
}

/** The modern era repeats parts of the body in headers, and the two must agree. */
function checkMirroredHeaders(catalog: Catalog, message: Message, headers: Headers): void {
  const { method, params } = message;
  const compare = (header: string, value: Json | undefined): void => {
    const inBody = value === undefined || typeof value === "object" ? null : String(value);
    if (decode(headers.get(header)) === inBody) return;
    throw new Refusal(-32020, `The ${header} header does not match the body`, 400);
  };
  compare("MCP-Protocol-Version", declaredVersion(message));
  compare("Mcp-Method", method);
  const namedBy = getOwn(NAMED_BY, method);
  if (namedBy) compare("Mcp-Name", params[namedBy]);
  if (method !== "tools/call") return;
  const tool = toolNamed(catalog, params.name);
  for (const [key, schema] of Object.entries(asObject(tool?.definition.inputSchema.properties))) {
    const name = asObject(schema)["x-mcp-header"];
    if (name) compare(`Mcp-Param-${name}`, getOwn(asObject(params.arguments), key));
  }
}

function decode(header: string | null): string | null {
  const base64 = header?.match(/^=\?base64\?(.*)\?=$/)?.[1];
  if (base64 === undefined) return header;
  try {
    return new TextDecoder().decode(Uint8Array.fromBase64(base64));
  } catch {
    throw new Refusal(-32020, "A header holds broken Base64", 400);
  }
}
