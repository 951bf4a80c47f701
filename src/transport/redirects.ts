import { resolveInOrigin } from "../protocol/redirects.ts";
import type { HttpTarget } from "../target/target.ts";
import { splitUrl } from "../target/url.ts";
import { NoAnswer } from "./transport.ts";

/** Where a server is, and how that may be shown. */
export interface Address {
  url: string;
  shownUrl: string;
}

/** Resolves a URL that the server named. Throws unless it lies in the origin that the user named. */
export function withinOrigin(location: string, from: Address, role: string): URL {
  const next = resolveInOrigin(location, new URL(from.url).href);
  if ("url" in next) return new URL(next.url);
  throw new NoAnswer(
    "unreachable",
    `${from.shownUrl} gave a ${role} to another origin, ${next.elsewhere}.`,
    "Nothing is sent there unasked. If you trust it, give that address as the URL.",
  );
}

/**
 * The target's URL after a redirect, with its secrets as variables again. Where that cannot be
 * done, it is the URL that the user gave, which still leads there.
 */
export function shownAfterRedirect(target: HttpTarget, final: URL): string {
  const [shownPath = "", shownQuery] = target.shownUrl.split(/(?=\?)/, 2);
  const sameQuery = final.search === new URL(target.url).search;
  if (final.search !== "" && !(sameQuery && shownQuery)) return target.shownUrl;
  let path = final.origin + final.pathname;
  for (const [name, value] of Object.entries(target.urlSecrets)) {
    if (!shownPath.includes(`{{${name}}}`)) continue;
    if (value === "" || path.split(value).length !== 2) return target.shownUrl;
    path = path.split(value).join(`{{${name}}}`);
  }
  if (splitUrl(path).shownUrl !== path) return target.shownUrl;
  return final.search === "" ? path : path + shownQuery;
}
