import type { AuthContext } from "../../src/auth/context.ts";
import { Secrets } from "../../src/common/secrets.ts";
import type { OAuthSettings } from "../../src/target/target.ts";

/** What the command line would hand to the OAuth code for a URL. */
export function contextFor(url: string, oauth: OAuthSettings = {}): AuthContext {
  const settings = { protocolVersion: "auto", timeoutMs: 0, insecure: false, oauth };
  return {
    target: { kind: "http", url, shownUrl: url, urlSecrets: {}, headers: {}, ...settings },
    secrets: new Secrets(),
    debug: () => {},
    signal: new AbortController().signal,
    targetFlags: `--url ${url}`,
  };
}
