import assert from "node:assert/strict";
import { HOST_RULES } from "../../src/lint/host_rules.ts";
import { HOST_NAMES } from "../../src/lint/hosts.ts";
import { projectPath } from "../support/cli.ts";
import { found, lintOf, tool, toolWith } from "./listings.ts";

const A = "inputSchema.properties.a";
const TEXT = { type: "string" };
const DRAFT_07 = { $schema: "http://json-schema.org/draft-07/schema#" };
const MODERN = { protocol_version: "2026-07-28" };
const CLOSED = { additionalProperties: false };
const STRICT = { hosts: ["openai-strict"] };
const OPENAPI = { hosts: ["gemini-openapi"] };
const named = (length) => toolWith({ name: "x".repeat(length) });
const many = (length) => Array.from({ length }, (_, index) => toolWith({ name: `get_${index}` }));
const output = (properties, root = {}) =>
  toolWith({ outputSchema: { type: "object", properties, ...root } });
const nested = (levels) => ({
  type: "object",
  ...CLOSED,
  ...levels > 1 ? { properties: { a: nested(levels - 1) }, required: ["a"] } : {},
});

/** By rule: what breaks it, what comes close, the findings without the rule's name, and settings. */
const ROWS = [
  ["array-items", tool({ a: { type: "array" } }), tool({ a: { type: "array", items: {} } }), [
    `warning ${A}.items: openai=refuses vscode=refuses`,
  ]],
  [
    "array-items",
    tool({}, { $defs: { a: { type: "array" } } }),
    tool({ a: { default: { type: "array" } }, type: TEXT }),
    ["warning inputSchema.$defs.a.items: openai=refuses"],
  ],
  [
    "array-items",
    tool({ a: { type: "array", prefixItems: [TEXT], items: false } }),
    tool({ a: { type: "array", prefixItems: [TEXT], items: {}, maxItems: 1 } }),
    [`warning ${A}.items: vscode=refuses`],
  ],
  ["draft-07", tool({ a: { enum: ["x", "x"] } }), tool({ a: { enum: ["x"] } }), [
    `warning ${A}.enum: vscode=refuses`,
  ]],
  [
    "draft-2020",
    tool({ a: { type: "array", items: [TEXT] } }, DRAFT_07),
    tool({ a: { type: "array", items: TEXT } }, DRAFT_07),
    [`warning ${A}.items: claude=refuses claude-code=loses`],
  ],
  [
    "draft-2020",
    tool({ a: { minimum: 0, exclusiveMinimum: true } }),
    tool({ a: { exclusiveMinimum: 0 } }),
    [`warning ${A}.exclusiveMinimum: claude=refuses claude-code=loses`],
    { protocol_version: "2025-06-18" },
  ],
  ...["oneOf", "anyOf", "allOf"].map((keyword) => [
    "root-combinator",
    tool({}, { [keyword]: [{}] }),
    tool({ a: { [keyword]: [{}] } }),
    [`warning inputSchema.${keyword}: claude=refuses claude-code=limits openai=refuses vscode=limits`],
  ]),
  ["root-keyword", tool({}, { not: { required: ["a"] } }), tool({ not: TEXT }), [
    "warning inputSchema.not: openai=refuses",
  ]],
  ["root-type", toolWith({ outputSchema: TEXT }), output({}), [
    "warning outputSchema.type: typescript-sdk=refuses",
  ], MODERN],
  [
    "root-properties",
    toolWith({ inputSchema: { type: "object" } }),
    tool({ a: { type: "object" } }),
    [
      "warning inputSchema.properties: openai=refuses",
    ],
  ],
  ["property-name", tool({ "a[]": TEXT }), tool({ "a.b-c": { properties: { "$top": TEXT } } }), [
    `warning ${A}[]: claude=refuses claude-code=loses`,
  ]],
  ["property-name", tool({ ["a".repeat(65)]: TEXT }), tool({ ["a".repeat(64)]: TEXT }), [
    `warning ${A}${"a".repeat(64)}: claude=refuses claude-code=loses`,
  ]],
  ...["^(?!\\.)", "a(?=b)", "(?<=a)b", "[a](?<!a)"].map((pattern) => [
    "lookaround",
    tool({ a: { pattern } }),
    tool({ a: { pattern: "\\(?=[(?!](?:a)(?<name>b)" } }),
    [`warning ${A}.pattern: openai=refuses`],
  ]),
  ["empty-enum-member", tool({ a: { enum: ["x", ""] } }), tool({ a: { enum: ["x", " "] } }), [
    `warning ${A}.enum: gemini=refuses`,
  ]],
  ["boolean-property", tool({ a: true }), tool({ a: { properties: { b: true } } }), [
    `warning ${A}: typescript-sdk=refuses`,
  ], MODERN],
  ["output-compile", output({ a: { pattern: "a\\-b" } }), tool({ a: { pattern: "a\\-b" } }), [
    "warning outputSchema.properties.a.pattern: typescript-sdk=refuses",
  ]],
  [
    "output-compile",
    output({ a: { $id: "x" }, b: { $id: "x", ...TEXT } }),
    output({ a: { $id: "x" }, b: { $id: "y", ...TEXT } }),
    ["warning outputSchema.properties.b.$id: typescript-sdk=refuses"],
  ],
  [
    "output-tuple",
    output({ a: { type: "array", prefixItems: [TEXT], items: false } }),
    output({ a: { type: "array", prefixItems: [TEXT], maxItems: 1 } }),
    ["warning outputSchema.properties.a.items: typescript-sdk=loses"],
  ],
  ["name-characters", toolWith({ name: "shop.get" }), toolWith({ name: "shop-get_2" }), [
    "warning name: claude=refuses openai=refuses",
  ]],
  ["name-length", named(65), named(64), ["failure name: gemini=refuses"], {
    hosts: ["none", "gemini"],
  }],
  ["prefixed-name", named(118), named(117), ["failure name: claude-code=loses"], {
    hosts: ["none", "claude-code"],
  }],
  ["combined-name", named(56), named(55), ["advice name: cursor=loses"]],
  ["combined-name", named(59), named(58), ["failure name: cursor=loses"], {
    hosts: ["cursor"],
    source: { config: { file: "mcp.json", server: "g" } },
  }],
  [
    "long-description",
    toolWith({ description: "x".repeat(4097) }),
    toolWith({ description: "x".repeat(4096) }),
    ["advice description: claude-code=limits"],
  ],
  ["tool-count", many(129), many(128), ["advice tools: vscode=limits"]],
  ["tool-count-cursor", many(41), many(40), ["advice tools: cursor=limits"], { hosts: ["cursor"] }],
  ["output-dialect", output({}, DRAFT_07), output({}), [
    "advice outputSchema.$schema: claude=limits",
  ], { hosts: ["claude"] }],
  [
    "strict-required",
    tool({ a: TEXT }, CLOSED),
    tool({ a: TEXT }, { ...CLOSED, required: ["a"] }),
    [
      `failure ${A}: openai-strict=refuses`,
    ],
    STRICT,
  ],
  ["strict-closed", tool(), tool({}, CLOSED), [
    "failure inputSchema.additionalProperties: openai-strict=refuses",
  ], STRICT],
  ["strict-size", tool({}, nested(11)), tool({}, nested(10)), [
    "failure inputSchema: openai-strict=refuses",
  ], STRICT],
  [
    "review-hints",
    toolWith({ annotations: { readOnlyHint: true, destructiveHint: false } }),
    toolWith({ annotations: { readOnlyHint: true, destructiveHint: false, openWorldHint: false } }),
    ["failure annotations.openWorldHint: openai-review=refuses"],
    { hosts: ["openai-review"] },
  ],
  [
    "enum-strings",
    tool({ a: { type: "integer", enum: [1] } }),
    tool({ a: { ...TEXT, enum: ["1"] } }),
    [`failure ${A}.enum: gemini-openapi=refuses`],
    OPENAPI,
  ],
  ["untyped-property", tool({ a: {} }), tool({ a: { anyOf: [TEXT] } }), [
    `failure ${A}: gemini-openapi=refuses`,
  ], OPENAPI],
  ["type-list", tool({ a: { type: ["string", "null"] } }), tool({ a: TEXT }), [
    `failure ${A}.type: gemini-openapi=refuses`,
  ], OPENAPI],
  ["reference", tool({ a: { $ref: "#/$defs/b" } }, { $defs: { b: TEXT } }), tool({ $ref: TEXT }), [
    `failure ${A}.$ref: gemini-openapi=refuses`,
  ], { hosts: ["none", "gemini-openapi"] }],
  [
    "reference",
    tool({ a: { $ref: "#/properties/b" }, b: TEXT }),
    tool({ a: { $ref: "#/$defs/b" } }, { $defs: { b: TEXT } }),
    [`failure ${A}.$ref: moonshot=refuses`],
    { hosts: ["moonshot"] },
  ],
];

