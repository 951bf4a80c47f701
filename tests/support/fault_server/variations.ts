/** Servers that differ from the correct one in ways that the specification allows. */
import { ERAS } from "../../../examples/demo_server/protocol.ts";
import { asObject, isObject, type Json } from "../../../src/common/json.ts";
import { TOOLS_ONLY } from "./argument_faults.ts";
import { toolError } from "./catalog.ts";
import { CONSTRAINED_TOOLS, CONTRACT, readOnlyTool } from "./contract.ts";
import { edited } from "./edits.ts";
import { takesResponses } from "./notices.ts";
import { LEGACY, MODERN, type Scenario, scenario } from "./scenario.ts";
import {
  anyAnswer,
  assumeSession,
  badArguments,
  before,
  change,
  edit,
  event,
  header,
  ignoreDelete,
  paginate,
  raw,
  refusal,
  refuse,
  stream,
  succeed,
  success,
} from "./twists.ts";

const FROM_THE_START = { fromTheStart: true };
const media = success("tools/call", "get_media");
const echo = success("tools/call", "get_echo");

const DEMANDING_SCHEMA = {
  $schema: "https://json-schema.org/draft/2020-12/schema",
  type: "object",
  properties: {
    name: { $ref: "#letters" },
    price: { type: "number", multipleOf: 0.01 },
    count: { type: "integer", format: "int32" },
    mail: { type: "string", format: "email" },
  },
  $defs: { letters: { $anchor: "letters", type: "string", pattern: "^\\p{L}+$" } },
};

const AWKWARD_NAMES = {
  "tools.get_media.inputSchema.properties": {
    'it\'s "{{baseUrl}}"': { type: "string", enum: ["{{baseUrl}}", "// no comment"] },
    "größe/~1": { type: "integer" },
  },
  "resources.+": { uri: "test://caf%C3%A9?q='", name: "*/ </script> {{baseUrl}} \u2028" },
  "prompts.+": { name: "résumé {{baseUrl}}" },
};

/** Comments, an empty first event, a notification, CRLF, and a message over several lines. */
function noisy(message: string): string {
  const id = crypto.randomUUID();
  const lines = JSON.stringify(JSON.parse(message), null, 1).replace(/^/gm, "data:");
  return [
    `: keep-alive\n\nid: ${id}-1\nretry: 500\ndata:\n\n`,
    event({ jsonrpc: "2.0", method: "notifications/example", params: { note: "line\u2028break" } }),
    `event: message\nid: ${id}-2\n${lines}\n\n: done\n\n`,
  ].join("").replaceAll("\n", "\r\n");
}

/** The same meaning, with keys, `required`, `enum` and the tools in the opposite order. */
function reversed(value: Json | undefined, key = ""): Json | undefined {
  if (Array.isArray(value)) {
    const items = value.map((item) => reversed(item)!);
    return ["required", "enum", "tools"].includes(key) ? items.reverse() : items;
  }
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).reverse().map(([key, member]) => [key, reversed(member, key)]),
  );
}

/** A server of one older revision, with nothing that came later. */
function revision(version: string, ...unknownKeys: string[]): Scenario {
  const tools = CONTRACT.tools.map((tool) =>
    Object.fromEntries(Object.entries(tool).filter(([key]) => !unknownKeys.includes(key)))
  );
  const ignoresHeader = before(({ headers }) => {
    if (version < "2025-06-18") headers.delete("MCP-Protocol-Version");
  });
  const twist = { versions: [version], publish: { tools } };
  return scenario(`it speaks only ${version}`, twist, ignoresHeader, LEGACY, FROM_THE_START);
}

/** The same server, whose replies after the first come in a batch behind a notification. */
function batching(server: Scenario): Scenario {
  const note = { jsonrpc: "2.0", method: "notifications/example" };
  const batch = stream(
    (call, reply) => call.message.method !== "initialize" && anyAnswer(call, reply),
    (it) => event([note, JSON.parse(it)]),
  );
  return { ...server, name: `${server.name}, in batches`, around: [batch, ...server.around!] };
}

const coerces = before((call) => {
  const entries = Object.entries(asObject(call.params.arguments)).map(([key, value]) => {
    const numeric = ["count", "ratio", "step"].includes(key) && typeof value === "string";
    return [key, numeric && /^-?[\d.]+$/.test(value) ? Number(value) : value];
  });
  if (entries.length === 0) return;
  call.rewritten = edited(call.message, { "params.arguments": Object.fromEntries(entries) });
});

const withoutSessionIds = change(success("initialize"), () => ({
  headers: new Headers({ "Content-Type": "application/json" }),
}));

