/** The most redirects that one request follows. */
export const MOST_REDIRECTS = 5;

const FOLLOWED_STATUSES = [301, 302, 307, 308];
const REFERENCE = /^([a-z][a-z\d+.-]*:)?(?:\/\/(?:[^/?#]*@)?([^/?#]*))?([^?#]*)(\?[^#]*)?/i;

/** Where an answer redirects to, if it is a redirect that may be followed. */
export function locationIn(
  status: number | undefined,
  header: string | null | undefined,
): string | undefined {
  return FOLLOWED_STATUSES.includes(status ?? 0) && header || undefined;
}

/**
 * Resolves a URL that a server named, which must lie in the origin that the user named. A server
 * behind a TLS proxy often names itself with plain http; that is read as the same origin.
 * Postman's sandbox has no `URL`, so the result is always put together from the user's own origin.
 */
export function resolveInOrigin(
  location: string,
  from: string,
): { url: string } | { elsewhere: string } {
  const [, scheme = "", host = "", basePath = "", baseQuery = ""] = REFERENCE.exec(from)!;
  const cleaned = location.trim().replace(/[\t\r\n]/g, "").replace(/\\/g, "/");
  const [, nextScheme = scheme, nextHost, path = "", query] = REFERENCE.exec(cleaned)!;
  const [own, named] = [originOf(scheme, host), originOf(nextScheme, nextHost ?? host)];
  const behindProxy = [own, own.replace(/:\d+$/, "")].includes(named.replace(/^http:/, "https:"));
  if (named !== own && !(behindProxy && named.startsWith("http:"))) return { elsewhere: named };
  const isRelative = nextHost === undefined && !path.startsWith("/");
  const whole = !isRelative ? path : path ? basePath.replace(/[^/]*$/, "") + path : basePath;
  const rest = withoutDots(whole) + (query ?? (isRelative && !path ? baseQuery : ""));
  // Postman would resolve braces as a variable.
  return { url: own + rest.replace(/\{/g, "%7B") };
}

function originOf(scheme: string, host: string): string {
  return `${scheme}//${host}`.toLowerCase().replace(/^(http:.*):80$|^(https:.*):443$/, "$1$2");
}

function withoutDots(path: string): string {
  const kept: string[] = [];
  for (const segment of path.replace(/^\//, "").replace(/(^|\/)\.\.?$/, "$&/").split("/")) {
    if (segment === "..") kept.pop();
    else if (segment !== ".") kept.push(segment);
  }
  return `/${kept.join("/")}`;
}
