/** Listings that are broken in themselves, or that no longer match the stored contract. */
import type { JsonObject } from "../../../src/common/json.ts";
import { CONSTRAINED_TOOLS, CONTRACT, readOnlyTool } from "./contract.ts";
import type { Edits } from "./edits.ts";
import { fails, type Fault, LEGACY, MODERN, ONCE, warns } from "./scenario.ts";
import { edit, laterPage, paginate, refuse, success, type When } from "./twists.ts";

const toolList = success("tools/list");
const greeting: When = (call, reply) =>
  success("initialize")(call, reply) || success("server/discover")(call, reply);
const noTemplates = refuse(success("resources/templates/list"), -32601, 200, "No");
const BARE_ARRAY = { "inputSchema.properties.tags": { type: "array" } };
const ECHO = "tools.get_echo";
const MODE = `${ECHO}.inputSchema.properties.mode`;

function oddTool(properties: JsonObject, more?: JsonObject): Partial<Fault> {
  return {
    publish: { "tools.+": readOnlyTool("get_odd", properties, more) },
    uncalled: "get_odd",
    ...ONCE,
  };
}

function wipeWith(edits: Edits): Partial<Fault> {
  const entries = Object.entries(edits).map(([path, value]) => [`tools.wipe.${path}`, value]);
  return { publish: Object.fromEntries(entries), ...ONCE };
}

function badHeader(name: string, properties: JsonObject): Fault {
  return fails("listing.header-annotation", `x-mcp-header ${name}`, oddTool(properties), MODERN);
}

function drifts(listing: "tools" | "prompts" | "resources", name: string, drift: Edits): Fault {
  return fails(`drift.${listing}`, name, { drift, only: new RegExp(`^${listing}/list$`) });
}

