import { optionalVariable } from "../system/environment.ts";
import { Failure } from "../common/failure.ts";
import { LONGEST_TIMER_MS } from "../common/limits.ts";
import { namesCredential, type Secrets } from "../common/secrets.ts";
import { isHeaderName } from "../protocol/mirrored_headers.ts";
import { addValueSecrets, publicWords } from "./command.ts";
import { type Part, textOf } from "./expansion.ts";
import type { Field } from "./field.ts";
import type {
  Description,
  Entry,
  HttpDescription,
  HttpTarget,
  OAuthSettings,
  StdioDescription,
  StdioTarget,
  Target,
  TargetSettings,
} from "./target.ts";
import { addUrlSecrets, splitUrl } from "./url.ts";

const DEFAULT_TIMEOUT_MS = 60_000;
const CLIENT_SECRET_VARIABLE = "MCP2POSTMAN_CLIENT_SECRET";

/** What the flags say. Each wins over the description. */
export interface Overrides {
  protocolVersion?: string;
  timeoutMs?: number;
  headers: Entry[];
  insecure: boolean;
  caCertificates?: string;
  oauth: Omit<OAuthSettings, "clientSecret">;
  env: Entry[];
  inheritEnv: boolean;
}

/** Expands and checks a description, and remembers each secret in it. */
export function buildTarget(server: Description, flags: Overrides, secrets: Secrets): Target {
  const timeoutMs = flags.timeoutMs ?? server.timeoutMs ?? DEFAULT_TIMEOUT_MS;
  const settings: TargetSettings = {
    protocolVersion: flags.protocolVersion ?? server.protocolVersion ?? "auto",
    timeoutMs: Math.min(Math.ceil(timeoutMs), LONGEST_TIMER_MS),
    config: server.config,
    saved: server.saved,
  };
  return server.kind === "http"
    ? { ...settings, ...httpFields(server, flags, secrets) }
    : { ...settings, ...stdioFields(server, flags, secrets) };
}

function httpFields(
  server: HttpDescription,
  flags: Overrides,
  secrets: Secrets,
): Omit<HttpTarget, keyof TargetSettings> {
  const parts = trimmed(server.url());
  addUrlSecrets(textOf(parts), secrets);
  checkAt(server.place, () => checkUrl(textOf(parts)));
  const { authorization, ...urls } = splitUrl(parts);
  secrets.allow(urls.shownUrl);
  const fromUrl: Entry[] = [];
  if (authorization) fromUrl.push(["Authorization", () => [{ text: authorization }]]);
  return {
    kind: "http",
    ...urls,
    headers: resolveHeaders([...fromUrl, ...server.headers, ...flags.headers], secrets),
    insecure: flags.insecure || server.insecure === true,
    caCertificates: flags.caCertificates,
    oauth: oauthSettings(server.oauth ?? {}, flags.oauth, secrets),
  };
}

function trimmed(parts: Part[]): Part[] {
  const first = parts.findIndex((part) => part.text.trim() !== "");
  const last = parts.findLastIndex((part) => part.text.trim() !== "");
  return parts.slice(first, last + 1).map((part, index) => {
    const text = index === 0 ? part.text.trimStart() : part.text;
    return { ...part, text: first + index === last ? text.trimEnd() : text };
  });
}

/** No message quotes the URL: the secrets of a malformed one cannot be told from the rest. */
function checkUrl(url: string): void {
  if (!/^https?:\/\/[^/\\]/i.test(url)) {
    throw new Failure(
      "usage",
      "The server's URL does not start with http:// or https:// and a host.",
      'Write it in full, as in http://localhost:3000/mcp. A local program is --stdio, or a "command".',
    );
  }
  if (!URL.canParse(url) || /\p{Cc}/u.test(url)) {
    const hint = "Check its host and port. In a password, write / ? # as %2F %3F %23.";
    throw new Failure("usage", "The server's URL is malformed.", hint);
  }
}

