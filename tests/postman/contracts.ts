/** Small contracts, and what `generate` makes of them. */
import { cli, type scratch } from "../support/cli.ts";

type Scratch = ReturnType<typeof scratch>;

/** A read-only tool. */
export function tool(name: string, properties: object = {}, required: string[] = [], more = {}) {
  const inputSchema = { type: "object", properties, required };
  return { name, inputSchema, annotations: { readOnlyHint: true }, ...more };
}

/** A contract with a tool, a prompt and a template. */
export const SHOP = {
  protocol_version: "2025-11-25",
  server_info: { name: "shop" },
  capabilities: { tools: {}, prompts: {}, resources: {} },
  tools: [
    tool("get_item", { id: { type: "integer" }, note: { type: "string", maxLength: 9 } }, ["id"]),
    tool("list_items"),
  ],
  prompts: [{ name: "pitch", arguments: [{ name: "item", required: true }] }],
  resource_templates: [{ name: "item", uriTemplate: "shop://items/{id}" }],
  source: { url: "https://shop.example.com/mcp", headers: ["Authorization"] },
};

/** Runs `generate` on a contract, into `c.json` and `c.postman_environment.json`. */
export function generateFrom(dir: Scratch, contract: object, ...args: string[]) {
  const snapshot = dir.write("snapshot.json", contract);
  return cli(["generate", "--from-snapshot", snapshot, "-o", "c.json", ...args], { cwd: dir.path });
}

// deno-lint-ignore no-explicit-any
type Item = any;

/** Every request of a collection, by name. */
export function requestsOf(folder: Item): Map<string, Item> {
  return new Map(
    folder.item.flatMap((item: Item) => item.item ? [...requestsOf(item)] : [[item.name, item]]),
  );
}

/** The params of a request's body. */
export function paramsOf(item: Item) {
  return JSON.parse(item.request.body.raw).params;
}
