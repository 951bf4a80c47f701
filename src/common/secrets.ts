import { spellingsIn } from "./escapes.ts";
import { isObject, type Json, mapStrings } from "./json.ts";
import { wordsOf } from "./text.ts";

/** What stands where a secret was. */
export const REDACTED = "[redacted]";

/** Where a value is hidden. Each place includes those before it; a message is prose. */
const REACH = { prose: 0, data: 1, identifiers: 2 } as const;

const IDENTIFIER_KEY = /^(?:name|uri|uriTemplate|enum|const|required|pattern|\$ref|mimeType)$/;

const CREDENTIAL_WORD =
  /(?:token|secret|pass(?:word|wd|phrase)|credential|cookie|\b(?:api|access)?key)s?\b|\b(?:o?auth|authorization|bearer|jwt|pass|pat|\w+ pwd|session|sig|signature)\b/;
const ABOUT_A_CREDENTIAL =
  /\b(?:mode|type|method|provider|ur[il]|endpoint|file|path|dir|sock|name|header|scopes?)$|\b(?:no|sort|partition|primary|project|space|cache|public) (?:key|auth)$/;
/** Values that choose a setting, most of them words of our own messages. */
const SETTING =
  /^(?:true|false|none|null|yes|off|(?:en|dis)abled|default|required|basic|bearer|oauth2?|server|client|request|connect|resources|prompts|warning|localhost|application\/json)$/i;
const ROOTED_PATH = /^(?:~|\.\.?|[A-Za-z]:)?[/\\][^+=]*$/;
const FILE_NAME = /^[^=@]*\.(?:jsonc?|ya?ml|toml|xml|html|txt|md|csv|log|db|pem|[cm]?[jt]s|py|sh)$/;
const NAMED_PART = /([\w-]{1,64})["']?(?:=|: ?)["']?((?:\w+ )?[^\s"',;&]+)/g;

interface Secret {
  spellings: string[];
  reach: number;
  /** Its name says that it is a credential. */
  named: boolean;
  /** It is so plain that it may occur by chance, and is hidden only where it stands alone. */
  plain: boolean;
}

/** Whether the name of a header, variable, flag or query parameter says it holds a credential. */
export function namesCredential(name: string): boolean {
  const words = wordsOf(name).join(" ");
  return CREDENTIAL_WORD.test(words) && !ABOUT_A_CREDENTIAL.test(words);
}

/**
 * The values that a user handed over and that must not be shown. Every one is hidden in messages.
 * The surer we are that one is a credential, the more of a server's contract it is hidden in:
 * `X-Tenant: acme-2024` must not rewrite the name, enum or URI that a test is made from.
 */
export class Secrets {
  private readonly known = new Map<string, Secret>();
  private readonly shown: string[] = [];
  private readonly issued = new Set<string>();

  /** Remembers a value, given under the name of a header, variable, flag or parameter. */
  add(value: string, name = ""): void {
    const named = namesCredential(name);
    this.remember(value, named);
    // A server may quote just a part: a token without its scheme, a cookie, a line of a key.
    const parts = named ? value.split(/\r?\n/).filter((line) => line.length >= 16) : [];
    for (const [, key = "", part = ""] of value.matchAll(NAMED_PART)) {
      if (namesCredential(key) || (named && looksRandom(part))) parts.push(part);
    }
    for (const part of parts) this.remember(part, true);
    for (const part of [value, ...parts]) {
      this.remember(/^(?:bearer|basic|token) +(\S+)$/i.exec(part)?.[1] ?? "", true);
    }
    const password = basicPassword(value) ?? urlPassword(value);
    if (password) this.add(password, "password");
  }

  /** Remembers a credential that the server gave out on request, and so has not leaked. */
  addIssued(value: string): void {
    if (this.known.has(value)) return;
    this.issued.add(value);
    this.remember(value, true);
  }

  /** Takes text that we show anyway, such as a file's path. Only a credential in it is hidden. */
  allow(text: string): void {
    this.shown.push(text);
    for (const [value, { named }] of this.known) {
      if (!named && text.includes(value)) this.known.delete(value);
    }
  }

  /** A message without any known secret. Redact before cutting text short. */
  redact(text: string): string {
    return this.known.size > 0 ? hide(text, this.foundIn(text), REACH.prose) : text;
  }

  /** Whether text holds a value that is a credential by its name or form, and `except` does not. */
  holdsCredential(text: string, except = ""): boolean {
    return [...this.known].some(([value, { spellings, reach, plain }]) =>
      reach > REACH.prose && !plain && !this.issued.has(value) && spellings.some((it) =>
        text.includes(it)
      ) &&
      !spellings.some((it) => except.includes(it))
    );
  }

  /** What a server published, without its secrets. The value itself when it holds none. */
  redactData<T extends Json>(data: T): T {
    const found = this.known.size > 0 ? this.foundIn(JSON.stringify(data)) : [];
    if (found.length === 0) return data;
    const terms = JSON.stringify(data, (key, value) => isProse(key, value) ? undefined : value);
    // A word that the contract itself uses stays in its descriptions too.
    const secret = found.filter(([text, { named, reach }]) =>
      named || reach > REACH.prose || !terms.includes(text)
    );
    return hideInData(data, "", secret) as T;
  }

  private remember(value: string, named: boolean): void {
    if (!isWorthHiding(value, named) || this.known.get(value)?.named) return;
    if (!named && this.shown.some((text) => text.includes(value))) return;
    const plain = /^(?:[a-z]{1,11}|\d{1,7}|.{1,5})$/i.test(value);
    const reach = reachOf(value, named, plain);
    this.known.set(value, { spellings: spellingsOf(value), reach, named, plain });
  }

