/** Servers that keep the plain form of a rule and miss another, or that declare what they lack. */
import { ERAS } from "../../../examples/demo_server/protocol.ts";
import { asArray, asObject, type JsonObject } from "../../../src/common/json.ts";
import { edited } from "./edits.ts";
import { declares, lacking, opening } from "./notices.ts";
import {
  fails,
  type Fault,
  LEGACY,
  MODERN,
  ONCE,
  type Scenario,
  scenario,
  warns,
} from "./scenario.ts";
import type { Around, Call } from "./server.ts";
import {
  before,
  edit,
  laterPage,
  paginate,
  raw,
  refusal,
  refuse,
  succeed,
  success,
  type When,
} from "./twists.ts";

const FROM_THE_START = { fromTheStart: true };
const META = "io.modelcontextprotocol/";
const APP_TYPE = "text/html;profile=mcp-app";
const cancellation: When = ({ message }) => message.method === "notifications/cancelled";
const completion = success("completion/complete");
const hundred = Array.from({ length: 100 }, (_, at) => `attic-${at + 7}`);

/** Takes a header that is missing from the body. */
function assuming(name: string, source: (call: Call) => unknown): Around {
  return before((call) => {
    const value = source(call);
    if (!call.headers.has(name) && typeof value === "string") call.headers.set(name, value);
  });
}

/** Reads a header in its own way. */
function reading(name: string, read: (value: string) => string): Around {
  return before(({ headers }) => {
    if (headers.has(name)) headers.set(name, read(headers.get(name)!));
  });
}

const assumingVersion = assuming(
  "MCP-Protocol-Version",
  ({ params }) => asObject(params._meta)[`${META}protocolVersion`],
);

function assumingMeta(key: string, value: JsonObject | string): Around {
  return before((call) => {
    const _meta = call.params._meta && { [META + key]: value, ...asObject(call.params._meta) };
    if (_meta) call.rewritten = { ...call.message, params: { ...call.params, _meta } };
  });
}

const withoutClientInfo: When = ({ params }, { status }) =>
  status === 200 && !asObject(params._meta)[`${META}clientInfo`];

/** Lists the tools in another way once one has been called. */
function afterACall(
  how: (tools: ReturnType<typeof asArray>) => ReturnType<typeof asArray>,
): Around {
  let called = false;
  return async (call, next) => {
    const { method } = call.message;
    called = method === "tools/call" || (called && method !== "server/discover");
    const reply = await next();
    if (!called || !success("tools/list")(call, reply)) return reply;
    const tools = how(asArray(asObject(asObject(reply.body).result).tools));
    return { ...reply, body: edited(asObject(reply.body), { "result.tools": tools }) };
  };
}

/** A tool names this as its UI, which is not listed. Without contents it cannot be read either. */
function app(uri: string, contents?: JsonObject): [Partial<Fault>, Around] {
  const read: When = ({ message, params }) =>
    !!contents && message.method === "resources/read" && params.uri === uri;
  return [
    { publish: { "tools.wipe._meta": { ui: { resourceUri: uri } } } },
    succeed(read, {
      contents: [{ uri, mimeType: APP_TYPE, text: "<!DOCTYPE html><html></html>", ...contents }],
    }),
  ];
}