function oauthSettings(
  described: NonNullable<HttpDescription["oauth"]>,
  flags: Overrides["oauth"],
  secrets: Secrets,
): OAuthSettings {
  const clientId = flags.clientId ?? (described.clientId && textOf(described.clientId()));
  // The file's secret belongs to the file's client, not to one that a flag names.
  const inFile = flags.clientId === undefined ? described.clientSecret : undefined;
  const clientSecret = clientId
    ? optionalVariable(CLIENT_SECRET_VARIABLE) || (inFile && textOf(inFile()))
    : undefined;
  if (clientSecret) secrets.add(clientSecret, "client secret");
  return {
    clientId: clientId || undefined,
    clientSecret: clientSecret || undefined,
    scope: flags.scope ?? (described.scope && textOf(described.scope())),
    callbackPort: flags.callbackPort ?? described.callbackPort,
  };
}

function stdioFields(
  server: StdioDescription,
  flags: Overrides,
  secrets: Secrets,
): Omit<StdioTarget, keyof TargetSettings> {
  const words = server.words();
  const [command = "", ...args] = words.map(textOf);
  checkAt(server.place, () => checkProgram(command));
  const settings = new Map([...server.env, ...flags.env].map(([name, setting]) => [name, setting]));
  const env = [...settings].map(([name, setting]) => {
    const value = textOf(setting());
    addValueSecrets(value, name, secrets);
    return [name, value] as const;
  });
  if (env.some(([name]) => !/^[^=]+$/.test(name))) {
    throw new Failure("usage", 'The name of an environment variable is empty or holds a "=".');
  }
  if ([command, ...args, ...env.flat()].some((text) => text.includes("\0"))) {
    throw new Failure("usage", "The server's command or environment holds a NUL character.");
  }
  if (flags.inheritEnv) addInheritedSecrets(secrets);
  return {
    kind: "stdio",
    command,
    args,
    shownWords: publicWords(words, server.cwd, secrets),
    env: Object.fromEntries(env),
    inheritEnv: flags.inheritEnv,
    cwd: server.cwd,
  };
}

function checkProgram(program: string): void {
  if (!program) {
    const hint = 'Name the program that starts the server, as in "node server.js".';
    throw new Failure("usage", "The server's command is empty.", hint);
  }
  const assigned = /^(\w+)=/.exec(program)?.[1];
  if (assigned) {
    const message = `The command starts by setting ${assigned}, but no shell runs it.`;
    throw new Failure("usage", message, `Use --env ${assigned}=VALUE instead, or "env" in a file.`);
  }
}

function checkAt<T>(place: Field | undefined, check: () => T): T {
  return place ? place.check(check) : check();
}

/** Only what looks like a token: PWD and DESKTOP_SESSION have the names of credentials too. */
function addInheritedSecrets(secrets: Secrets): void {
  for (const [name, value] of Object.entries(Deno.env.toObject())) {
    if (namesCredential(name) && /^[^/\s]\S{9,}$/.test(value)) secrets.add(value, name);
    addUrlSecrets(/^\w+:\/\/\S+$/.test(value) ? value : "", secrets);
  }
}

/** Checked headers, each a secret. Of two whose names differ only in case, the later wins. */
export function resolveHeaders(entries: Entry[], secrets: Secrets): Record<string, string> {
  const winners = new Map(entries.map((entry) => [entry[0].trim().toLowerCase(), entry]));
  return Object.fromEntries([...winners.values()].map(([given, setting, place]) => {
    const name = checkAt(place, () => checkedHeaderName(given));
    const value = textOf(setting()).trim();
    secrets.add(value, name);
    checkAt(place, () => checkHeaderValue(name, value));
    return [name, value];
  }));
}

function checkHeaderValue(name: string, value: string): void {
  const forbidden = /[^\t\x20-\x7e\xa0-\xff]/.exec(value);
  if (!forbidden) return;
  const what = forbidden[0] > "\xff" ? "a character outside Latin-1" : "a control character";
  throw new Failure(
    "usage",
    `The value of the header ${name} has ${what} at position ${forbidden.index + 1}.`,
    "HTTP cannot carry it. Look for a line break, a curly quote or an ellipsis from pasting.",
  );
}

/** A malformed name is not shown: it is often a name and a value run together. */
function checkedHeaderName(given: string): string {
  if (isHeaderName(given.trim())) return given.trim();
  const hint = 'A name has letters, digits and hyphens, as in "X-Api-Key: value".';
  throw new Failure("usage", "A header's name is empty or has a forbidden character.", hint);
}
