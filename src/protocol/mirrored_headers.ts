import { asArray, asObject, getOwn, isObject, type Json, type JsonObject } from "../common/json.ts";
import { show } from "../common/text.ts";
import { subschemasOf } from "./subschemas.ts";

/** A tool parameter that `x-mcp-header` copies into the header `Mcp-Param-<name>`. */
export interface Mirror {
  name: string;
  /** The chain of property names that leads to the value. */
  path: string[];
}

const NAME_SOURCE: Record<string, string> = {
  "tools/call": "name",
  "prompts/get": "name",
  "resources/read": "uri",
  "tasks/get": "taskId",
  "tasks/update": "taskId",
  "tasks/cancel": "taskId",
};
const HEADER_TOKEN = /^[!#$%&'*+.^_`|~0-9A-Za-z-]+$/;

/** Whether text may be the name of an HTTP header. */
export function isHeaderName(text: string): boolean {
  return HEADER_TOKEN.test(text);
}

/** `Mcp-Method`, `Mcp-Name` and `Mcp-Param-*` for a modern request. */
export function mirroredHeaders(message: JsonObject, mirrors: Mirror[]): Record<string, string> {
  const headers: Record<string, string> = {};
  if (typeof message.method !== "string") return headers;
  headers["Mcp-Method"] = encodeHeaderValue(message.method);
  const params = asObject(message.params);
  const source = getOwn(NAME_SOURCE, message.method);
  const name = source && params[source];
  if (typeof name === "string") headers["Mcp-Name"] = encodeHeaderValue(name);
  for (const { name, path } of mirrors) {
    const value = path.reduce((at, key) => getOwn(asObject(at), key), params.arguments);
    if (value === undefined || typeof value === "object") continue;
    headers[`Mcp-Param-${name}`] = encodeHeaderValue(String(value));
  }
  return headers;
}

/** A value as it travels in a mirrored header: plain when that is safe, else in Base64. */
export function encodeHeaderValue(value: string): string {
  const plain = /^(?! )[ -~]*$/.test(value) && !value.endsWith(" ") &&
    !(value.startsWith("=?base64?") && value.endsWith("?=")) &&
    // Postman would take these braces for a variable.
    !value.includes("{{");
  return plain ? value : inBase64(value);
}

/** A header value in the Base64 form, which any value may take. */
export function inBase64(value: string): string {
  // Postman's sandbox has no TextEncoder.
  const bytes = encodeURIComponent(value.replace(/\p{Surrogate}/gu, "\ufffd"))
    .replace(/%(..)/g, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
  return `=?base64?${btoa(bytes)}?=`;
}

/** The `x-mcp-header` annotations of an input schema. Any problem makes the whole tool invalid. */
export function readMirrors(
  inputSchema: Json | undefined,
): { mirrors: Mirror[]; problems: string[] } {
  const mirrors: Mirror[] = [];
  const problems: string[] = [];
  const taken = new Set<string>();
  const visit = (schema: Json | undefined, path: string[] | undefined): void => {
    if (!isObject(schema)) return;
    const name = schema["x-mcp-header"];
    if (name !== undefined) {
      const problem = annotationProblem(name, schema, path, taken);
      if (problem) problems.push(`x-mcp-header ${show(name)} ${problem}`);
      else mirrors.push({ name: name as string, path: path! });
      taken.add(String(show(name)).toLowerCase());
    }
    for (const { keyword, key, schema: inner } of subschemasOf(schema)) {
      visit(inner, path && keyword === "properties" ? [...path, key!] : undefined);
    }
  };
  visit(inputSchema, []);
  return { mirrors, problems };
}

function annotationProblem(
  name: Json,
  schema: JsonObject,
  path: string[] | undefined,
  taken: Set<string>,
): string | undefined {
  if (typeof name !== "string" || !isHeaderName(name)) return "is not a valid header name";
  if (taken.has(show(name).toLowerCase())) return "is used twice";
  if (!path?.length) return "is not on a property reached through `properties` alone";
  const branches = [schema, ...asArray(schema.anyOf), ...asArray(schema.oneOf)];
  const types = branches.flatMap((branch) => asObject(branch).type ?? []);
  // Null may stand beside a type that is allowed; the header is then left out.
  const type = types.find((type) => type === "number" || type === "object" || type === "array") ??
    (types.every((type) => type === "null") ? types[0] : undefined);
  return type ? `is on a property of type ${type}, not string, integer or boolean` : undefined;
}
