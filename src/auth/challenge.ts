import type { Challenge } from "./types.ts";

// A parameter, with a quoted or a bare value, or else a scheme. Bare values are not limited to
// the grammar's tokens, because servers leave URLs unquoted.
const PART = /([^\s,="]+)(?:\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*)))?/g;

/** The Bearer challenge among those of a `WWW-Authenticate` header (RFC 9110, 11.6.1). */
export function bearerChallenge(header: string | null | undefined): Challenge | undefined {
  let parameters: Map<string, string> | undefined;
  for (const [, name = "", quoted, bare] of (header ?? "").matchAll(PART)) {
    const value = quoted?.replace(/\\(.)/g, "$1") ?? bare;
    if (value !== undefined) parameters?.set(name.toLowerCase(), value);
    else if (parameters) break;
    else if (name.toLowerCase() === "bearer") parameters = new Map();
  }
  return parameters && {
    metadataUrl: parameters.get("resource_metadata") || undefined,
    scopes: scopesIn(parameters.get("scope")),
    error: parameters.get("error"),
  };
}

/** The scopes of a space-separated list. */
function scopesIn(text: string | undefined): string[] {
  return union((text ?? "").split(/\s+/).filter((scope) => scope !== ""));
}

/** Each scope once, in the order first seen. */
export function union(...lists: string[][]): string[] {
  return [...new Set(lists.flat())];
}

/** What to ask for at first: what the user says, else the challenge, else the server's metadata. */
export function firstScopes(
  given: string | undefined,
  challenge: Challenge | undefined,
  published: string[],
): string[] {
  return [scopesIn(given), challenge?.scopes].find((scopes) => scopes?.length) ?? published;
}