Deno.test("each host rule finds what breaks it, and not what comes close", () => {
  for (const [rule, broken, sound, expected, settings] of ROWS) {
    const lines = expected.map((line) => line.replace(" ", ` ${rule} `));
    assert.deepEqual(found([broken].flat(), settings), lines);
    assert.deepEqual(found([sound].flat(), settings), [], rule);
    if (settings?.hosts && !/name/.test(rule)) assert.deepEqual(found([broken].flat()), [], rule);
  }
});

Deno.test("the rules about a server find its instructions and its missing listing", () => {
  assert.deepEqual(found([], { instructions: "x".repeat(4097) }), [
    "advice long-description instructions: claude-code=limits",
  ]);
  assert.deepEqual(
    found([], { capabilities: { resources: {} }, unsupported: ["resource_templates"] }),
    [
      "warning templates-listing resource_templates: typescript-sdk=limits",
    ],
  );
});

Deno.test("every rule is tested, and the manual has every rule and host", () => {
  const ids = HOST_RULES.map(({ id }) => id);
  assert.deepEqual(new Set(ids), new Set([...ROWS.map(([id]) => id), "templates-listing"]));
  const manual = Deno.readTextFileSync(projectPath("docs/lint.md"));
  for (const name of [...ids, ...HOST_NAMES]) assert.ok(manual.includes(`\`${name}\``), name);
});

Deno.test("a host's verdict is the gravest effect on it, with the tools that cause it", () => {
  const tools = [tool({ "a b": TEXT, "c d": TEXT }), named(57), toolWith({ name: "get_fine" })];
  const { hosts, ok } = lintOf(tools);
  assert.ok(ok);
  assert.deepEqual(hosts.filter((it) => it.verdict !== "works" || it.caveats), [
    { host: "claude", verdict: "refuses", tools: ["get_item"], caveats: 0 },
    { host: "claude-code", verdict: "loses", tools: ["get_item"], caveats: 0 },
    { host: "cursor", verdict: "works", tools: [], caveats: 1 },
  ]);
});

Deno.test("only a named host's rules fail, and a mode has the rules of its host", () => {
  const tools = [tool({ a: { type: "array" } }, { ...CLOSED, required: ["a"] })];
  const fails = (settings) => !lintOf(tools, settings).ok;
  assert.deepEqual(HOST_NAMES.filter((host) => fails({ hosts: [host] })), [
    "openai",
    "vscode",
    "openai-strict",
    "openai-review",
  ]);
  assert.ok(fails({ strict: true }));
  assert.ok(!fails({ strict: true, hosts: ["none"] }));
});
