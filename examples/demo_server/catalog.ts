import { Validator } from "@cfworker/json-schema";
import { asArray, asObject, type JsonObject } from "../../src/common/json.ts";
import type { Catalog, Prompt, Template, Tool } from "./features.ts";

const ITEMS = [
  { id: "1", name: "Desk lamp", tags: ["home", "light"], inStock: true },
  { id: "2", name: "Head torch", tags: ["outdoor", "light"], inStock: false },
  { id: "3", name: "Camping mug", tags: ["outdoor"], inStock: true },
];

/** Their ids cannot be guessed, so a test has to take them from `list_orders`. */
const ORDERS = [
  { id: "ord-7f3a", item: "Desk lamp", status: "shipped" },
  { id: "ord-c210", item: "Camping mug", status: "open" },
];

const READ_ONLY = { readOnlyHint: true, openWorldHint: false };

/** A tool that holds its arguments to its own input schema before it runs. */
function tool(definition: Tool["definition"], run: Tool["call"]): Tool {
  const validator = new Validator(structuredClone(definition.inputSchema), "2020-12");
  return {
    definition,
    call(args: JsonObject): JsonObject {
      const { valid, errors } = validator.validate(args);
      if (valid) return run(args);
      const reasons = errors.map(({ error }) => error).join(" ");
      return { ...text(`Invalid arguments: ${reasons}`), isError: true };
    },
  };
}

function text(text: string): JsonObject {
  return { content: [{ type: "text", text }] };
}

const add = tool({
  name: "add",
  title: "Add two numbers",
  description: "Adds a to b.",
  inputSchema: {
    type: "object",
    properties: {
      a: { type: "number", description: "One of the numbers" },
      b: { type: "number", description: "The other number" },
    },
    required: ["a", "b"],
  },
  outputSchema: { type: "object", properties: { sum: { type: "number" } }, required: ["sum"] },
  annotations: READ_ONLY,
}, ({ a, b }) => {
  const structuredContent = { sum: Number(a) + Number(b) };
  return { ...text(JSON.stringify(structuredContent)), structuredContent };
});

const greet = tool({
  name: "greet",
  description: "Says hello in English or Spanish.",
  inputSchema: {
    type: "object",
    properties: {
      name: { type: "string", minLength: 1 },
      language: { type: "string", enum: ["en", "es"], default: "en" },
      excited: { type: "boolean" },
    },
    required: ["name"],
  },
  annotations: READ_ONLY,
}, ({ name, language, excited }) => {
  return text(`${language === "es" ? "Hola" : "Hello"}, ${name}${excited ? "!" : "."}`);
});

const searchItems = tool({
  name: "search_items",
  description: "Finds the items whose name contains the query.",
  inputSchema: {
    type: "object",
    properties: {
      query: { type: "string", minLength: 1 },
      limit: { type: "integer", minimum: 1, maximum: 50 },
      tags: { type: "array", items: { type: "string" } },
      filters: { type: "object", properties: { inStock: { type: "boolean" } } },
    },
    required: ["query"],
  },
  annotations: READ_ONLY,
}, ({ query, limit = 10, tags, filters }) => {
  const { inStock } = asObject(filters);
  const found = ITEMS.filter((item) =>
    item.name.toLowerCase().includes(String(query).toLowerCase()) &&
    asArray(tags).every((tag) => item.tags.includes(String(tag))) &&
    (inStock === undefined || item.inStock === inStock)
  );
  return text(JSON.stringify(found.slice(0, Number(limit))));
});

const listOrders = tool({
  name: "list_orders",
  description: "Lists the orders.",
  inputSchema: { type: "object", properties: {} },
  annotations: READ_ONLY,
}, () => text(JSON.stringify(ORDERS)));

/** With `bug`, a known id gets the first order: an answer that is well formed, and wrong. */
function getOrder(bug: boolean): Tool {
  return tool({
    name: "get_order",
    description: "Gives one order.",
    inputSchema: {
      type: "object",
      properties: { order_id: { type: "string", description: "The id of the order" } },
      required: ["order_id"],
    },
    annotations: READ_ONLY,
  }, ({ order_id }) => {
    const at = ORDERS.findIndex(({ id }) => id === order_id);
    if (at < 0) return { ...text("No such order"), isError: true };
    return text(JSON.stringify(ORDERS[bug ? 0 : at]));
  });
}

function saveNote(): Tool {
  const notes = new Map<unknown, unknown>();
  return tool({
    name: "save_note",
    description: "Keeps a note in memory, in place of any note with the same title.",
    inputSchema: {
      type: "object",
      properties: { title: { type: "string", minLength: 1 }, text: { type: "string" } },
      required: ["title", "text"],
    },
    annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: true },
  }, (note) => text(`Saved. Notes kept: ${notes.set(note.title, note.text).size}.`));
}

const item: Template = {
  definition: { uriTemplate: "demo://items/{id}", name: "item", mimeType: "application/json" },
  completions: { id: ITEMS.map(({ id }) => id) },
  read(uri: string): JsonObject | undefined {
    const found = ITEMS.find(({ id }) => uri === `demo://items/${id}`);
    return found && { mimeType: "application/json", text: JSON.stringify(found) };
  },
};

const summarize: Prompt = {
  definition: {
    name: "summarize",
    description: "Asks for a summary.",
    arguments: [
      { name: "text", description: "What to sum up", required: true },
      { name: "style", description: "How to lay it out: bullet or prose", required: false },
    ],
  },
  completions: { style: ["bullet", "prose"] },
  text: ({ text, style = "prose" }) => `Summarize this in ${style} style:\n\n${text}`,
};

/** What the demo server offers. Each call gives a catalog with no notes in it. */
export function demoCatalog({ bug = false } = {}): Catalog {
  return {
    info: { name: "demo-mcp-server", title: "Demo MCP Server", version: "1.0.0" },
    instructions: "A small server to try mcp2postman on.",
    tools: [add, greet, searchItems, listOrders, getOrder(bug), saveNote()],
    resources: [{
      definition: {
        uri: "demo://readme",
        name: "readme",
        description: "What this server is",
        mimeType: "text/plain",
      },
      contents: { mimeType: "text/plain", text: "This is the demo server of mcp2postman." },
    }],
    templates: [item],
    prompts: [summarize],
  };
}
