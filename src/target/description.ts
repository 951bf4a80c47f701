import type { Part, Setting } from "./expansion.ts";
import type { TargetSettings } from "./target.ts";

/** A header or an environment variable. Of two with one name, the later wins. */
export type Entry = [name: string, value: Setting];

/** A server as a flag, a config file or a saved request describes it, before flags override. */
export type Description = Partial<TargetSettings> & (HttpDescription | StdioDescription);

/** A server behind a URL. */
export interface HttpDescription {
  kind: "http";
  url: Setting;
  headers: Entry[];
  insecure?: boolean;
  oauth?: { clientId?: Setting; clientSecret?: Setting; scope?: Setting; callbackPort?: number };
}

/** A server that we start. */
export interface StdioDescription {
  kind: "stdio";
  words(): Part[][];
  env: Entry[];
  cwd?: string;
}
