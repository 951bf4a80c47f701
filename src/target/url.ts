import type { Secrets } from "../common/secrets.ts";
import { type Part, placeholderName, textOf } from "./expansion.ts";

/** A URL with its secrets taken out. */
export interface SplitUrl {
  /** The real URL, without credentials and fragment. */
  url: string;
  /** The same, with a `{{variable}}` for each secret part. */
  shownUrl: string;
  /** The value of each of those variables, as it stands in `url`. */
  urlSecrets: Record<string, string>;
  /** The Basic header that the URL's credentials stand for. */
  authorization?: string;
}

/** Offsets into the URL. */
interface Span {
  name: string;
  start: number;
  end: number;
}

const CREDENTIALS = /^([^/?#]*:\/\/)([^/\\?#]*)@/;
const PATH = /^([^/?#]*:\/\/[^/?#]*)([^?#]*)/;
const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;
const ONLY_PLACEHOLDERS = /^(?:\{\{[^{}]+\}\}:?)+$/;

/**
 * Takes the secrets out of a URL: credentials, query values, keys in its path and what came from a
 * variable. A `{{name}}` that is already there stays. The URL need not be well formed.
 */
export function splitUrl(given: string | Part[]): SplitUrl {
  const parts = typeof given === "string" ? [{ text: given }] : given;
  const text = textOf(parts).replace(/#.*/s, "");
  const variables = variableSpans(parts);
  // The user has already said which part of such a segment is the secret.
  const keys = pathKeys(text)
    .filter((key) => !variables.some(({ start, end }) => start < key.end && key.start < end));
  const values = [...keys, ...queryValues(text)];
  // Who hides each character; null drops it. A variable within a query value is part of that.
  const owners = new Array<Span | null | undefined>(text.length);
  for (const value of values) owners.fill(value, value.start, value.end);
  for (const span of variables) {
    const within = owners[span.start] && owners[span.start] === owners[span.end - 1];
    if (!within) owners.fill(span, span.start, span.end);
  }
  const [prefix = "", scheme = "", credentials] = CREDENTIALS.exec(text) ?? [];
  const moved = credentials !== undefined && !ONLY_PLACEHOLDERS.test(credentials);
  if (moved) owners.fill(null, scheme.length, prefix.length);

  const runs: { owner?: Span; text: string }[] = [];
  for (const [index, owner] of owners.entries()) {
    if (owner === null) continue;
    if (runs.length === 0 || runs.at(-1)!.owner !== owner) runs.push({ owner, text: "" });
    runs.at(-1)!.text += text[index];
  }
  const urlSecrets: Record<string, string> = {};
  const shownUrl = runs.map(({ owner, text: value }) => {
    if (!owner) return value;
    let name = owner.name;
    for (let copy = 2; name in urlSecrets || text.includes(`{{${name}}}`); copy++) {
      name = `${owner.name}_${copy}`;
    }
    urlSecrets[name] = value;
    return `{{${name}}}`;
  }).join("");
  const split = { url: textOf(runs), shownUrl, urlSecrets };
  return moved && credentials ? { ...split, authorization: basicHeader(credentials) } : split;
}

/** Remembers the credentials, query values and long path segments of anything that may be a URL. */
export function addUrlSecrets(url: string, secrets: Secrets): void {
  function add(value: string, name: string): void {
    for (const spelling of new Set([value, percentDecoded(value)])) secrets.add(spelling, name);
  }
  for (const { name, start, end } of queryValues(url)) add(url.slice(start, end), name);
  const path = PATH.exec(url)?.[2];
  for (const segment of path?.match(/[^/]{12,}/g) ?? []) add(segment, "path");
  const credentials = CREDENTIALS.exec(url)?.[2];
  if (credentials === undefined) return;
  const [user = "", ...rest] = credentials.split(":");
  const password = rest.join(":");
  // A user name without a password is a token.
  add(user, password ? "user" : "token");
  add(password, "password");
}

/** The segments of the path that look like keys. Hosted servers often take one there. */
function pathKeys(url: string): Span[] {
  const [, origin = "", path = ""] = PATH.exec(url) ?? [];
  return [...path.matchAll(/[^/]+/g)].flatMap(({ 0: segment, index }, position) => {
    if (segment.includes("{{") || !looksLikeKey(percentDecoded(segment))) return [];
    const start = origin.length + index;
    return [{ name: `path_${position + 1}`, start, end: start + segment.length }];
  });
}

/** A name has words; in a key, digits and capitals fall anywhere. */
function looksLikeKey(segment: string): boolean {
  const digitTurns = segment.match(/\d(?=[a-z])|[a-z](?=\d)/gi)?.length ?? 0;
  const caseTurns = segment.match(/[a-z][A-Z]/g)?.length ?? 0;
  const isJumbled = digitTurns >= 4 || digitTurns + caseTurns >= segment.length / 4;
  return UUID.test(segment) || (segment.length >= 16 && /[a-z\d]{9}/i.test(segment) && isJumbled);
}

function queryValues(url: string): Span[] {
  const query = /^([^?#]*\?)([^#]*)/.exec(url);
  if (!query) return [];
  return [...query[2]!.matchAll(/(?:([^&=]*)=)?([^&]*)/g)].flatMap((match) => {
    const [pair, name, value = ""] = match;
    // Without "=", a short word is a switch; anything else may be a token.
    const isSwitch = name === undefined && /^[a-z_-]{1,16}$/i.test(value);
    if (value === "" || isSwitch || ONLY_PLACEHOLDERS.test(value)) return [];
    const end = query[1]!.length + match.index + pair.length;
    return [{ name: placeholderName("query", name || "value"), start: end - value.length, end }];
  });
}

function variableSpans(parts: Part[]): Span[] {
  let end = 0;
  return parts.flatMap(({ text, variable }) => {
    end += text.length;
    if (variable === undefined) return [];
    return [{ name: placeholderName("url", variable), start: end - text.length, end }];
  });
}

function basicHeader(credentials: string): string {
  const pair = percentDecoded(credentials.includes(":") ? credentials : `${credentials}:`);
  return `Basic ${new TextEncoder().encode(pair).toBase64()}`;
}

function percentDecoded(text: string): string {
  return text.replace(/(?:%[\da-f]{2})+/gi, (escapes) => {
    return new TextDecoder().decode(Uint8Array.fromHex(escapes.replaceAll("%", "")));
  });
}
