import type { Field } from "../field.ts";

/** Whose file it is, where that decides how variables are written or what keys mean. */
export type Dialect = "common" | "gemini" | "opencode" | "zed" | "codex" | "continue" | "registry";

/** One server of a config file. */
export interface ConfigServer {
  name: string;
  field: Field;
  dialect: Dialect;
  /** What the file says of each value that the user supplies, by its id. */
  inputs: Map<string, Field>;
  /** The folder of the project that the file lists the server under. */
  project?: string;
  /** The folder of the plugin that the server belongs to. */
  plugin?: string;
  /** It is used only when `--server` names it. */
  onRequest?: boolean;
}

/** The spellings of a server's URL, the one that wins first. */
export const URL_KEYS = ["httpUrl", "url", "serverUrl"] as const;

/** What each `type` means, without case, hyphens and underscores. The HTTP transport is probed. */
const KINDS = new Map<string, "stdio" | "http">([
  ["stdio", "stdio"],
  ["local", "stdio"],
  ["http", "http"],
  ["streamablehttp", "http"],
  ["sse", "http"],
  ["remote", "http"],
]);

/** The kind of server that a `type` names, if it names one. */
export function kindNamed({ value }: Field): "stdio" | "http" | undefined {
  return KINDS.get(String(value).toLowerCase().replace(/[_-]/g, ""));
}

/** The items of a list, by the text under one of their keys. */
export function byKey(list: Field, key: string): Map<string, Field> {
  return new Map(list.items().map((item) => [item.get(key).text() ?? "", item]));
}
