/** Servers that break a rule of JSON-RPC, of the transport or of an era's lifecycle. */
import { asObject } from "../../../src/common/json.ts";
import { fails, type Fault, LEGACY, MODERN, ONCE, warns } from "./scenario.ts";
import type { Around } from "./server.ts";
import {
  assumeSession,
  before,
  change,
  edit,
  ignoreDelete,
  raw,
  refusal,
  refuse,
  status,
  succeed,
  success,
  type When,
} from "./twists.ts";
import { edited } from "./edits.ts";

const noMethod = refusal("Method not found");
const notJson = refusal("Parse error");
const notRequest = refusal("Invalid request");
const noMeta = refusal("_meta needs");
const noVersion = refusal("Unsupported protocol version");
const initialize = success("initialize");
const discover = success("server/discover");
const notification: When = (_, reply) => reply.status === 202;
const mismatch = (header: string) => refusal(`The ${header} header does not match`);

/** Serves the body whatever the header says. */
function ignoring(header: string, source: (message: Record<string, unknown>) => unknown): Around {
  return before(({ headers, message, params }) => {
    const value = source({ ...message, ...params, ...asObject(params.arguments) });
    if (typeof value !== "string") return;
    headers.set(header, `=?base64?${new TextEncoder().encode(value).toBase64()}?=`);
  });
}

const spacedSessionIds: Around = async (call, next) => {
  const sent = call.headers.get("Mcp-Session-Id");
  if (sent) call.headers.set("Mcp-Session-Id", sent.replaceAll(" ", "-"));
  const reply = await next();
  const given = reply.headers.get("Mcp-Session-Id");
  if (given) reply.headers.set("Mcp-Session-Id", given.replaceAll("-", " "));
  return reply;
};

const BOTH_ERAS: Fault[] = [
  fails("rpc.unknown-method", "an unknown method succeeds", succeed(noMethod, {}), ONCE),
  fails(
    "rpc.unknown-method",
    "an unknown method is -32603",
    edit(noMethod, { "error.code": -32603 }),
    ONCE,
  ),
  fails("rpc.malformed-json", "malformed JSON succeeds", succeed(notJson, {}), ONCE),
  fails(
    "rpc.malformed-json",
    "malformed JSON is answered 202",
    raw(notJson, 202, "text/plain", null),
    ONCE,
  ),
  fails(
    "http.status",
    "malformed JSON is answered 500",
    raw(notJson, 500, "text/html", "<h1>Oops</h1>"),
    ONCE,
  ),
  fails("rpc.invalid-request", "an invalid request succeeds", succeed(notRequest, {}), ONCE),
  warns(
    "http.origin",
    "a foreign Origin is accepted",
    before((it) => it.headers.delete("Origin")),
    ONCE,
  ),
  fails(
    "version.header",
    "the version header is never compared with _meta",
    before(({ headers, params }) => {
      const version = asObject(params._meta)["io.modelcontextprotocol/protocolVersion"];
      if (version) headers.set("MCP-Protocol-Version", String(version));
    }),
    MODERN,
    ONCE,
  ),
  fails(
    "result.shape",
    "completions are not in a list",
    edit(success("completion/complete"), { "result.completion.values": "a" }),
    { only: /^completion/ },
  ),
  warns(
    "completion.answer",
    "completions are declared but not implemented",
    refuse(success("completion/complete"), -32601, 200, "No"),
    ONCE,
  ),
];

