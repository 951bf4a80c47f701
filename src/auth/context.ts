import type { Secrets } from "../common/secrets.ts";
import type { HttpTarget } from "../target/target.ts";

/** What every step of OAuth works with. */
export interface AuthContext {
  target: HttpTarget;
  /** Learns each token and secret as soon as it is seen. */
  secrets: Secrets;
  /** Takes one line for `--debug`: never a header or a body. */
  debug(line: string): void;
  signal: AbortSignal;
  /** The flags that name the target again, for a command that we suggest. */
  targetFlags: string;
}

/** The `Authorization` header that the user gave, which no token ever replaces. */
export function ownAuthorization(target: HttpTarget): string | undefined {
  return Object.entries(target.headers).find(([name]) => /^authorization$/i.test(name))?.[1];
}

/** The target's URL without its query and its trailing slash: what a sign-in belongs to. */
export function canonicalUrl(target: HttpTarget): string {
  const { origin, pathname } = new URL(target.url);
  return origin + pathname.replace(/\/$/, "");
}
