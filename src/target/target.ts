import type { JsonObject } from "../common/json.ts";
import type { Part, Setting } from "./expansion.ts";
import type { Field } from "./field.ts";

/** A server to talk to, however the user named it. */
export type Target = HttpTarget | StdioTarget;

/** What every target has. */
export interface TargetSettings {
  /** "auto", "legacy" or the date of a revision. */
  protocolVersion: string;
  /** The limit for each operation; 0 for none. */
  timeoutMs: number;
  /** Set when the target came from a config file. */
  config?: { file: string; server: string };
  /** Set when the target came from a saved Postman request. */
  saved?: SavedRequest;
}

/** A server behind a URL. Its transport is found by probing. */
export interface HttpTarget extends TargetSettings {
  kind: "http";
  /** The real URL. Credentials in it have moved to an `Authorization` header. */
  url: string;
  /** The URL as it may be shown or stored: each secret part is a `{{variable}}`. */
  shownUrl: string;
  /** The value of each variable in `shownUrl`, as it stands in the URL. */
  urlSecrets: Record<string, string>;
  headers: Record<string, string>;
  /** Skips the verification of TLS certificates. */
  insecure: boolean;
  /** Certificates to trust besides the usual ones, as PEM text. */
  caCertificates?: string;
  oauth: OAuthSettings;
}

/** What the user said about OAuth. All of it is optional. */
export interface OAuthSettings {
  clientId?: string;
  clientSecret?: string;
  /** Space-separated. */
  scope?: string;
  /** The port of the loopback redirect, for a client that is registered with one. */
  callbackPort?: number;
}

/** A server that we start, and talk to over its standard streams. */
export interface StdioTarget extends TargetSettings {
  kind: "stdio";
  command: string;
  args: string[];
  /** The command and its arguments as they may be shown: one that may be secret is undefined. */
  shownWords: (string | undefined)[];
  /** Added to the minimal environment, or to ours with `inheritEnv`. */
  env: Record<string, string>;
  inheritEnv: boolean;
  cwd?: string;
}

/** What a saved Postman request brings besides its server. */
export interface SavedRequest {
  /**
   * The params of the saved message, if it has this method and names this tool, prompt or URI.
   * Throws when a variable in it is not set.
   */
  paramsFor(method: string, subject: string): JsonObject | undefined;
}

/** A header or an environment variable. Of two with one name, the later wins. */
export type Entry = [name: string, value: Setting, place?: Field];

/** A server as a flag, a config file or a saved request describes it, before flags override. */
export type Description = Partial<TargetSettings> & (HttpDescription | StdioDescription);

/** Where a file has the URL or the command. */
interface Placed {
  place?: Field;
}

/** A server behind a URL. */
export interface HttpDescription extends Placed {
  kind: "http";
  url: Setting;
  headers: Entry[];
  insecure?: boolean;
  oauth?: { clientId?: Setting; clientSecret?: Setting; scope?: Setting; callbackPort?: number };
}

/** A server that we start. */
export interface StdioDescription extends Placed {
  kind: "stdio";
  words(): Part[][];
  env: Entry[];
  cwd?: string;
}
