import { asObject, asString, isObject, type JsonObject } from "../common/json.ts";
import { HEADER, META, modernEra } from "../protocol/era.ts";
import { ERROR } from "../protocol/jsonrpc.ts";
import { metaOf } from "../protocol/notifications.ts";
import { MODERN_VERSION, since } from "../protocol/versions.ts";

const LOOPBACK_HOST = /^(?:localhost|127\.0\.0\.1|\[::1\])(?::\d+)?$/i;

const MODERN_STATUS = new Map<unknown, number>([
  [ERROR.parse, 400],
  [ERROR.invalidRequest, 400],
  [ERROR.methodNotFound, 404],
  [ERROR.headerMismatch, 400],
  [ERROR.missingCapability, 400],
  [ERROR.unsupportedVersion, 400],
]);

/** Names the header that shows a request to come from a web page, or through another host name. */
export function foreignHeader(headers: Headers): string | undefined {
  const host = headers.get("host") ?? "";
  if (!LOOPBACK_HOST.test(host)) return "Host";
  const origin = headers.get("origin");
  return origin === null || origin === `http://${host}` ? undefined : "Origin";
}

/** Whether a message belongs to the modern era, and so to no session. */
export function isModern(message: JsonObject, headers: Headers): boolean {
  if (metaOf(message)[META.protocolVersion] !== undefined) return true;
  return message.method !== "initialize" && !headers.has(HEADER.session) &&
    since(headers.get(HEADER.version) ?? "", MODERN_VERSION);
}

/** Names a standard header of a modern request that is missing or differs from the body. */
export function mismatchedHeader(request: JsonObject, headers: Headers): string | undefined {
  const expected = modernEra(headers.get(HEADER.version) ?? MODERN_VERSION).headers(request);
  return Object.keys(expected).find((name) => {
    const given = headers.get(name);
    return given === null || decoded(given) !== decoded(expected[name]!);
  });
}

/**
 * Whether only its header makes a request modern. A server of both eras, which sees no header,
 * would take it for a legacy one.
 */
export function passesForLegacy(request: JsonObject): boolean {
  return metaOf(request)[META.protocolVersion] === undefined &&
    request.method !== "server/discover";
}

/** The HTTP status that the specification gives a modern reply. */
export function modernStatus(request: JsonObject, reply: JsonObject | undefined): number {
  const { code } = asObject(reply?.error);
  const meta = metaOf(request);
  const whole = asString(meta[META.protocolVersion]) && isObject(meta[META.clientCapabilities]);
  return code === ERROR.invalidParams && !whole ? 400 : MODERN_STATUS.get(code) ?? 200;
}

/** The bytes that a header value stands for, one to a character. */
function decoded(value: string): string | undefined {
  const encoded = /^=\?base64\?(.*)\?=$/.exec(value)?.[1];
  try {
    return encoded === undefined ? value : atob(encoded);
  } catch {
    return undefined;
  }
}
