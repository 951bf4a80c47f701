import { type Json, mapStrings } from "./json.ts";

/** What stands where a secret was. */
export const REDACTED = "[redacted]";

const CREDENTIAL_NAME = /key|token|secret|auth|pass|pwd|credential|cookie|session|sig|bearer/i;

/** Whether the name of a header, variable, flag or query parameter says it holds a credential. */
export function namesCredential(name: string): boolean {
  return CREDENTIAL_NAME.test(name);
}

/**
 * The values that a user handed over and that must not be shown. Every one is hidden in messages.
 * Only credentials are hidden in a server's contract: `X-Stage: production` must not rewrite an
 * enum that lists "production".
 */
export class Secrets {
  private readonly all = new Set<string>();
  private readonly credentials = new Set<string>();

  /** Remembers a value, given under the name of a header, variable, flag or parameter. */
  add(value: string, name = ""): void {
    const named = namesCredential(name);
    // Hiding "1" or "true" everywhere would garble messages and protect nothing.
    if (value.length < (named ? 4 : 6) || /^(true|false|none|null)$/i.test(value)) return;
    const credential = (named && value.length >= 6) || looksRandom(value);
    for (const spelling of [value, JSON.stringify(value).slice(1, -1), urlEncoded(value)]) {
      this.all.add(spelling);
      if (credential) this.credentials.add(spelling);
    }
    const afterScheme = /^(?:bearer|basic|token) +(\S+)$/i.exec(value)?.[1];
    if (afterScheme) this.add(afterScheme, "token");
  }

  /** A message without any known secret. Redact before cutting text short. */
  redact(text: string): string {
    return replaceAll(text, this.all);
  }

  /** Data from a server without any known credential. The value itself when it holds none. */
  redactData<T extends Json>(data: T): T {
    if (this.credentials.size === 0) return data;
    const text = JSON.stringify(data);
    if (![...this.credentials].some((secret) => text.includes(secret))) return data;
    return mapStrings(data, (string) => replaceAll(string, this.credentials));
  }
}

function looksRandom(value: string): boolean {
  const isPath = /^(?:[/~.]|[A-Za-z]:\\)/.test(value);
  const hasPassword = /^\w[\w+.-]*:\/\/[^/@]*:[^/@]*@/.test(value);
  const mixed = /\d/.test(value) && /[a-z]/i.test(value) && !/\s|:\/\//.test(value);
  return hasPassword || (!isPath && mixed && value.length >= 12);
}

function urlEncoded(value: string): string {
  return encodeURIComponent(value.replace(/\p{Surrogate}/gu, "\ufffd"));
}

function replaceAll(text: string, secrets: Set<string>): string {
  const present = [...secrets].filter((secret) => text.includes(secret));
  // Longest first, so that a secret that contains another goes whole.
  present.sort((a, b) => b.length - a.length);
  return present.reduce((rest, secret) => rest.split(secret).join(REDACTED), text);
}
