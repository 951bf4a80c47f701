const RENEWAL_MARGIN_MS = 30_000;

/** When to renew a token, shortly before it expires. Undefined when it names no lifetime. */
export function renewalTime(askedAt: number, expiresIn: unknown): number | undefined {
  const lifetime = Number(expiresIn) * 1000;
  return lifetime > 0 ? askedAt + lifetime - Math.min(RENEWAL_MARGIN_MS, lifetime / 2) : undefined;
}

/** What follows "Basic" in a client's header: RFC 6749, 2.3.1, encodes each half first. */
export function basicCredentials(id: string, secret: string): string {
  return btoa(`${encodeURIComponent(id)}:${encodeURIComponent(secret)}`);
}

/** Whether a URL names this machine, the one place where a token needs no TLS. */
export function isLoopback(url: string): boolean {
  return /^https?:\/\/(?:localhost|127(?:\.\d+){3}|\[::1\])(?::\d+)?(?:[/?]|$)/i.test(url);
}
