import { isLoopback } from "../protocol/tokens.ts";

const MOST_COOKIES = 100;
const LONGEST_COOKIE = 4_096;

interface Cookie {
  /** `name=value`. */
  pair: string;
  path: string;
  expires: number;
}

/** The cookies of one origin for one command, kept by RFC 6265, as Postman keeps them. */
export class CookieJar {
  private readonly cookies = new Map<string, Cookie>();

  /** `onValue` hears each value, which must not be shown. */
  constructor(private readonly onValue: (value: string, name: string) => void) {}

  /** Takes the `Set-Cookie` headers of an answer. */
  take(headers: string[], from: string): void {
    for (const header of headers.filter(({ length }) => length <= LONGEST_COOKIE)) {
      const url = new URL(from);
      const [[name, value] = ["", ""], ...rest] = header.split(";").map(nameAndValue);
      if (name === "" || value === undefined) continue;
      this.onValue(value.replace(/^"(.*)"$/, "$1"), name);
      const attributes = new Map(rest.map(([key, text = ""]) => [key.toLowerCase(), text]));
      const domain = attributes.get("domain")?.replace(/^\./, "").toLowerCase();
      if (domain && !`.${url.hostname}`.endsWith(`.${domain}`)) continue;
      if (attributes.has("secure") && url.protocol !== "https:" && !isLoopback(from)) continue;
      const given = attributes.get("path");
      const path = given?.startsWith("/") ? given : url.pathname.replace(/\/[^/]*$/, "") || "/";
      const cookie = { pair: `${name}=${value}`, path, expires: expiryOf(attributes) };
      this.cookies.set(`${name};${path}`, cookie);
      if (this.cookies.size > MOST_COOKIES) this.cookies.delete(this.cookies.keys().next().value!);
    }
  }

  /** The headers with the cookies for a URL, after any that the user gave. */
  addTo(headers: Record<string, string>, url: string): Record<string, string> {
    if (this.cookies.size === 0) return headers;
    const place = `${new URL(url).pathname}/`;
    const pairs = [...this.cookies.values()]
      .filter(({ path, expires }) => expires > Date.now() && isWithin(place, path))
      .sort((a, b) => b.path.length - a.path.length).map(({ pair }) => pair);
    if (pairs.length === 0) return headers;
    const name = Object.keys(headers).find((name) => name.toLowerCase() === "cookie") ?? "cookie";
    return { ...headers, [name]: [headers[name], ...pairs].filter(Boolean).join("; ") };
  }
}

function isWithin(place: string, path: string): boolean {
  return path.endsWith("/") ? place.slice(0, -1).startsWith(path) : place.startsWith(`${path}/`);
}

function nameAndValue(text: string): [name: string, value?: string] {
  const [name = "", value] = text.split(/=(.*)/s);
  return [name.trim(), value?.trim()];
}

function expiryOf(attributes: Map<string, string>): number {
  const maxAge = attributes.get("max-age") ?? "";
  if (/^-?\d+$/.test(maxAge)) return Date.now() + Number(maxAge) * 1000;
  const date = Date.parse(attributes.get("expires") ?? "");
  return Number.isNaN(date) ? Infinity : date;
}