/** A suite must find no failure and no warning in any of these. */
export const VARIATIONS: Scenario[] = [
  scenario("it is the correct server"),
  scenario("it enforces every constraint", {
    publish: { tools: Object.values(CONSTRAINED_TOOLS) },
    flags: TOOLS_ONLY,
  }),
  scenario("it takes numbers written as text", {
    publish: { tools: [CONSTRAINED_TOOLS.get_bounded] },
    flags: TOOLS_ONLY,
  }, coerces),
  scenario("it answers in event streams", stream(anyAnswer, event), FROM_THE_START),
  scenario("its event streams are noisy", stream(anyAnswer, noisy), FROM_THE_START),
  scenario(
    "its content type has a charset",
    header(anyAnswer, "Content-Type", "Application/JSON; charset=utf-8"),
  ),
  scenario("it rejects bad arguments with -32602", refuse(badArguments, -32602)),
  scenario("it rejects bad arguments with -32602 and 400", refuse(badArguments, -32602, 400)),
  scenario(
    "it rejects bad arguments without saying why",
    succeed(badArguments, toolError("Invalid input")),
  ),
  scenario(
    "it reports an unknown tool as a tool error",
    succeed(refusal("Unknown tool"), toolError("Unknown tool")),
  ),
  scenario(
    "it leaves the id out when it cannot read one",
    edit(refusal("Parse error"), { id: undefined }),
  ),
  scenario(
    "it refuses a foreign Origin with no body",
    raw(refusal("This Origin"), 403, "text/plain", null),
  ),
  scenario(
    "its results have more members",
    edit(media, {
      "result.x-cost": 1,
      "result.isError": false,
      "result.content.text._meta": { "com.example/trace": 1 },
    }),
  ),
  scenario("a tool returns no content blocks", edit(media, { "result.content": [] })),
  scenario(
    "it reorders keys, required, enum and tools",
    change(anyAnswer, ({ body }) => ({ body: asObject(reversed(asObject(body))) })),
  ),
  scenario("it has gained a tool, a resource and a prompt", {
    drift: {
      "tools.+": readOnlyTool("get_more", {}),
      "resources.+": { uri: "test://more", name: "more" },
      "prompts.+": { name: "more" },
    },
  }),
  scenario("it has reworded a tool and an attribute", {
    drift: {
      "tools.get_echo.description": "Reworded.",
      "tools.get_echo.inputSchema.properties.text.description": "Any text.",
    },
  }),
  scenario("it has gained an optional attribute, at --drift breaking", {
    drift: { "tools.get_echo.inputSchema.properties.pitch": { type: "integer" } },
    flags: ["--drift", "breaking"],
  }),
  scenario("it has begun to paginate", paginate()),
  scenario(
    "one of its cursors is the empty string",
    paginate((page) => "x".repeat(page - 1)),
    FROM_THE_START,
  ),
  scenario("it speaks both eras", { versions: ERAS.get("both") }, MODERN),
  scenario(
    "a tool needs a capability of the client",
    edit(refusal("Needs elicitation"), {
      "error.data": { requiredCapabilities: { elicitation: {} } },
    }),
    refuse(echo, -32021, 400, "Needs elicitation"),
    MODERN,
  ),
  scenario(
    "a tool says in words that it needs a capability of the client",
    refuse(echo, -32603, 200, "Client does not support form elicitation."),
    LEGACY,
  ),
  scenario(
    "structuredContent is an array",
    edit(media, { "result.structuredContent": ["One", "each"] }),
    MODERN,
  ),
  scenario("it has no sessions", withoutSessionIds, assumeSession, ignoreDelete(405), LEGACY),
  scenario(
    "a new session ends the one before",
    (call, next) =>
      [null, call.lastSession].includes(call.headers.get("Mcp-Session-Id"))
        ? next()
        : { status: 404, headers: new Headers(), body: null },
    LEGACY,
  ),
  scenario(
    "it misses the Mcp-Name of a read before it misses the URI",
    refuse(
      ({ message, headers }) => message.method === "resources/read" && !headers.has("Mcp-Name"),
      -32020,
      400,
      "Mcp-Name is required",
    ),
    MODERN,
  ),
  scenario("it answers DELETE with 405", ignoreDelete(405), LEGACY),
  revision("2025-06-18"),
  revision("2025-03-26", "outputSchema"),
  revision("2024-11-05", "outputSchema", "annotations"),
  batching(revision("2025-03-26", "outputSchema")),
  scenario(
    "its streams begin with a BOM and end lines with CR",
    stream(anyAnswer, (it) => `\ufeffdata:${it}\r\r`),
    FROM_THE_START,
  ),
  scenario(
    "it pings before it answers",
    stream(
      media,
      (it) => event({ jsonrpc: "2.0", id: crypto.randomUUID(), method: "ping" }) + event(it),
    ),
    takesResponses,
    LEGACY,
  ),
  scenario(
    "its output schema needs 2020-12 and has formats",
    { publish: { "tools.get_media.outputSchema": DEMANDING_SCHEMA } },
    edit(media, {
      "result.structuredContent": { name: "Zoë", price: 0.07, count: 3, mail: "z@example.com" },
      "result.content.text.text": "Zoë pays 0.07 for 3.",
    }),
  ),
  scenario("its names are awkward", { publish: AWKWARD_NAMES, flags: ["--host", "none"] }),
  scenario("it mirrors an integer and a boolean", {
    publish: {
      "tools.get_media.inputSchema.properties": {
        size: { type: "integer", minimum: -5, "x-mcp-header": "Size" },
        cached: { type: "boolean", "x-mcp-header": "Cached" },
      },
    },
  }, MODERN),
  scenario("it lists no resources and no prompts", {
    publish: { resources: [], templates: [], prompts: [] },
  }),
  scenario(
    "a resource is empty, or has several parts",
    edit(success("resources/read"), { "result.contents.+": { uri: "test://logo#part", text: "" } }),
  ),
];
