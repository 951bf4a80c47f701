import { Failure } from "../common/failure.ts";
import { isLoopback } from "../protocol/tokens.ts";
import { optionalVariable, permittedVariable } from "../system/environment.ts";

const VARIABLES = ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"]
  .flatMap((name) => [name, name.toLowerCase()]);

/** Reads an environment variable; an empty one is undefined. */
type Read = (name: string) => string | undefined;

/** Whether we may read the proxy variables. Deno's `fetch` obeys them even when we may not. */
export function seesProxyVariables(): boolean {
  return VARIABLES.every((variable) =>
    Deno.permissions.querySync({ name: "env", variable }).state === "granted"
  );
}

/** Whether a URL names this machine, which a proxy would take for its own. */
export function isThisMachine(url: URL): boolean {
  return isLoopback(url.origin) ||
    /^(?:(?:.+\.)?localhost\.?|0\.0\.0\.0|\[::(?:ffff:7f..:\w+)?\])$/.test(url.hostname);
}

/** The proxy that a URL is reached through, if any. */
export function proxyFor(url: URL, read: Read = optionalVariable): URL | undefined {
  const either = (name: string): string | undefined => read(name) ?? read(name.toLowerCase());
  const name = [`${url.protocol.slice(0, -1).toUpperCase()}_PROXY`, "ALL_PROXY"].find(either);
  if (!name || isThisMachine(url)) return undefined;
  if (either("NO_PROXY")?.split(/[\s,]+/).some((entry) => covers(entry, url))) return undefined;
  const text = either(name)!.trim();
  const proxy = URL.parse(text.includes("://") ? text : `http://${text}`);
  if (proxy && /^(?:https?|socks5h?):$/.test(proxy.protocol)) return proxy;
  // The value may hold a password, so it is not quoted.
  const hint =
    "Write it as http://HOST:PORT, https://… or socks5://…, or list the host in NO_PROXY.";
  throw new Failure("usage", `${name} is not the address of a proxy.`, hint);
}

/** Whether any proxy variable is set, so that Deno's default client cannot be left to itself. */
export function hasProxyVariables(): boolean {
  return VARIABLES.some(optionalVariable);
}

/** Runs `create` with only this proxy in the environment, the one place where a client looks. */
export function withOnlyProxy<T>(proxy: URL | undefined, create: () => T): T {
  const saved = VARIABLES.map((name) => [name, permittedVariable(name)] as const);
  for (const name of VARIABLES) Deno.env.delete(name);
  if (proxy) {
    // Deno ignores a proxy that has a user and no colon.
    const user = proxy.username && `${proxy.username}:${proxy.password}@`;
    Deno.env.set("ALL_PROXY", `${proxy.protocol}//${user}${proxy.host}`);
  }
  try {
    return create();
  } finally {
    Deno.env.delete("ALL_PROXY");
    for (const [name, value] of saved) if (value !== undefined) Deno.env.set(name, value);
  }
}

/** Whether an entry of NO_PROXY covers a URL: `*`, a domain, an address or a range, with any port. */
function covers(entry: string, url: URL): boolean {
  if (entry === "*") return true;
  const [, address = entry, bits] = /^(.+)\/(\d+)$/.exec(entry) ?? [];
  const isBareIpv6 = /^[^[]*:.*:/.test(address);
  const host = isBareIpv6 ? `[${address}]` : address.replace(/^\*?\./, "");
  const port = /:(\d+)$/.exec(host)?.[1];
  if (port && port !== (url.port || (url.protocol === "https:" ? "443" : "80"))) return false;
  const listed = URL.parse(`http://${host}`)?.hostname;
  if (!listed) return false;
  if (bits === undefined) return `.${url.hostname}`.endsWith(`.${listed}`);
  const [range, own] = [bitsOf(listed), bitsOf(url.hostname)];
  return range !== "" && range.length === own.length &&
    own.startsWith(range.slice(0, Number(bits)));
}

/** An IP address in binary digits; empty for a name. */
function bitsOf(hostname: string): string {
  const binary = (parts: string[], radix: number, width: number): string =>
    parts.map((part) => parseInt(part, radix).toString(2).padStart(width, "0")).join("");
  if (/^[\d.]+$/.test(hostname)) return binary(hostname.split("."), 10, 8);
  if (!hostname.startsWith("[")) return "";
  const [head = "", tail = ""] = hostname.slice(1, -1).split("::")
    .map((half) => binary(half.split(":").filter(Boolean), 16, 16));
  return head + tail.padStart(128 - head.length, "0");
}
