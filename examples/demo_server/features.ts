import { asObject, asString, getOwn, type JsonObject } from "../../src/common/json.ts";

/** Everything that a server offers. Each `definition` is what its listing shows. */
export interface Catalog {
  info: JsonObject;
  instructions: string;
  tools: Tool[];
  resources: Resource[];
  templates: Template[];
  prompts: Prompt[];
}

/** A tool checks its own arguments, and reports bad ones as a result with `isError`. */
export interface Tool {
  definition: JsonObject & { name: string; inputSchema: JsonObject };
  call(args: JsonObject): JsonObject;
}

/** A resource with fixed contents: `text` or `blob`. */
export interface Resource {
  definition: JsonObject & { uri: string };
  contents: JsonObject;
}

/** A family of resources. `read` gives nothing for a URI that is not one of them. */
export interface Template {
  definition: JsonObject & { uriTemplate: string };
  completions: Record<string, string[]>;
  read(uri: string): JsonObject | undefined;
}

/** A prompt, which turns its arguments into one message from the user. */
export interface Prompt {
  definition: JsonObject & { name: string; arguments?: PromptArgument[] };
  completions: Record<string, string[]>;
  text(args: JsonObject): string;
}

type PromptArgument = { name: string; description?: string; required?: boolean };

/** A JSON-RPC error, with the HTTP status that goes with it. */
export class Refusal extends Error {
  constructor(
    readonly code: number,
    message: string,
    readonly status: number = 200,
    readonly data?: JsonObject,
  ) {
    super(message);
  }
}

/** What every catalog supports. */
export const CAPABILITIES: JsonObject = {
  tools: { listChanged: false },
  resources: {},
  prompts: {},
  completions: {},
};

/** Serves the methods that both eras have. */
export function serveFeature(
  catalog: Catalog,
  method: string,
  params: JsonObject,
  modern: boolean,
): JsonObject {
  switch (method) {
    case "tools/list":
      return { tools: definitions(catalog.tools, params) };
    case "resources/list":
      return { resources: definitions(catalog.resources, params) };
    case "resources/templates/list":
      return { resourceTemplates: definitions(catalog.templates, params) };
    case "prompts/list":
      return { prompts: definitions(catalog.prompts, params) };
    case "tools/call": {
      const tool = toolNamed(catalog, params.name);
      if (!tool) throw invalidParams(`Unknown tool: ${params.name}`);
      return tool.call(argumentsOf(params));
    }
    case "resources/read":
      return readResource(catalog, params, modern);
    case "prompts/get":
      return getPrompt(find(catalog.prompts, "name", params.name, "prompt"), argumentsOf(params));
    case "completion/complete":
      return complete(catalog, asObject(params.ref), asObject(params.argument));
    default:
      throw new Refusal(-32601, `Method not found: ${method}`, modern ? 404 : 200);
  }
}

const toolIndexes = new WeakMap<Catalog, Map<unknown, Tool>>();

/** The first tool of a name. It is looked up in an index, since the benchmark has thousands. */
export function toolNamed(catalog: Catalog, name: unknown): Tool | undefined {
  if (!toolIndexes.has(catalog)) {
    const entries = catalog.tools.map((tool) => [tool.definition.name, tool] as const);
    toolIndexes.set(catalog, new Map(entries.reverse()));
  }
  return toolIndexes.get(catalog)!.get(name);
}

function invalidParams(message: string): Refusal {
  return new Refusal(-32602, message);
}

function definitions(entries: { definition: JsonObject }[], params: JsonObject): JsonObject[] {
  // Every listing fits on one page, so no cursor was ever handed out.
  if (params.cursor !== undefined) throw invalidParams("Invalid cursor");
  return entries.map((entry) => entry.definition);
}

function find<T extends { definition: JsonObject }>(
  entries: T[],
  key: string,
  wanted: unknown,
  noun: string,
): T {
  const found = entries.find((entry) => entry.definition[key] === wanted);
  if (!found) throw invalidParams(`Unknown ${noun}: ${wanted}`);
  return found;
}

function argumentsOf({ arguments: args = {} }: JsonObject): JsonObject {
  if (asObject(args) !== args) throw invalidParams("arguments must be an object");
  return asObject(args);
}

function readResource(catalog: Catalog, { uri }: JsonObject, modern: boolean): JsonObject {
  if (typeof uri !== "string") throw invalidParams("uri must be a string");
  const contents = catalog.resources.find((it) => it.definition.uri === uri)?.contents ??
    catalog.templates.map((template) => template.read(uri)).find(Boolean);
  if (!contents) throw new Refusal(modern ? -32602 : -32002, "Resource not found", 200, { uri });
  return { contents: [{ uri, ...contents }] };
}

function getPrompt(prompt: Prompt, args: JsonObject): JsonObject {
  for (const { name, required } of prompt.definition.arguments ?? []) {
    const value = getOwn(args, name);
    if (value === undefined ? required : typeof value !== "string") {
      throw invalidParams(`The argument ${name} needs a string`);
    }
  }
  return { messages: [{ role: "user", content: { type: "text", text: prompt.text(args) } }] };
}

function complete(catalog: Catalog, ref: JsonObject, argument: JsonObject): JsonObject {
  if (typeof argument.name !== "string") throw invalidParams("argument needs a name");
  const { completions } = ref.type === "ref/prompt"
    ? find(catalog.prompts, "name", ref.name, "prompt")
    : find(catalog.templates, "uriTemplate", ref.uri, "resource template");
  const offered = getOwn(completions, argument.name) ?? [];
  const values = offered.filter((value) => value.startsWith(asString(argument.value) ?? ""));
  return { completion: { values, total: values.length, hasMore: false } };
}