/** Faults of a listing, whatever the contract. */
export const LISTING_FAULTS: Fault[] = [
  fails(
    "listing.unique",
    "two tools share a name",
    { publish: { "tools.+": CONTRACT.tools[0] } },
    ONCE,
  ),
  fails(
    "listing.unique",
    "two pages share a tool",
    { drift: { "tools.+": CONTRACT.tools[0] } },
    paginate(),
    ONCE,
  ),
  fails("listing.unique", "two prompts share a name", {
    publish: { "prompts.+": CONTRACT.prompts[0] },
  }, ONCE),
  fails(
    "listing.cursor",
    "the cursor never advances",
    edit(toolList, { "result.nextCursor": "again" }),
    paginate(),
    { publish: { tools: [CONTRACT.tools[1]!] } },
    ONCE,
  ),
  fails(
    "listing.cursor",
    "the last page leads back to the second",
    edit((call, reply) => toolList(call, reply) && call.params.cursor === "page 2", {
      "result.nextCursor": "page 1",
    }),
    paginate(),
    ONCE,
  ),
  fails(
    "listing.complete",
    "a later page is refused",
    refuse(laterPage, -32603, 200, "Lost"),
    paginate(),
    ONCE,
  ),
  fails(
    "listing.complete",
    "an advertised listing is not implemented",
    refuse(success("prompts/list"), -32601, 200, "No"),
    LEGACY,
    ONCE,
  ),
  fails(
    "result.shape",
    "a resource has no name",
    { publish: { "resources.logo.name": undefined } },
    ONCE,
  ),
  fails(
    "result.shape",
    "a description is null",
    { publish: { [`${ECHO}.description`]: null } },
    ONCE,
  ),
  fails(
    "result.shape",
    "a later page has a malformed tool",
    { publish: { "tools.wipe.title": 7 } },
    paginate(),
    ONCE,
  ),
  fails(
    "listing.schema",
    "a $ref points nowhere",
    oddTool({ part: { $ref: "#/$defs/gone" } }, { required: ["part"] }),
  ),
  fails(
    "listing.schema",
    "a $ref of an output schema points nowhere",
    wipeWith({
      outputSchema: { type: "object", properties: { part: { $ref: "#/$defs/gone" } } },
    }),
  ),
  fails(
    "listing.schema",
    "exclusiveMinimum is a flag",
    wipeWith({
      "inputSchema.properties.age": { type: "number", minimum: 0, exclusiveMinimum: true },
    }),
  ),
  fails(
    "listing.schema",
    "a property is just true",
    wipeWith({ "inputSchema.properties.any": true }),
    LEGACY,
  ),
  warns("listing.host", "an array has no items", wipeWith(BARE_ARRAY)),
  fails("listing.host", "an array has no items, at --host vscode", wipeWith(BARE_ARRAY), {
    flags: ["--host", "vscode"],
  }),
  warns(
    "listing.host",
    "an output schema has a pattern that is not JavaScript",
    wipeWith({
      outputSchema: { type: "object", properties: { id: { type: "string", pattern: "(?P<n>a)" } } },
    }),
  ),
  warns("listing.host", "there is no listing of templates", noTemplates, LEGACY, ONCE, {
    fromTheStart: true,
  }),
  warns("listing.host", "an empty listing of templates is gone", noTemplates, LEGACY, ONCE, {
    publish: { templates: [] },
  }),
  warns("listing.schema", "an invalid schema was mended after the contract was stored", {
    ...wipeWith({ "inputSchema.description": 7 }),
    drift: { "tools.wipe.inputSchema.description": "Nothing." },
  }),
  warns("listing.tool-name", "a tool name has spaces", {
    publish: { "tools.get_media.name": "get some, media" },
  }, ONCE),
  fails("listing.callable", "no tool may be called", { flags: ["--include-tool", "wipe"] }, ONCE),
  fails(
    "listing.callable",
    "no selected tool has a usable schema",
    oddTool({ part: { $ref: "#/$defs/gone" } }, { required: ["part"] }),
    {
      flags: ["--include-tool", "get_odd"],
      also: ["listing.schema"],
    },
  ),
  fails("listing.callable", "nothing is offered", {
    publish: { tools: [], resources: [], templates: [], prompts: [] },
  }, ONCE),
  ...["tools", "resources", "prompts"].map((name) =>
    fails(
      "listing.declared",
      `${name} are listed but not declared`,
      edit(greeting, { [`result.capabilities.${name}`]: undefined }),
      { fromTheStart: true },
      ONCE,
    )
  ),
  fails(
    "http.status",
    "an undeclared listing is a server error",
    edit(greeting, { "result.capabilities.prompts": undefined }),
    refuse(success("prompts/list"), -32603, 500, "Oops"),
    { fromTheStart: true },
    ONCE,
  ),
  fails(
    "listing.complete",
    "the page of a tool that now writes is refused",
    refuse(laterPage, -32603, 200, "Lost"),
    paginate(),
    {
      drift: { [`${ECHO}.annotations.readOnlyHint`]: false },
      uncalled: "get_echo",
    },
    ONCE,
  ),
  badHeader("is on a number", { size: { type: "number", "x-mcp-header": "Size" } }),
  badHeader("is no header name", { zone: { type: "string", "x-mcp-header": "My Zone" } }),
  badHeader("is used twice", {
    zone: { type: "string", "x-mcp-header": "Zone" },
    area: { type: "string", "x-mcp-header": "zone" },
  }),
  badHeader("is inside an array", {
    zones: { type: "array", items: { type: "string", "x-mcp-header": "Zone" } },
  }),
  fails(
    "result.shape",
    "a tool has no inputSchema",
    edit(toolList, { "result.tools.wipe.inputSchema": undefined }),
    { fromTheStart: true },
    ONCE,
  ),
  fails("result.shape", "an inputSchema is not for an object", {
    publish: { "tools.wipe.inputSchema.type": "array" },
  }, ONCE),
  fails("result.shape", "nextCursor is a number", edit(toolList, { "result.nextCursor": 2 }), ONCE),
  fails(
    "result.shape",
    "a property is a type's name in place of a schema",
    {
      publish: { "tools.+": readOnlyTool("get_odd", { city: "string" }) },
    },
    LEGACY,
    ONCE,
  ),
  fails(
    "result.shape",
    "a template has a brace that is never closed",
    edit(success("resources/templates/list"), {
      "result.resourceTemplates.0.uriTemplate": "a://{id",
    }),
    { also: ["drift.resource_templates"] },
    ONCE,
  ),
];

