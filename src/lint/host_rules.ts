import { asArray, asObject, asString, isObject, type Json } from "../common/json.ts";
import { offers, type Snapshot } from "../protocol/snapshot.ts";
import { declaredDialect } from "../schema/validate/dialects.ts";
import { malformedAs } from "../schema/validate/validity.ts";
import type { Effects } from "./finding.ts";
import {
  arraysWithoutItems,
  atRoot,
  booleanProperties,
  describesObject,
  hasLookaround,
  malformedForVsCode,
  overStrictLimits,
  propertiesWhere,
  where,
} from "./schema_tests.ts";
import { uncompilable } from "./sdk_compile.ts";
import type { Spot, Subject } from "./subject.ts";

/** Something that MCP allows and a host does not. */
export interface HostRule {
  id: string;
  hosts: Effects;
  /**
   * Absent for a rule that is current and breaks its hosts. "advice": it does less harm, or depends
   * on the user's setup. "lifted": only older releases have it, so it is shown only on request.
   */
  status?: "advice" | "lifted";
  reason: string;
  fix: string;
  source: string;
  /** The month of the newest source in which the rule held, or in which that source was read. */
  date: string;
  inTool?(subject: Subject): Spot[];
  inServer?(snapshot: Snapshot): Spot[];
}

const CLAUDE_CODE_MANUAL = "Claude Code's manual, MCP page";
const VSCODE_SOURCE = "microsoft/vscode, toolSchemaNormalizer.ts";
const SDK_RUN = "@modelcontextprotocol/sdk 1.32.3, which our tests run";
const STRICT_GUIDE = "OpenAI's Structured Outputs guide";
const GEMINI_PROTO = "googleapis, generativelanguage/v1beta/content.proto";

const at = (place: string, broken: unknown): Spot[] => broken ? [{ place }] : [];
const isCut = (text: Json | undefined): boolean => (asString(text)?.length ?? 0) > 4096;

