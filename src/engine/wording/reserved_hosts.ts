import { isObject, type Json } from "../../common/json.ts";
import { EXAMPLE } from "./formats.ts";

const RESERVED =
  /(?:^|\.)(?:example\.(?:com|net|org)|example|test|invalid)$|^(?:192\.0\.2|198\.51\.100|203\.0\.113)\.\d+$/i;
// After "://" with any credentials, or after the "@" of an address.
const HOST_IN_TEXT =
  /(:\/\/(?:[^\s/@]{0,200}@)?|\w@(?=[\w-]+\.[a-z]))(\[[\da-f:.]+\]|[^\s/:?#"'<>,;)]+)/gi;
const BARE_ADDRESS = /^(?:\d{1,3}(?:\.\d{1,3}){3}|localhost)(?=$|[:/])/;
const BARE_NAME = /^[\w-]+(?:\.[\w-]+)*\.(?:com|net|org|io|dev|ai|app|gov|edu)(?=$|[:/])/i;
const ANY_NAME = /^[\w-]+(?:\.[\w-]+)+(?=$|[:/])/;

/**
 * The value with each real host, in a URL, an address or on its own, replaced by a reserved one.
 * It is the same value when there is none. `isHost` says that a bare name is known to be a host.
 */
export function withReservedHosts(value: Json, isHost: boolean): Json {
  if (typeof value === "string") return inText(value, isHost);
  if (!Array.isArray(value) && !isObject(value)) return value;
  const before = Object.entries<Json | undefined>(value);
  const after = before.map(([key, member]): [string, Json] => [
    key,
    withReservedHosts(member ?? null, isHost),
  ]);
  if (after.every(([, member], index) => member === before[index]![1])) return value;
  return Array.isArray(value) ? after.map(([, member]) => member) : Object.fromEntries(after);
}

function inText(text: string, isHost: boolean): string {
  const reserved = (host: string): string => {
    if (RESERVED.test(host)) return host;
    return /^[\d.]+$/.test(host) ? EXAMPLE.ipv4 : EXAMPLE.host;
  };
  return text
    .replace(HOST_IN_TEXT, (_, before: string, host: string) => before + reserved(host))
    .replace(BARE_ADDRESS, reserved)
    .replace(isHost ? ANY_NAME : BARE_NAME, reserved);
}