  /** Each spelling of the secrets in a text, longest first, so that one within another goes whole. */
  private foundIn(text: string): [string, Secret][] {
    const escapedIn = spellingsIn(text);
    return [...this.known]
      .flatMap(([value, secret]) => {
        const escaped = /[^a-z\d]/i.test(value) ? escapedIn(value) : [];
        // The text may be the JSON of what is then redacted.
        const outOfJson = escaped.map((it) => it.replace(/\\(["\\])/g, "$1"));
        const spellings = [...secret.spellings, ...escaped, ...outOfJson];
        if (!spellings.some((spelling) => text.includes(spelling))) return [];
        return [...new Set(spellings)].map((it): [string, Secret] => [it, secret]);
      })
      .sort(([a], [b]) => b.length - a.length);
  }
}

/** The password within a URL, such as a connection string. */
export function urlPassword(text: string): string | undefined {
  return /:\/\/[^\s/:@]{0,100}:([^\s/@]{1,200})@/.exec(text)?.[1];
}

/** The secret within Basic credentials, which a server that refuses them may quote decoded. */
function basicPassword(header: string): string | undefined {
  const encoded = /^basic +([a-z\d+/]+={0,2})$/i.exec(header)?.[1];
  if (!encoded) return undefined;
  try {
    // Postman's sandbox has no TextDecoder.
    const pair = decodeURIComponent(escape(atob(encoded)));
    // A user name without a password is a token.
    return /:(.+)/.exec(pair)?.[1] ?? pair.slice(0, -1);
  } catch {
    return undefined;
  }
}

/** Hiding "1", "true" or a path everywhere would garble messages and protect nothing. */
function isWorthHiding(value: string, named: boolean): boolean {
  if (value.length < 3 || SETTING.test(value)) return false;
  const isFile = FILE_NAME.test(value) && !value.includes("://");
  if (named) return !(isFile && /[/\\]/.test(value));
  if (isFile || ROOTED_PATH.test(value)) return false;
  return value.length >= 6 || (value.length >= 4 && /[a-z]/i.test(value) && /\d/.test(value));
}

function reachOf(value: string, named: boolean, plain: boolean): number {
  if (!named) return looksRandom(value) ? REACH.data : REACH.prose;
  // The password "postgres" is also the name of a server, a tool and a database.
  if (plain && value.length <= 8) return REACH.prose;
  return /^[a-z_-]{1,19}$/i.test(value) ? REACH.data : REACH.identifiers;
}

/** Whether a value is unlike any word, name or URL. */
export function looksRandom(value: string): boolean {
  if (value.length < 12 || /\s|:\/\//.test(value)) return false;
  return namesCredential(value) ||
    value.split(/[^a-z\d]/i).some((run) =>
      run.length >= 16 || (run.length >= 6 && /\d/.test(run) && /\D/.test(run))
    );
}

/** The value as it is, in JSON, in JSON within JSON, in a URL, in a form and in HTML. */
function spellingsOf(value: string): string[] {
  const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);
  const inUrl = encodeURIComponent(value.replace(/\p{Surrogate}/gu, "\ufffd"));
  const inForm = inUrl.replace(/%20/g, "+")
    .replace(/[!'()]/g, (it) => `%${it.charCodeAt(0).toString(16)}`);
  const inHtml = value.replace(/&/g, "&amp;").replace(/</g, "&lt;").replace(/>/g, "&gt;")
    .replace(/"/g, "&quot;").replace(/'/g, "&#39;");
  const once = [value, inJson(value), inUrl, inForm, inHtml];
  return [...new Set([...once, ...once.map(inJson)])];
}

function isProse(key: string, value: unknown): boolean {
  return typeof value === "string" && /^(?:description|title|instructions)$/.test(key);
}

function hideInData(
  value: Json | undefined,
  key: string,
  found: [string, Secret][],
): Json | undefined {
  // What a server calls itself identifies nothing in a request.
  if (key === "server_info") return mapStrings(value, (text) => hide(text, found, REACH.data));
  if (typeof value === "string") {
    const place = isProse(key, value) ? "prose" : IDENTIFIER_KEY.test(key) ? "identifiers" : "data";
    return hide(value, found, REACH[place]);
  }
  if (Array.isArray(value)) return value.map((item) => hideInData(item, key, found)!);
  // A frozen object is a large integer kept as its source text.
  if (!isObject(value) || Object.isFrozen(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, member]) => [
      hide(name, found, REACH.identifiers),
      hideInData(member, name, found),
    ]),
  );
}

function hide(text: string, found: [string, Secret][], place: number): string {
  for (const [spelling, { reach, named, plain }] of found) {
    text = text.split(spelling).reduce((done, after, index, pieces) => {
      const before = pieces[index - 1]!.slice(-3);
      const hidden = reach >= place && (!plain || standsAlone(before, after));
      return done + (hidden || (named && isInUrl(before, after)) ? REDACTED : spelling) + after;
    });
  }
  return text;
}

/** Not so in "reports", "report.xml" or "out/report", but after an escape such as `\n`. */
function standsAlone(before: string, after: string): boolean {
  const joinedBefore = /\w[./-]?$/.test(before) && !/\\[nrt]$|%\w\w$/.test(before);
  return !joinedBefore && !/^[./-]?\w/.test(after);
}

/** Whether this is the place of a URL's password or query value. */
function isInUrl(before: string, after: string): boolean {
  return before.endsWith("=") ? /^(?:&|$)/.test(after) : before.endsWith(":") && after[0] === "@";
}