/** Every rule of every host. docs/lint.md lists them. */
export const HOST_RULES: readonly HostRule[] = [
  {
    id: "array-items",
    hosts: { openai: "refuses", vscode: "refuses" },
    reason: 'the array has no "items"',
    fix: 'add "items"; {} allows anything',
    source: `${VSCODE_SOURCE}; ruvnet/ruflo#1294`,
    date: "2026-08",
    inTool: ({ input }) => arraysWithoutItems(input),
  },
  {
    id: "draft-07",
    hosts: { vscode: "refuses" },
    reason: "the input schema is not valid as draft-07",
    fix: "make it valid in draft-07 too",
    source: VSCODE_SOURCE,
    date: "2026-08",
    inTool: ({ input }) => malformedForVsCode(input),
  },
  {
    id: "draft-2020",
    hosts: { claude: "refuses", "claude-code": "loses" },
    reason: "the input schema is not valid as 2020-12",
    fix: "make it valid in 2020-12, whichever dialect it declares",
    source: `${CLAUDE_CODE_MANUAL}; hyperdxio/hyperdx#2925`,
    date: "2026-08",
    inTool: ({ input }) => malformedAs(input, "2020-12"),
  },
  {
    id: "root-combinator",
    hosts: { claude: "refuses", "claude-code": "limits", openai: "refuses", vscode: "limits" },
    reason: "the root of the input schema combines schemas",
    fix: "list all properties at the root, or move the choice into one property",
    source: `${CLAUDE_CODE_MANUAL}; makenotion/notion-mcp-server#340, #341; ${VSCODE_SOURCE}`,
    date: "2026-09",
    inTool: ({ input }) => atRoot(input, "oneOf", "anyOf", "allOf"),
  },
  {
    id: "root-keyword",
    hosts: { openai: "refuses" },
    reason: "the root of the input schema may not have this keyword",
    fix: "remove it, and check the arguments in the server",
    source: "langchain-ai/langchainjs#9804; makenotion/notion-mcp-server#340",
    date: "2026-08",
    inTool: ({ input }) => atRoot(input, "enum", "const", "not"),
  },
  {
    id: "root-type",
    hosts: { openai: "refuses", "typescript-sdk": "refuses" },
    reason: 'the root\'s type is not "object"',
    fix: 'write "type": "object", and wrap any other value in a property',
    source: `${SDK_RUN}; langchain-ai/langchainjs#9804`,
    date: "2027-01",
    inTool: ({ input, output }) => [
      ...where(input.slice(0, 1), "type", (type) => type !== "object"),
      ...where(output.slice(0, 1), "type", (type) => type !== "object")
        .map((spot): Spot => ({ ...spot, spares: "openai" })),
    ],
  },
  {
    id: "root-properties",
    hosts: { openai: "refuses" },
    reason: 'the input schema has no "properties"',
    fix: 'add "properties": {}',
    source: "openai/openai-agents-python#449; inboxapi/cli#106",
    date: "2026-05",
    inTool: ({ input }) =>
      where(input.slice(0, 1), "properties", (it, { type }) => type === "object" && !it),
  },
  {
    id: "property-name",
    hosts: { claude: "refuses", "claude-code": "loses" },
    reason: "a top-level property's name must be 1 to 64 letters, digits, '_', '.' or '-'",
    fix: "rename it",
    source: `${CLAUDE_CODE_MANUAL}; twilio-labs/mcp#56`,
    date: "2027-01",
    inTool: ({ input }) => propertiesWhere(input[0], (name) => !/^[\w.-]{1,64}$/.test(name)),
  },
  {
    id: "lookaround",
    hosts: { openai: "refuses" },
    reason: "the pattern looks ahead or behind",
    fix: "publish a pattern without (?=, (?!, (?<= and (?<!, and check the rest in the server",
    source: "SmartBear/smartbear-mcp#491; cline/cline#14019",
    date: "2026-09",
    inTool: ({ input }) => where(input, "pattern", hasLookaround),
  },
  {
    id: "empty-enum-member",
    hosts: { gemini: "refuses" },
    reason: "the enum has an empty string",
    fix: "remove it, and make the property optional",
    source: "sbroenne/mcp-server-excel#607",
    date: "2026-04",
    inTool: ({ input }) => where(input, "enum", (it) => Array.isArray(it) && it.includes("")),
  },
  {
    id: "boolean-property",
    hosts: { "typescript-sdk": "refuses" },
    reason: "a top-level property's schema is true or false",
    fix: "write {} for true, and leave out a property that is false",
    source: `${SDK_RUN}; anomalyco/opencode#49464`,
    date: "2027-01",
    inTool: ({ input, output }) => [...booleanProperties(input), ...booleanProperties(output)],
  },
  {
    id: "output-compile",
    hosts: { "typescript-sdk": "refuses" },
    reason: "Ajv cannot compile the output schema",
    fix: "make it compile as draft-07",
    source: SDK_RUN,
    date: "2027-01",
    inTool: ({ output }) => uncompilable(output),
  },
  {
    id: "output-tuple",
    hosts: { "typescript-sdk": "loses" },
    reason: 'the client reads an output schema as draft-07, and holds every item to "items"',
    fix: 'leave "items" out, and close the tuple with "maxItems"',
    source: SDK_RUN,
    date: "2027-01",
    inTool: ({ output }) =>
      where(output, "items", (items, { prefixItems }) => items === false && prefixItems),
  },
  {
    id: "name-characters",
    hosts: { claude: "refuses", openai: "refuses" },
    reason: "a tool's name may hold only letters, digits, '_' and '-'",
    fix: "rename it",
    source: "Claude's Define tools page; openai/openai-python, function_definition.py",
    date: "2026-08",
    inTool: ({ tool }) => at("name", !/^[\w-]+$/.test(tool.name)),
  },
  {
    id: "name-length",
    hosts: { claude: "refuses", openai: "refuses", gemini: "refuses" },
    reason: "the name is longer than 64 characters",
    fix: "shorten it",
    source: "openai/openai-python, function_definition.py; Firebase's FunctionDeclaration page",
    date: "2026-08",
    inTool: ({ tool }) => at("name", tool.name.length > 64),
  },
  {
    id: "prefixed-name",
    hosts: { "claude-code": "loses" },
    reason: "mcp__SERVER__NAME is longer than 128 characters",
    fix: "shorten the tool's name or the server's",
    source: CLAUDE_CODE_MANUAL,
    date: "2027-01",
    inTool: ({ tool, server }) => at("name", `mcp__${server}__${tool.name}`.length > 128),
  },
  {
    id: "templates-listing",
    hosts: { "typescript-sdk": "limits" },
    reason: "the server declares resources, but resources/templates/list is an unknown method",
    fix: "answer it with an empty list",
    source: `${SDK_RUN}; WordPress/mcp-adapter#232`,
    date: "2027-01",
    inServer: (it) =>
      at(
        "resource_templates",
        it.unsupported?.includes("resource_templates") && offers(it, "resources"),
      ),
  },
  {
    id: "combined-name",
    hosts: { cursor: "loses" },
    status: "advice",
    reason: "the names of the server and the tool have 60 characters or more together",
    fix: "shorten the tool's name, or give the server a shorter one in the config file",
    source: "ComposioHQ/composio#2788",
    date: "2026-03",
    inTool: ({ tool, server }) => at("name", (server.length || 1) + tool.name.length >= 60),
  },
  {
    id: "long-description",
    hosts: { "claude-code": "limits" },
    status: "advice",
    reason: "the text is cut at 4,096 characters",
    fix: "shorten it, and put what matters first",
    source: CLAUDE_CODE_MANUAL,
    date: "2027-01",
    inTool: ({ tool }) => at("description", isCut(tool.description)),
    inServer: ({ instructions }) => at("instructions", isCut(instructions)),
  },
  {
    id: "tool-count",
    hosts: { vscode: "limits" },
    status: "advice",
    reason: "a request takes at most 128 tools",
    fix: "merge tools, or let users choose a set of them",
    source: "microsoft/vscode-copilot-release#11653",
    date: "2025",
    inServer: ({ tools }) => at("tools", tools.length > 128),
  },
  {
    id: "tool-count-cursor",
    hosts: { cursor: "limits" },
    status: "lifted",
    reason: "some releases take 40 tools, and later ones warn at 80",
    fix: "merge tools, or let users choose a set of them",
    source: "Snowflake-Labs/mcp#77",
    date: "2025",
    inServer: ({ tools }) => at("tools", tools.length > 40),
  },
  {
    id: "output-dialect",
    hosts: { claude: "limits" },
    status: "lifted",
    reason: "some releases of Claude Desktop take only 2020-12 as an output schema's dialect",
    fix: 'remove "$schema", or declare 2020-12',
    source: "modelcontextprotocol/typescript-sdk#2532; nataliapc/mcp-openmsx#22",
    date: "2026-09",
    inTool: ({ output }) =>
      where(output.slice(0, 1), "$schema", (it, root) => it && declaredDialect(root) !== "2020-12"),
  },
  {
    id: "strict-required",
    hosts: { "openai-strict": "refuses" },
    reason: "the property is not required",
    fix: 'require it, and allow the type "null"',
    source: STRICT_GUIDE,
    date: "2027-01",
    inTool: ({ input }) =>
      input.flatMap((node) => {
        const required = new Set(asArray(node.schema.required));
        return propertiesWhere(node, (name) => !required.has(name));
      }),
  },
  {
    id: "strict-closed",
    hosts: { "openai-strict": "refuses" },
    reason: "the object allows other properties",
    fix: 'write "additionalProperties": false',
    source: `${STRICT_GUIDE}; github/github-mcp-server#376`,
    date: "2027-01",
    inTool: ({ input }) =>
      where(input, "additionalProperties", (it, schema) => it !== false && describesObject(schema)),
  },
  {
    id: "strict-size",
    hosts: { "openai-strict": "refuses" },
    reason: "the schema is too large",
    fix: "split the tool, or flatten its arguments",
    source: STRICT_GUIDE,
    date: "2027-01",
    inTool: ({ input }) => overStrictLimits(input),
  },
  {
    id: "review-hints",
    hosts: { "openai-review": "refuses" },
    reason: "the hint is not stated",
    fix: "set it to true or false",
    source: "longbridge/longbridge-mcp#81; HelpCode-ai/anythingmcp#579",
    date: "2026-09",
    inTool: ({ tool }) =>
      ["readOnlyHint", "destructiveHint", "openWorldHint"].flatMap((hint) =>
        at(`annotations.${hint}`, typeof asObject(tool.annotations)[hint] !== "boolean")
      ),
  },
  {
    id: "enum-strings",
    hosts: { "gemini-openapi": "refuses" },
    reason: "the enum has a member that is not a string",
    fix: "use strings, or name the values in the description",
    source: `${GEMINI_PROTO}; router-for-me/CLIProxyAPI#1076`,
    date: "2026-01",
    inTool: ({ input }) =>
      where(input, "enum", (it) => asArray(it).some((member) => typeof member !== "string")),
  },
  {
    id: "untyped-property",
    hosts: { "gemini-openapi": "refuses" },
    reason: "the property has no type",
    fix: 'give it a "type"',
    source: "google-gemini/gemini-cli#5694; decolua/9router#380",
    date: "2025-09",
    inTool: ({ input }) =>
      input.flatMap((node) =>
        propertiesWhere(
          node,
          (_name, it) => !isObject(it) || !(it.type ?? it.anyOf ?? it.oneOf ?? it.allOf ?? it.$ref),
        )
      ),
  },
  {
    id: "type-list",
    hosts: { "gemini-openapi": "refuses" },
    reason: "the type is a list",
    fix: 'name one type, or use "anyOf"',
    source: `${GEMINI_PROTO}; ${VSCODE_SOURCE}`,
    date: "2026-08",
    inTool: ({ input }) => where(input, "type", Array.isArray),
  },
  {
    id: "reference",
    hosts: { "gemini-openapi": "refuses", moonshot: "refuses" },
    reason: "the host does not resolve this $ref",
    fix: "write its target in its place",
    source: "google-gemini/gemini-cli#13326; Softeria/ms-365-mcp-server#643",
    date: "2027-01",
    inTool: ({ input }) =>
      input.flatMap((node) => {
        const spares = asString(node.schema.$ref)?.startsWith("#/$defs/") ? "moonshot" : undefined;
        return where([node], "$ref", asString).map((spot): Spot => ({ ...spot, spares }));
      }),
  },
];
