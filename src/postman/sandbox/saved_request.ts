import type { Delivery } from "../../engine/model/delivery.ts";
import { Failure } from "../../common/failure.ts";
import {
  DELIVERY_HEADER,
  GUARDED_TOOL,
  nameMark,
  URL_SECRET,
  VARIABLE,
  withNames,
  withoutVariables,
} from "../names.ts";
import { type Pm, resolved, variable } from "./pm.ts";

const STRING_OR_COMMENT = /"(?:[^"\\]|\\.)*"|\/\/.*|\/\*[^]*?\*\//g;

/** How the request is to be sent. Undefined for a user's own that is not for the MCP server. */
export function deliveryOf(pm: Pm): Delivery | undefined {
  const carried = carriedBy(pm);
  if (carried) return carried;
  const endpoint = (url: string): string => absoluteUrl(url).replace(/\/?(?:[?#].*)?$/, "");
  const url = resolved(pm, pm.request.url.toString());
  if (endpoint(url) !== endpoint(variable(pm, VARIABLE.baseUrl))) return undefined;
  return /"method"\s*:\s*"initialize"/.test(pm.request.body?.raw ?? "") ? { session: "opens" } : {};
}

/** Whether the request is one that was generated, and so has our test script. */
export function isGenerated(pm: Pm): boolean {
  return carriedBy(pm)?.for === nameMark(pm.info.requestName);
}

function carriedBy(pm: Pm): Delivery & { for?: string } | undefined {
  const carrier = pm.request.headers.all().find(({ key }) => key === DELIVERY_HEADER);
  return carrier && JSON.parse(carrier.value);
}

/** A URL as Postman sends it: without a scheme, it is http. */
export function absoluteUrl(url: string): string {
  return /^\w+:\/\//.test(url.trim()) ? url.trim() : `http://${url.trim()}`;
}

/** The body as Postman would send it, and with the real name of its tool. */
export function resolvedBody(pm: Pm, { tool, step }: Delivery): string {
  let body = withNames(pm.request.body?.raw ?? "", step?.names, false);
  if (tool && body.includes(GUARDED_TOOL)) {
    body = body.replace(`"${GUARDED_TOOL}"`, () => withoutVariables(JSON.stringify(tool.name)));
  }
  body = resolved(pm, body);
  // Postman lets people write comments in a body, and strips them.
  if (/^\s*\/[/*]|[,{[\s]\/[/*]/.test(body)) {
    body = body.replace(STRING_OR_COMMENT, (part) => part[0] === '"' ? part : "");
  }
  return body;
}

/** Refuses a body that still has a variable in it, which the server would be blamed for. */
export function requireResolved(saved: string, body: string): void {
  const unset = body.match(/\{\{[^{}]+\}\}/g)?.find((it) => saved.includes(it));
  if (unset === undefined) return;
  throw new Failure("usage", `${unset} is not set; run the collection with its environment (-e)`);
}

/** Refuses a URL that lacks a part of its address, which the server would be blamed for. */
export function requireAddress(pm: Pm): void {
  for (const [whole, name] of String(pm.variables.get(VARIABLE.baseUrl)).matchAll(URL_SECRET)) {
    // A server may do without a query value.
    if (name!.startsWith("query_") || variable(pm, name!) !== "") continue;
    throw new Failure(
      "usage",
      `${whole} in ${VARIABLE.baseUrl} is empty; set it in the environment`,
    );
  }
}

/** Makes the request that Postman is about to send carry exactly this body and these headers. */
export function rewrite(pm: Pm, body: string, headers: Record<string, string>): void {
  const { request } = pm;
  if (request.body && body !== (request.body.raw ?? "")) request.body.raw = body;
  request.headers.remove(() => true);
  for (const [key, value] of Object.entries(headers)) request.headers.add({ key, value });
}