const LEGACY_ERA: Fault[] = [
  fails(
    "result.shape",
    "initialize has no serverInfo",
    edit(initialize, { "result.serverInfo": undefined }),
  ),
  fails(
    "lifecycle.notification",
    "a notification is answered 204",
    status(notification, 204),
    ONCE,
  ),
  fails(
    "lifecycle.notification",
    "a notification gets a response",
    succeed(notification, {}),
    ONCE,
  ),
  fails(
    "lifecycle.ping",
    "ping is not implemented",
    refuse(success("ping"), -32601, 200, "No ping"),
    ONCE,
  ),
  fails(
    "version.unknown",
    "any version is echoed",
    change(initialize, ({ body }, { params }) => ({
      body: edited(asObject(body), { "result.protocolVersion": params.protocolVersion }),
    })),
    ONCE,
  ),
  fails(
    "version.negotiation",
    "an older version gets a version that does not exist",
    edit(
      (call, reply) => initialize(call, reply) && call.params.protocolVersion === "2025-06-18",
      { "result.protocolVersion": "1.0" },
    ),
    ONCE,
  ),
  fails(
    "version.header",
    "the version header is ignored",
    before((it) => it.headers.delete("MCP-Protocol-Version")),
    ONCE,
  ),
  fails("session.id", "the session id has spaces", spacedSessionIds),
  warns("session.missing", "a request needs no session", assumeSession, ONCE),
  fails("session.ended", "a session outlives its DELETE", ignoreDelete(200), ONCE),
  warns(
    "session.ended",
    "an ended session is answered 400",
    status(refusal("No such session"), 400),
    ONCE,
  ),
  warns("session.delete", "DELETE is always answered 404", ignoreDelete(404), ONCE),
  warns("session.delete", "DELETE is answered 400", ignoreDelete(400), ONCE),
  fails("http.status", "DELETE is answered 500", ignoreDelete(500), ONCE),
];

const MODERN_ERA: Fault[] = [
  fails(
    "lifecycle.open",
    "server/discover is not implemented",
    refuse(discover, -32601, 404, "No such method"),
    ONCE,
  ),
  fails(
    "result.shape",
    "server/discover has no supportedVersions",
    edit(discover, { "result.supportedVersions": undefined }),
  ),
  fails(
    "result.cache",
    "server/discover has no ttlMs",
    edit(discover, { "result.ttlMs": undefined }),
  ),
  fails("rpc.unknown-method", "an unknown method is not answered 404", status(noMethod, 200), ONCE),
  fails("meta.missing", "a request needs no _meta", succeed(noMeta, { tools: [] })),
  fails("meta.missing", "missing _meta is answered 200", status(noMeta, 200)),
  fails("meta.missing", "missing _meta is -32600", edit(noMeta, { "error.code": -32600 })),
  fails(
    "version.unknown",
    "an unknown version is served",
    succeed(
      (call, reply) => noVersion(call, reply) && call.message.method !== "initialize",
      { supportedVersions: ["2026-07-28"], capabilities: {} },
    ),
    ONCE,
  ),
  fails(
    "version.unknown",
    "an unknown version is -32600",
    edit(noVersion, { "error.code": -32600 }),
    ONCE,
  ),
  fails(
    "version.unknown",
    "a refused version lists no others",
    edit(noVersion, { "error.data": undefined }),
    ONCE,
  ),
  fails("header.method", "Mcp-Method is ignored", ignoring("Mcp-Method", (it) => it.method), ONCE),
  fails(
    "header.name",
    "Mcp-Name is ignored",
    ignoring("Mcp-Name", (it) => it.name ?? it.uri),
    ONCE,
  ),
  fails("header.param", "Mcp-Param is ignored", ignoring("Mcp-Param-Text", (it) => it.text), ONCE),
  fails(
    "header.method",
    "a wrong Mcp-Method is answered 200",
    status(mismatch("Mcp-Method"), 200),
    ONCE,
  ),
  fails(
    "header.name",
    "a wrong Mcp-Name is -32602",
    refuse(mismatch("Mcp-Name"), -32602, 400),
    ONCE,
  ),
];

/** Faults of the protocol itself. */
export const PROTOCOL_FAULTS: Fault[] = [
  ...BOTH_ERAS,
  ...LEGACY_ERA.map((fault) => ({ ...fault, ...LEGACY })),
  ...MODERN_ERA.map((fault) => ({ ...fault, ...MODERN })),
];
