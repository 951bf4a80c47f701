import type { Catalog, Tool } from "../../../examples/demo_server/features.ts";
import type { JsonObject } from "../../../src/common/json.ts";
import { Ajv2020 } from "../ajv.ts";
import type { Contract } from "./contract.ts";
import { edited, type Edits } from "./edits.ts";

const BYTES = btoa("\x89PNG, but no more of one");
const SOUND = btoa("RIFF....WAVE, but no more");
const ROOMS = ["attic-7", "cellar-2"];

/** One block of each type, with the revision that introduced it. */
const BLOCKS: [string, JsonObject][] = [
  ["2024-11-05", { type: "text", text: "One of each.", annotations: { priority: 0.5 } }],
  ["2024-11-05", { type: "image", data: BYTES, mimeType: "image/png" }],
  ["2024-11-05", { type: "resource", resource: { uri: "test://note", text: "A note." } }],
  ["2025-03-26", { type: "audio", data: SOUND, mimeType: "audio/wav" }],
  ["2025-06-18", { type: "resource_link", uri: "test://logo", name: "logo" }],
];

const ajv = new Ajv2020({ strict: false, validateSchema: false });
const validators = new Map<string, ReturnType<typeof ajv.compile>>();

/** A server's features for a contract. `enforced` edits, by tool, the schema that it really uses. */
export function catalogOf(
  contract: Contract,
  version: string,
  enforced: Record<string, Edits> = {},
): Catalog {
  return {
    info: { name: "fault-server", version: "1.0.0" },
    instructions: "A server for tests.",
    tools: contract.tools.map((definition) => ({
      definition,
      call: (args) =>
        rejection(edited(definition.inputSchema, enforced[definition.name]), args) ??
          success(definition, args, version),
    })),
    resources: contract.resources.map((definition) => ({ definition, contents: { blob: BYTES } })),
    templates: contract.templates.map((definition) => ({
      definition,
      completions: { room: ROOMS },
      read: (uri) =>
        ROOMS.some((it) => uri === `test://rooms/${it}`) ? { text: "Dusty." } : undefined,
    })),
    prompts: contract.prompts.map((definition) => ({
      definition,
      completions: {},
      text: ({ guest }) => `Welcome ${guest}.`,
    })),
  };
}

/** A tool's result that reports an error. */
export function toolError(text: string): JsonObject {
  return { content: [{ type: "text", text }], isError: true };
}

function rejection(schema: JsonObject, args: JsonObject): JsonObject | undefined {
  const key = JSON.stringify(schema);
  if (!validators.has(key)) validators.set(key, ajv.compile(schema));
  const validate = validators.get(key)!;
  return validate(args) ? undefined : toolError(ajv.errorsText(validate.errors));
}

function success(tool: Tool["definition"], { text }: JsonObject, version: string): JsonObject {
  if (tool.name === "get_media") {
    return { content: BLOCKS.filter(([since]) => since <= version).map(([, block]) => block) };
  }
  const structuredContent = tool.outputSchema && { text: String(text), span: [0, 1] };
  const words = JSON.stringify(structuredContent ?? "done");
  return { content: [{ type: "text", text: words }], structuredContent };
}
