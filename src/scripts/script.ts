import type { JsonObject } from "../common/json.ts";
import type { Scopes } from "../target/variables.ts";

/** When a saved request's scripts run, in order. */
export const HOOKS = ["beforeConnect", "afterConnect", "afterResponse", "afterDisconnect"] as const;

/** One of {@link HOOKS}. */
export type Hook = typeof HOOKS[number];

/** A script of a request, a folder or a collection. */
export interface Script {
  hook: Hook;
  code: string;
  file: string;
}

/** A header or an environment variable, as Postman lists them. */
export type Row = { key: string; value: string };

/** What `beforeConnect` may change of a request. Variables in it are not yet resolved. */
export type RequestFields = { url?: string; command?: string; headers: Row[]; env: Row[] };

/** What a script is given. */
export interface ScriptInput {
  hook: Hook;
  scopes: Scopes;
  request: RequestFields & { message?: JsonObject };
  /** The members of `pm.response`; one that is null reads as undefined. */
  response?: JsonObject;
}

/** What a script tells the host while it runs. */
export type ScriptEvent =
  | { type: "log"; text: string }
  | { type: "started"; id: number; name: string }
  | { type: "finished"; id: number; status: "passed" | "failed" | "skipped"; error?: string }
  | { type: "refused"; member: string }
  | { type: "skipRequest" };
