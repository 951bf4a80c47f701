/** A server that holds projects, their tickets and their comments, in one of several styles. */
import { Validator } from "@cfworker/json-schema";
import type { Catalog, Tool } from "../../../examples/demo_server/features.ts";
import { Refusal } from "../../../examples/demo_server/features.ts";
import { httpHandler } from "../../../examples/demo_server/http.ts";
import { ERAS } from "../../../examples/demo_server/protocol.ts";
import type { JsonObject } from "../../../src/common/json.ts";
import { serve } from "../servers.ts";
import { type Kind, type Style, type StyleName, STYLES, type Verb } from "./styles.ts";
import { type Input, PARENT, STATUSES, Store, type Switch } from "./store.ts";

export interface RecordServerOptions {
  style: StyleName;
  era?: "modern" | "legacy";
  switches?: Switch[];
  /** Leaves out the tools that write. */
  readOnly?: boolean;
  /** Changes the catalog or the data before the server starts. */
  prepare?: (catalog: Catalog, store: Store) => void;
}

const TEXT = { type: "string" };
const TITLE = { type: "string", minLength: 1 };
const STATUS = { type: "string", enum: STATUSES };
const PAGING = { limit: { type: "integer", minimum: 1, maximum: 50 }, cursor: TEXT };

/** Starts the server. `calls` gets every tool call that arrives, and `store` is its data. */
export function recordServer(options: RecordServerOptions) {
  const style = STYLES[options.style];
  const store = new Store(style, new Set(options.switches));
  const catalog = catalogOf(style, store, options.readOnly);
  options.prepare?.(catalog, store);
  const calls: { name: string; args: JsonObject }[] = [];
  for (const tool of catalog.tools) {
    const { call } = tool;
    tool.call = (args) => {
      calls.push({ name: tool.definition.name, args });
      return call(args);
    };
  }
  return { ...serve(httpHandler(catalog, ERAS.get(options.era ?? "modern")!)), store, calls };
}

/** A tool that checks its arguments. What `run` throws is an `isError` result. */
export function toolOf(
  definition: Tool["definition"],
  run: (args: JsonObject) => JsonObject | string,
): Tool {
  const validator = new Validator(structuredClone(definition.inputSchema), "2020-12");
  const said = (text: string) => ({ content: [{ type: "text", text }] });
  return {
    definition,
    call(args) {
      const { valid, errors } = validator.validate(args);
      try {
        if (!valid) throw new Error(`Invalid arguments: ${errors.map((it) => it.error).join(" ")}`);
        const answer = run(args);
        if (typeof answer === "string") return said(answer);
        const structuredContent = definition.outputSchema ? answer : undefined;
        return { ...said(JSON.stringify(answer)), structuredContent };
      } catch (error) {
        if (error instanceof Refusal) throw error;
        return { ...said((error as Error).message), isError: true };
      }
    },
  };
}

function catalogOf(style: Style, store: Store, readOnly?: boolean): Catalog {
  function tool(
    verb: Verb,
    kind: Kind,
    required: JsonObject,
    optional: JsonObject,
    run: (input: Input) => JsonObject | string,
  ): Tool[] {
    const reads = ["list", "search", "get"].includes(verb);
    if (readOnly && !reads) return [];
    const [own, parent] = [kind, PARENT[kind]].map((it) => it && style.idName(it, kind));
    const named = Object.entries(required).map(([name, schema]) => [
      { id: own, parent }[name] ?? name,
      schema,
    ]);
    return [toolOf({
      name: style.toolName(verb, kind),
      inputSchema: {
        type: "object",
        properties: { ...Object.fromEntries(named), ...optional },
        required: named.map(([name]) => name as string),
      },
      ...style.structured && { outputSchema: { type: "object" } },
      ...style.annotated && { annotations: { readOnlyHint: reads } },
    }, (args) => run({ ...args, id: args[own!], parent: parent && args[parent] } as Input))];
  }

  const id = style.idSchema;
  const toolsOf = (kind: Kind): Tool[] => {
    const parent = PARENT[kind] && { parent: id };
    const one = (row: JsonObject) => style.one(kind, row);
    const many = (input: Input) => style.many(kind, ...store.page(kind, input));
    const isTicket = kind === "ticket";
    return [
      tool("list", kind, { ...parent }, isTicket ? { status: STATUS, ...PAGING } : {}, many),
      isTicket ? tool("search", kind, { query: TITLE }, {}, many) : [],
      tool(
        "get",
        kind,
        { ...kind === "comment" && parent, id },
        {},
        (it) => one(store.get(kind, it)),
      ),
      tool(
        "create",
        kind,
        { ...parent, title: TITLE },
        { body: TEXT },
        (it) => one(store.create(kind, it)),
      ),
      isTicket
        ? tool(
          "update",
          kind,
          { id },
          { title: TITLE, status: STATUS },
          (it) => one(store.update(kind, it)),
        )
        : [],
      tool("delete", kind, { id }, {}, (it) => {
        store.delete(kind, it);
        return style.structured ? { deleted: true } : "Deleted.";
      }),
    ].flat();
  };

  const ticket = (id: unknown) => store.rows.ticket.find((row) => String(row.id) === id);
  return {
    info: { name: "records", version: "1.0.0" },
    instructions: "Projects, tickets and comments.",
    tools: (["project", "ticket", "comment"] as const).flatMap(toolsOf),
    resources: [],
    templates: [{
      definition: { uriTemplate: "records://tickets/{id}", name: "ticket" },
      completions: {},
      read(uri) {
        const row = ticket(/^records:\/\/tickets\/(.*)/.exec(uri)?.[1]);
        return row && { mimeType: "application/json", text: JSON.stringify(row) };
      },
    }],
    prompts: [{
      definition: { name: "triage", arguments: [{ name: "ticket_id", required: true }] },
      completions: {},
      text({ ticket_id }) {
        const row = ticket(ticket_id);
        if (!row) throw new Refusal(-32602, `Ticket ${ticket_id} not found`);
        return `Triage this ticket: ${row.title}`;
      },
    }],
  };
}
