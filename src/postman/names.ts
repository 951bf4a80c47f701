import { digest } from "../common/digest.ts";

import type { ClientSide } from "../engine/answering/answers.ts";

/** The variables that a collection and its script share. */
export const VARIABLE = {
  baseUrl: "baseUrl",
  protocolVersion: "protocolVersion",
  sessionId: "mcpSessionId",
  directUrls: "mcpDirectUrls",
  allowWrites: "allowWrites",
  strict: "strict",
  tokenUrl: "oauthTokenUrl",
  scope: "oauthScope",
  resource: "oauthResource",
  clientId: "oauthClientId",
  clientSecret: "oauthClientSecret",
} as const;

/** A variable for a secret part of the server's URL. */
export const URL_SECRET = /\{\{((?:path|query|url)_\w+)\}\}/g;

/** The disabled header on which a request carries its Delivery, for the pre-request step. */
export const DELIVERY_HEADER = "X-Mcp2postman";

/** What that header holds under `for`. A user's copy, which may lack our test script, has another name. */
export function nameMark(name: string): string {
  return digest(name, 4);
}

/** What a switched-off request has in place of its tool's name, until the guard lets it pass. */
export const GUARDED_TOOL = "{{guardedTool}}";

/** What the collection's script is told once, beside the library. */
export interface ScriptSettings {
  /** The revision of the suite. */
  version: string;
  /** What is declared to the server, and said when it asks. */
  client?: ClientSide;
  /** The variables whose values must not appear in a message. */
  secrets: string[];
  /** The token endpoint wants the client's secret in the body, not in a header. */
  secretInBody?: boolean;
}

/** JSON text in which Postman finds no `{{variable}}`. It still means the same. */
export function withoutVariables(json: string): string {
  return json.includes("{{") ? json.replace(/\{\{/g, "{\\u007b") : json;
}

/** JSON text in which the `{{names}}` of a step stand as they were written, or are hidden from Postman. */
export function withNames(json: string, names: string[] = [], shown: boolean): string {
  return names.reduce((text, name) => {
    const forms = [`{{${name}}}`, withoutVariables(`{{${name}}}`)];
    return text.split(forms[+shown]!).join(forms[+!shown]);
  }, json);
}