/** Changes made after the contract was stored. */
export const DRIFT_FAULTS: Fault[] = [
  drifts("tools", "a tool is removed", { [ECHO]: undefined }),
  drifts("tools", "an optional attribute is added", {
    [`${ECHO}.inputSchema.properties.pitch`]: { type: "integer" },
  }),
  drifts("tools", "an output property is no longer promised", {
    [`${ECHO}.outputSchema.required.1`]: undefined,
  }),
  drifts("tools", "a tool is no longer destructive", {
    "tools.wipe.annotations.destructiveHint": false,
  }),
  {
    ...drifts("tools", "a tool is no longer read-only", {
      [`${ECHO}.annotations.readOnlyHint`]: false,
    }),
    uncalled: "get_echo",
  },
  {
    ...drifts("tools", "a schema changes on a later page", {
      "tools.wipe.inputSchema.required": ["force"],
    }),
    around: [paginate()],
  },
  {
    ...drifts("tools", "an enum loses a member", { [`${MODE}.enum.1`]: undefined }),
    only: undefined,
    also: ["call.accepted"],
  },
  {
    ...drifts("tools", "a type changes", {
      "tools.wipe.inputSchema.properties.force.type": "string",
    }),
    publish: { "tools.wipe.inputSchema.properties": { force: { type: "boolean" } } },
  },
  {
    ...drifts("tools", "an attribute becomes required, at --drift breaking", {
      "tools.wipe.inputSchema.required": ["force"],
    }),
    flags: ["--drift", "breaking"],
  },
  {
    ...drifts("tools", "a description changes, at --drift all", {
      [`${ECHO}.description`]: "Reworded.",
    }),
    flags: ["--drift", "all"],
  },
  {
    ...drifts("tools", "a tool is added, at --drift all", {
      "tools.+": readOnlyTool("get_more", {}),
    }),
    flags: ["--drift", "all"],
  },
  drifts("prompts", "a prompt is removed", { "prompts.welcome": undefined }),
  drifts("prompts", "a prompt gains an argument", {
    "prompts.welcome.arguments.+": { name: "tone" },
  }),
  {
    ...drifts("prompts", "a prompt gains a required argument", {
      "prompts.welcome.arguments.+": { name: "host", required: true },
    }),
    only: undefined,
    also: ["call.needs-values"],
  },
  drifts("resources", "a resource is removed", { "resources.logo": undefined }),
  fails("drift.resource_templates", "a template is removed", {
    drift: { "templates.room": undefined },
  }, ONCE),
  fails(
    "drift.capabilities",
    "a capability is removed",
    edit(
      (call, reply) =>
        success("initialize")(call, reply) || success("server/discover")(call, reply),
      {
        "result.capabilities.completions": undefined,
      },
    ),
    ONCE,
  ),
  {
    ...drifts("tools", "an output schema is removed", { [`${ECHO}.outputSchema`]: undefined }),
    also: ["result.structured"],
  },
  {
    ...drifts("tools", "an attribute named description is removed", {
      "tools.wipe.inputSchema.properties.description": undefined,
    }),
    publish: { "tools.wipe.inputSchema.properties": { description: { type: "string" } } },
  },
  {
    ...drifts("tools", "a definition behind a $ref changes", {
      "tools.get_nested.inputSchema.$defs.box.properties.width.maximum": 1e6,
    }),
    publish: { tools: [CONSTRAINED_TOOLS.get_nested] },
  },
  {
    ...drifts("prompts", "an argument is no longer required", {
      "prompts.welcome.arguments.guest.required": false,
    }),
    only: undefined,
    also: ["call.rejected"],
  },
];
