import { asArray, asObject, asString, type JsonObject } from "../common/json.ts";
import { type ListingName, LISTINGS } from "./listings.ts";

/** The format tag of a snapshot file. */
export const SNAPSHOT_FORMAT = "mcp2postman/snapshot@1";

/** A tool or a prompt, as the server published it. Only its name is sure to be well formed. */
export type Named = JsonObject & { name: string };

/** Values for arguments, by the name of a prompt or the text of a template, then by argument. */
export type CompletedValues = Record<string, Record<string, string>>;

/** Where a snapshot came from. It never holds a secret. */
export type Source = {
  /** The endpoint, with `{{variables}}` where secrets were. */
  url?: string;
  /** Set when the URL speaks the legacy HTTP+SSE transport. */
  transport?: "sse";
  /** The names of the extra headers that were sent. */
  headers?: string[];
  /** The program that was started, without its arguments. */
  stdio?: string;
  config?: { file: string; server: string };
};

/** How a protected server hands out tokens. The endpoints are absent when it does not say. */
export type Protection = {
  /** The resource indicator that tokens are asked for. */
  resource?: string;
  issuer?: string;
  authorization_endpoint?: string;
  token_endpoint?: string;
  /** Space-separated. */
  scope?: string;
  /** The server lists without a token, and wants one only for calls. */
  open_listing?: true;
  token_endpoint_auth_method?: "client_secret_basic" | "client_secret_post";
};

/** What a server published. The keys are those of the file. */
export type Snapshot = {
  protocol_version: string;
  /** All that `server/discover` offers; modern era only. */
  supported_versions?: string[];
  server_info: JsonObject;
  capabilities: JsonObject;
  instructions: string | null;
  tools: Named[];
  resources: (JsonObject & { uri: string })[];
  resource_templates: (JsonObject & { uriTemplate: string })[];
  prompts: Named[];
  /** What the client declared when it was shown all this. Nothing, if absent. */
  client_capabilities?: JsonObject;
  /** For a client that declares nothing: the names that it lacks, and what it has in another form. */
  without_capabilities?: Partial<Record<"tools" | "prompts", { lacks: string[]; has: Named[] }>>;
  /** Real argument values that `completion/complete` offered. */
  completions?: { prompts?: CompletedValues; templates?: CompletedValues };
  /** Listings that the server advertises but does not implement. */
  unsupported?: ListingName[];
  /** Listings that failed, with the reason. No command builds on a snapshot that has any. */
  partial?: Partial<Record<ListingName, string>>;
  /** Present when the server refuses requests that carry no token. */
  protection?: Protection;
  source: Source;
  warnings: string[];
};

/** The name to call a server by. */
export function serverName(snapshot: Snapshot): string {
  const { title, name } = snapshot.server_info;
  return asString(title) || asString(name) || "MCP server";
}

/** Whether the client that took a snapshot declared any capability. */
export function hasDeclared({ client_capabilities = {} }: Snapshot): boolean {
  return Object.keys(client_capabilities).length > 0;
}

/** A snapshot as a client that declares nothing would take it. `keepsAll` keeps what that lacks. */
export function plainView(snapshot: Snapshot, keepsAll = false): Snapshot {
  const plain = { ...snapshot, client_capabilities: {} };
  for (const name of ["tools", "prompts"] as const) {
    const { lacks = [], has = [] } = snapshot.without_capabilities?.[name] ?? {};
    const entries = new Map([...snapshot[name], ...has].map((entry) => [entry.name, entry]));
    if (!keepsAll) lacks.forEach((lacking) => entries.delete(lacking));
    plain[name] = [...entries.values()];
  }
  return plain;
}

/** One argument of a prompt. */
export interface PromptArgument {
  name: string;
  required: boolean;
  description?: string;
}

/** The well-formed arguments of a prompt. Of two with one name, the first stands. */
export function promptArguments(prompt: JsonObject): PromptArgument[] {
  const found = new Map<string, PromptArgument>();
  for (const { name, required, description } of asArray(prompt.arguments).map(asObject)) {
    if (typeof name !== "string" || found.has(name)) continue;
    found.set(name, { name, required: required === true, description: asString(description) });
  }
  return [...found.values()];
}

/** Whether a server says that it has a capability. */
export function advertises(capabilities: JsonObject, name: string): boolean {
  return Boolean(capabilities[name]);
}

/** Whether the server has a kind of thing. A snapshot need not record capabilities. */
export function offers(snapshot: Snapshot, name: ListingName): boolean {
  return snapshot[name].length > 0 || advertises(snapshot.capabilities, LISTINGS[name].capability);
}
