import { wordsOf } from "../common/text.ts";
import { type Format, FORMATS } from "./formats.ts";
import { withReservedHosts } from "./reserved_hosts.ts";

/** What the name and description of a string say about it. */
export interface TextHint {
  /** "prose" takes any text; "token" is an id, a path, a date or the like; "host" names a machine. */
  kind: "prose" | "token" | "host" | "unknown";
  /** Plausible values, best first. */
  samples: string[];
}

/** What the name of a number says about it. */
export interface NumberHint {
  /** A "position" is a page or an offset. A "wait" is spent in full; a "timeout" only at worst. */
  kind: "identifier" | "position" | "count" | "wait" | "timeout" | "unknown";
  sample: number;
  /** The largest value that is sure not to keep a server busy. */
  light: number;
}

/** The text for a string that nothing is known about. */
export const PLAIN_TEXT = "example";

const LONGEST_READ = 600;
const END_OF_RANGE = /\b(?:end|to|until|before|max|latest|due|expires?)\b/;

type Row = [words: RegExp, kind: TextHint["kind"], samples: string[] | Format];

// Matched against the lower-case words of a name, joined by spaces. The last word says most.
const BY_NAME: Row[] = [
  [/\b(?:uuid|guid)s?$/, "token", FORMATS.uuid],
  [/\b(?:i?id|uid|number|version)s?$/, "token", ["1"]],
  [/\b(?:url|uri|link|href|website|endpoint|webhook)s?$/, "host", FORMATS.uri],
  [/\be ?mails?(?: address(?:es)?)?$|^(?:cc|bcc|recipients?)$/, "host", FORMATS.email],
  [/\b(?:host(?: ?name)?|domain)s?$/, "host", FORMATS.hostname],
  [/\bip(?:v4)?(?: address)?$/, "host", FORMATS.ipv4],
  [/\b(?:time ?zone|tz)$/, "token", ["UTC"]],
  [
    /\b(?:date ?time|timestamp|since|until|\w+ (?:at|after|before|time))$/,
    "token",
    FORMATS["date-time"],
  ],
  [/\b(?:date|day)s?$/, "token", FORMATS.date],
  [/^time$/, "token", ["12:00"]],
  [/\b(?:dir|directory|directories|folder|cwd)s?(?: path)?$/, "token", [PLAIN_TEXT]],
  [/\b(?:path|file(?: ?name|path)?)s?$/, "token", ["example.txt"]],
  [/\b(?:lang|language)s?(?: code)?$/, "token", ["en"]],
  [/\blocales?$/, "token", ["en-US"]],
  [/\bcountry(?: code)?$/, "token", ["US"]],
  [/\bcurrency(?: code)?$/, "token", ["USD"]],
  [/\bcolou?r$/, "token", ["#336699"]],
  [/\bphone$/, "token", ["+12025550100"]],
  [/\b(?:mime|content|media) ?type$/, "token", ["text/plain"]],
  [/\bbase ?64\b/, "token", FORMATS.base64],
  [/\b(?:sha|hash|commit)$/, "token", ["0123456789abcdef0123456789abcdef01234567"]],
  [/\bjson$/, "token", ["{}"]],
  [/\bsql$/, "token", ["SELECT 1"]],
  [/\b(?:limit|count|page|size|top)$/, "token", ["1"]],
  [
    /\b(?:cursor|token|key|slug|ref|branch|owner|repo|repository|namespace|user ?name|login|password|secret|region|selector|code|type|format|status|state|sort|filter|pattern|expression|command|script|cron|etag)s?$/,
    "token",
    [PLAIN_TEXT],
  ],
  [
    /\b(?:text|message|query|q|search|term|keyword|title|description|content|body|comment|note|summary|subject|prompt|question|thought|reason|topic|caption)s?$/,
    "prose",
    [PLAIN_TEXT],
  ],
];

// Matched against a description, when the name leaves the matter open.
const BY_DESCRIPTION: Row[] = [
  [/\bYYYY-MM-DD(?![T ]HH)/i, "token", FORMATS.date],
  [/\b(?:ISO[ -]?8601(?! duration)|RFC[ -]?3339|YYYY-MM-DD)/i, "token", FORMATS["date-time"]],
  [/\b(?:UUID|GUID)\b/, "token", FORMATS.uuid],
  [/^(?:\w+ ){0,2}UR[LI]\b/, "host", FORMATS.uri],
  [/^(?:\w+ ){0,2}email address\b/i, "host", FORMATS.email],
  [/\bbase64\b/i, "token", FORMATS.base64],
  [/\bSQL\b/, "token", ["SELECT 1"]],
  [/\bJSON[ -](?:string|object|encoded)\b/i, "token", ["{}"]],
  [/\b(?:[JKC]QL|GraphQL|PromQL|OData|syntax|regex|cursor|identifier|ID)\b/, "token", [PLAIN_TEXT]],
];