const MODERN_ERA: Fault[] = [
  fails(
    "call.accepted",
    "Mcp-Param is demanded for an absent value",
    {
      publish: {
        "tools.get_media.inputSchema.properties.size": { type: "integer", "x-mcp-header": "Size" },
      },
      also: ["call.optional"],
    },
    refuse(
      (call, reply) =>
        success("tools/call", "get_media")(call, reply) && !call.headers.has("Mcp-Param-Size"),
      -32020,
      400,
      "Mcp-Param-Size is missing",
    ),
  ),
  fails(
    "result.cache",
    "a later page is private",
    edit(laterPage, { "result.cacheScope": "private" }),
    paginate(),
    ONCE,
  ),
  fails(
    "call.unknown",
    "an unknown resource is -32603",
    refuse(refusal("Resource not found"), -32603),
    ONCE,
  ),
  fails(
    "result.input-required",
    "input_required asks for a ping",
    succeed(success("prompts/get"), {
      resultType: "input_required",
      inputRequests: { a: { method: "ping" } },
    }),
    ONCE,
  ),
  fails(
    "result.type",
    "a listing asks for input",
    edit(success("prompts/list"), {
      "result.resultType": "input_required",
      "result.requestState": "a",
    }),
    ONCE,
  ),
  fails("version.header", "the version header may be missing", assumingVersion, ONCE),
  fails(
    "version.header",
    "a version header unlike _meta is -32600",
    refuse(refusal("The MCP-Protocol-Version"), -32600, 400),
    ONCE,
  ),
  fails(
    "header.method",
    "Mcp-Method may be missing",
    assuming("Mcp-Method", (it) => it.message.method),
    ONCE,
  ),
  fails(
    "header.name",
    "Mcp-Name may be missing",
    assuming("Mcp-Name", (it) => it.params.name),
    ONCE,
  ),
  fails(
    "header.param",
    "Mcp-Param may be missing",
    assuming("Mcp-Param-Text", (it) => asObject(it.params.arguments).text),
    ONCE,
  ),
  fails(
    "header.name",
    "Mcp-Name is not decoded",
    reading("Mcp-Name", (it) => it.replace("=?", "")),
    ONCE,
  ),
  fails(
    "header.param",
    "Mcp-Param may hold invalid characters",
    reading("Mcp-Param-Text", (it) => it.replace("?!", "?")),
    ONCE,
  ),
  fails(
    "header.method",
    "Mcp-Method matches in any case",
    reading("Mcp-Method", (it) => it.toLowerCase()),
    ONCE,
  ),
  fails(
    "meta.missing",
    "a request needs no protocolVersion",
    assumingMeta("protocolVersion", "2026-07-28"),
    ONCE,
  ),
  fails(
    "meta.missing",
    "a request needs no clientCapabilities",
    assumingMeta("clientCapabilities", {}),
    ONCE,
  ),
  fails(
    "meta.optional",
    "a request needs clientInfo",
    refuse(withoutClientInfo, -32602, 400, "Who are you?"),
    ONCE,
  ),
  fails(
    "lifecycle.notification",
    "a cancellation gets a response",
    succeed(cancellation, {}),
    ONCE,
  ),
  fails(
    "lifecycle.notification",
    "a cancellation is answered 200",
    raw(cancellation, 200, "text/plain", "OK"),
    ONCE,
  ),
  warns(
    "listing.stable",
    "the tools change their order after a call",
    afterACall((it) => it.toReversed()),
    ONCE,
  ),
  warns("listing.stable", "a tool is gone after a call", afterACall((it) => it.slice(0, -1)), ONCE),
];

/** Faults in the further forms of a rule, and in declared capabilities. */
export const RULE_FAULTS: Fault[] = [
  ...MODERN_ERA.map((fault) => ({ ...fault, ...MODERN })),
  fails(
    "version.negotiation",
    "it moves later clients to an older version",
    edit(
      (call, reply) =>
        success("initialize")(call, reply) && call.lastSession !== "" &&
        call.params.protocolVersion === "2025-11-25",
      { "result.protocolVersion": "2025-06-18" },
    ),
    LEGACY,
  ),
  fails("result.shape", "an icon has no src", {
    publish: { "prompts.welcome.icons": [{ sizes: ["48x48"] }] },
  }, ONCE),
  fails(
    "cancellation.harmless",
    "a cancellation is answered 500",
    raw(cancellation, 500, "text/plain", "Oops"),
    ONCE,
  ),
  warns(
    "completion.declared",
    "it completes without declaring it",
    edit(opening, { "result.capabilities.completions": undefined }),
    edit(completion, { "result.completion.values": ["Ada"] }),
    { publish: { templates: [] } },
    FROM_THE_START,
    ONCE,
  ),
  fails(
    "result.shape",
    "a completion has 101 values",
    edit(completion, { "result.completion.values": [...hundred, "x"] }),
    ONCE,
  ),
  fails(
    "subscription.subscribe",
    "subscribe is declared but not implemented",
    declares({ resources: { subscribe: true } }),
    FROM_THE_START,
    LEGACY,
    ONCE,
  ),
  fails(
    "subscription.subscribe",
    "unsubscribe is not implemented",
    declares({ resources: { subscribe: true } }),
    succeed(lacking("resources/subscribe"), {}),
    FROM_THE_START,
    LEGACY,
    ONCE,
  ),
  fails(
    "completion.input",
    "a completion needs no argument",
    succeed(refusal("argument needs"), { completion: { values: [] } }),
    ONCE,
  ),
  fails("apps.resource", "a UI resource cannot be read", ...app("ui://wipe"), ONCE),
  fails("apps.resource", "a UI resource is not at ui://", ...app("app://wipe", {}), ONCE),
  fails(
    "apps.resource",
    "a UI resource is plain text/html",
    ...app("ui://wipe", { mimeType: "text/html" }),
    ONCE,
  ),
  warns("apps.resource", "a UI resource holds JSON", ...app("ui://wipe", { text: "{}" }), ONCE),
];

/** The same rules, kept in another way. */
export const RULE_VARIATIONS: Scenario[] = [
  scenario(
    "it serves old clients without a version header, and refuses notifications",
    { versions: ERAS.get("both") },
    assumingVersion,
    raw(cancellation, 400, "text/plain", "No notifications"),
    MODERN,
  ),
  scenario(
    "it has 100 completions, and a UI resource in Base64",
    edit(completion, { "result.completion.values": hundred }),
    ...app("ui://wipe", { text: undefined, blob: btoa("<!-- A view. -->\n<html></html>") }),
  ),
];
