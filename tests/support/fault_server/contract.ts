import type { Prompt, Resource, Template, Tool } from "../../../examples/demo_server/features.ts";
import type { JsonObject } from "../../../src/common/json.ts";

/** What the fault server lists. */
export type Contract = {
  tools: Tool["definition"][];
  resources: Resource["definition"][];
  templates: Template["definition"][];
  prompts: Prompt["definition"][];
};

/** A read-only tool with these attributes. */
export function readOnlyTool(name: string, properties: JsonObject, more: JsonObject = {}) {
  return {
    name,
    description: `The ${name} tool.`,
    inputSchema: { type: "object", properties, ...more },
    annotations: { readOnlyHint: true },
  };
}

/** The least that gives every check something to judge. */
export const CONTRACT: Contract = {
  tools: [
    readOnlyTool("get_media", {}),
    {
      ...readOnlyTool("get_echo", {
        text: { type: "string", "x-mcp-header": "Text" },
        mode: { enum: ["plain", "loud"] },
      }, { required: ["text"] }),
      outputSchema: {
        type: "object",
        properties: {
          text: { type: "string" },
          span: {
            type: "array",
            prefixItems: [{ const: 0 }, { type: "integer" }],
            unevaluatedItems: false,
          },
        },
        required: ["text", "span"],
        unevaluatedProperties: false,
      },
    },
    {
      name: "wipe",
      inputSchema: { type: "object", properties: {} },
      annotations: { readOnlyHint: false, destructiveHint: true },
    },
  ],
  resources: [{ uri: "test://logo", name: "logo", mimeType: "image/png" }],
  templates: [{ uriTemplate: "test://rooms/{room}", name: "room" }],
  prompts: [{ name: "welcome", arguments: [{ name: "guest", required: true }] }],
};

/** Tools that between them have one of each constraint. */
export const CONSTRAINED_TOOLS = {
  get_bounded: readOnlyTool("get_bounded", {
    count: { type: "integer", minimum: 2, maximum: 9 },
    ratio: { type: "number", exclusiveMinimum: 0, exclusiveMaximum: 1 },
    step: { type: "integer", multipleOf: 5 },
  }, { required: ["count"] }),
  get_text: readOnlyTool("get_text", {
    word: { type: "string", minLength: 2, maxLength: 24 },
    code: { type: "string", pattern: "^[A-Z]{3}-\\d{4}$" },
  }, { required: ["word"], additionalProperties: false }),
  get_choice: readOnlyTool("get_choice", {
    colour: { type: "string", enum: ["red", "green", "blue"] },
    format: { const: "v1" },
    size: { anyOf: [{ type: "integer" }, { type: "boolean" }] },
    depth: { type: ["integer", "null"] },
  }, { required: ["colour"] }),
  get_list: readOnlyTool("get_list", {
    scores: {
      type: "array",
      items: { type: "integer" },
      minItems: 1,
      maxItems: 3,
      uniqueItems: true,
    },
    pair: { type: "array", prefixItems: [{ type: "integer" }, { type: "boolean" }], items: {} },
  }, { required: ["scores"] }),
  get_nested: readOnlyTool("get_nested", { box: { $ref: "#/$defs/box" } }, {
    required: ["box"],
    $defs: {
      box: {
        type: "object",
        properties: { width: { type: "integer" }, unit: { enum: ["cm", "in"] } },
        required: ["width"],
      },
    },
  }),
};