// A short value that a description quotes as an example or a choice.
const QUOTED =
  /\b(?:e\.g\.|for example|examples?|such as|one of|either|defaults?(?: to| is)?|values?(?: are)?)[:,]? \(?(["'`])([\w#@+][\w .:/@+-]{0,59})\1/i;
const LISTED = /\b(?:one of|(?:valid|allowed|possible) values(?: are)?):? ([\w-]+)(?:,| or| \|) /i;

const spelled = new Map<string, string>();

function wordsIn(name: string): string {
  let words = spelled.get(name);
  if (words === undefined) spelled.set(name, words = wordsOf(name.slice(-100)).join(" "));
  return words;
}

/** The samples of a format, with the later ones first for a name like `end_date`. */
export function samplesOfFormat({ samples, later }: Format, name: string): string[] {
  return later && END_OF_RANGE.test(wordsIn(name)) ? [...later, ...samples] : samples;
}

/** What kind of string a name and a description stand for. */
export function textHint(name: string, description = ""): TextHint {
  const words = wordsIn(name);
  const text = description.slice(0, LONGEST_READ);
  const named = BY_NAME.find(([pattern]) => pattern.test(words));
  const isOpen = !named || named[1] === "prose" || named[2] === FORMATS["date-time"];
  const row = isOpen && BY_DESCRIPTION.find(([pattern]) => pattern.test(text)) || named;
  const [, kind = "unknown", source = [PLAIN_TEXT]] = row ?? [];
  const samples = Array.isArray(source) ? source : samplesOfFormat(source, name);
  const quoted = QUOTED.exec(text)?.[2] ?? LISTED.exec(text)?.[1];
  if (quoted === undefined) return { kind, samples };
  const harmless = withReservedHosts(quoted, kind === "host") as string;
  return { kind: kind === "unknown" ? "token" : kind, samples: [harmless, ...samples] };
}

/** A plausible, harmless text for a prompt argument or a template variable. */
export function sampleText(name: string, description?: string): string {
  return textHint(name, description).samples[0]!;
}

const MOST_LIGHT_WORK = 1_000;

/** What kind of number a name and a description stand for. */
export function numberHint(name: string, description = ""): NumberHint {
  const words = wordsIn(name);
  const second = (): number =>
    /\b(?:ms|millis\w*)\b/i.test(`${words} ${description.slice(0, LONGEST_READ)}`) ? 1_000 : 1;
  if (/\b(?:time ?out|deadline)\b/.test(words)) {
    return { kind: "timeout", sample: 10 * second(), light: 10 * second() };
  }
  if (/\b(?:duration|delay|sleep|wait|retries|seconds|secs|ms|millis\w*)\b|^time$/.test(words)) {
    return { kind: "wait", sample: 1, light: second() };
  }
  if (
    /\b(?:limit|count|size|top|first|last|depth|num|max|steps|per page|number of)\b/.test(words)
  ) {
    return { kind: "count", sample: 1, light: MOST_LIGHT_WORK };
  }
  if (/\b(?:page|offset|skip)\b(?! id)/.test(words)) {
    return { kind: "position", sample: words.includes("page") ? 1 : 0, light: MOST_LIGHT_WORK };
  }
  if (/\byear$/.test(words)) return { kind: "identifier", sample: 2025, light: Infinity };
  if (/\b(?:i?id|[up]id|number|index|idx|line|port|version|revision|timestamp)s?$/.test(words)) {
    return { kind: "identifier", sample: 1, light: Infinity };
  }
  return { kind: "unknown", sample: 1, light: MOST_LIGHT_WORK };
}

const CAUTIOUS = /\b(?:dry ?run|preview|simulate|what if|(?:validate|check|read) ?only|safe)\b/;
const DRASTIC =
  /\b(?:force\w*|overwrite|recursive\w*|cascade|purge|prune|delete|destroy|remove|drop|permanent\w*|hard|confirm\w*|wait|follow|watch|all)\b/;

/** The harmless setting of a switch, when its name shows that the other one may do harm. */
export function harmlessSwitch(name: string): boolean | undefined {
  const words = wordsIn(name);
  return CAUTIOUS.test(words) ? true : DRASTIC.test(words) ? false : undefined;
}

/** Whether a member of an enum names a drastic action, such as "delete". */
export function isDrastic(member: string): boolean {
  return /delete|destroy|remove|drop|purge|force|overwrite|kill|reset/i.test(member);
}
