/** What the name and description of a text argument say that it holds. */
import { SAMPLE_FILE } from "../../common/sample_file.ts";
import { EXAMPLE, type Format, FORMATS } from "./formats.ts";
import { isPlaceToSave, ownFileLike } from "./files.ts";
import { harmIn } from "./harm.ts";
import { hostKindOf, withReservedHosts } from "./reserved_hosts.ts";
import { byWord, keysOf, LONGEST_READ, lookUp } from "./words.ts";

/** What the name and description of a string say about it. */
export interface TextHint {
  /** "prose" takes any text; "token" is an id, a path, a date or the like; "host" names a machine. */
  kind: "prose" | "token" | "host" | "unknown";
  /** Plausible values, best first. One from the description may do harm. */
  samples: string[];
}

/** The text for a string that nothing is known about. */
export const PLAIN_TEXT = "example";

type Meaning = TextHint & Pick<Format, "later">;

function token(...samples: string[]): Meaning {
  return { kind: "token", samples };
}

function like({ samples, later }: Format, kind: TextHint["kind"] = "token"): Meaning {
  return { kind, samples, later };
}

const UNKNOWN: Meaning = { kind: "unknown", samples: [PLAIN_TEXT] };
const PROSE: Meaning = { kind: "prose", samples: [PLAIN_TEXT] };
const OPAQUE = token(PLAIN_TEXT);
const FILE = token(SAMPLE_FILE);
const DATE = like(FORMATS.date);
const INSTANT = like(FORMATS["date-time"]);
const LINK = like(FORMATS.uri, "host");
const EMAIL = like(FORMATS.email, "host");

const TEXTS = byWord([
  ["uuid guid", like(FORMATS.uuid)],
  ["id iid uid number version limit count page size top", token("1")],
  ["url uri link href website endpoint webhook", LINK],
  ["email mail emailaddress emailaddresses cc bcc recipient", EMAIL],
  ["host hostname domain", like(FORMATS.hostname, "host")],
  ["ip ipv4 ipaddress", like(FORMATS.ipv4, "host")],
  ["timezone tz", token("UTC")],
  ["time datetime timestamp since until createdat updatedat expiresat", INSTANT],
  ["createdafter createdbefore updatedafter updatedbefore", INSTANT],
  ["date day datefrom dateto", DATE],
  ["path file filename filepath", FILE],
  ["dir directory directories folder cwd dirpath directorypath folderpath repopath", OPAQUE],
  ["lang language languagecode", token("en")],
  ["locale", token("en-US")],
  ["country countrycode", token("US")],
  ["currency currencycode", token("USD")],
  ["encoding charset", token("utf-8")],
  ["color colour", token("#336699")],
  ["phone phonenumber", token(EXAMPLE.phone)],
  ["mimetype contenttype mediatype", token("text/plain")],
  ["base64", like(FORMATS.base64)],
  ["sha hash commit", token("0123456789abcdef0123456789abcdef01234567")],
  ["json", token("{}")],
  ["sql", token("SELECT 1")],
  ["cypher", token("RETURN 1")],
  ["graphql", token("{ __typename }")],
  ["httpmethod httpverb", token("GET")],
  ["cursor token skiptoken after before key slug ref branch etag code password secret", OPAQUE],
  ["owner repo repository namespace username login region symbol ticker field column", OPAQUE],
  ["type kind format status state mode method action operation unit sort order orderby", OPAQUE],
  ["filter pattern glob selector expression jmespath command script cron", OPAQUE],
  ["text message query q search term keyword prompt question thought reason topic", PROSE],
  ["title description content body comment note summary subject caption", PROSE],
  ["word phrase sentence paragraph greeting instruction feedback", PROSE],
]);

// A layout that a description spells out, such as YYYY-MM-DD or HH:MM, says more than the name.
const LAYOUT =
  /\b(?:(?:YYYY|DD|MM)(?:[-/.]?(?:YYYY|DD|MM)){1,2}(?:[T ]HH:MM(?::SS)?Z?)?|HH:MM(?::SS)?|owner\/(?:repo|name))\b/i;
const LAYOUT_PARTS = byWord([["yyyy", "2025"], ["mm", "01"], ["dd", "15"], ["hh:mm", "12:00"], [
  "ss",
  "00",
], ["owner repo name", PLAIN_TEXT]]);

// For when the name leaves the matter open.
const DESCRIPTION_RULES: [RegExp, Meaning][] = [
  [/ISO[ -]?8601(?! duration)|RFC[ -]?3339/, INSTANT],
  [/\b[UG]UID\b/, like(FORMATS.uuid)],
  [/^(?:\w+ ){0,2}UR[LI]\b/, LINK],
  [/^(?:\w+ ){0,2}[Ee]mail address/, EMAIL],
  [/[Bb]ase64/, like(FORMATS.base64)],
  [/\bSQL\b(?! [Ss]erver)/, token("SELECT 1")],
  [/\bCypher (?:query|statement)/, token("RETURN 1")],
  [/\bGraphQL (?:query|document|operation)/, token("{ __typename }")],
  [/JSON[ -](?:string|object|encoded)/, token("{}")],
  [/QL\b|OData|syntax|regex|cursor|identifier|\bID\b/, OPAQUE],
];

// A short value that a description gives as an example, or as the first of its choices.
const QUOTED =
  /(?:e\.g\.|examples?|such as|one of|either|defaults?(?: to| is)?|values?(?: are)?)[:,]? \(?(["'`])([\w#@+][\w .:/@+-]{0,59})\1/i;
const CHOICES = /(["'`])([\w-]{1,30})\1.{0,60}?\bor\b.{0,30}?\1[\w-]{1,30}\1/;
const LISTED = /(?:one of|(?:valid|allowed|possible) values(?: are)?):? ([\w-]+)(?:,| or| \|) /i;

const CHOICE = /(?<=["'`]|[,|] ?|\bor )[\w-]+(?=["'`,.)]| ?\|| or |$)/g;

const END_OF_RANGE = byWord([["end to until before max latest due expires", true]]);

/** The samples of a format, with the later ones first for a name like `end_date`. */
export function samplesFor({ samples, later }: Omit<Meaning, "kind">, name: string): string[] {
  const isEnd = later && keysOf(name).some((key) => END_OF_RANGE.has(key));
  return isEnd ? [...later, ...samples] : samples;
}

/** What kind of string a name and a description stand for. */
export function textHint(name: string, description = ""): TextHint {
  const keys = keysOf(name);
  const text = description.slice(0, LONGEST_READ);
  let meaning = lookUp(TEXTS, keys[0]) ?? lookUp(TEXTS, keys[1]) ?? UNKNOWN;
  if (meaning === UNKNOWN || meaning === PROSE) {
    meaning = DESCRIPTION_RULES.find((rule) => rule[0].test(text))?.[1] ?? meaning;
  }
  if (meaning === FILE && /^(?:\w+ ){0,4}(?:directory|folder)/i.test(text)) meaning = OPAQUE;
  const argument = { name, description };
  if (meaning.kind !== "host" && isPlaceToSave(argument)) {
    const isFolder = /dir|folder/i.test(name) || /^(?:\w+ ){0,4}(?:directory|folder)/i.test(text);
    return token(isFolder ? ownFileLike("") : SAMPLE_FILE);
  }
  if (meaning === OPAQUE && /\bHTTP (?:method|verb)/.test(text)) meaning = token("GET");
  if (meaning !== PROSE && meaning.kind !== "host") meaning = spelledOut(text) ?? meaning;
  const { kind } = meaning;
  const samples = samplesFor(meaning, name);
  const quoted = QUOTED.exec(text)?.[2] ?? LISTED.exec(text)?.[1] ??
    (kind === "prose" ? undefined : CHOICES.exec(text)?.[2]);
  if (quoted === undefined) return { kind, samples };
  const offered = [withReservedHosts(quoted, hostKindOf(argument))];
  // Where the first choice may not be sent, a later one may.
  if (harmIn(quoted, argument) === "action") {
    offered.push(...text.slice(text.indexOf(quoted)).match(CHOICE) ?? []);
  }
  return { kind: kind === "unknown" ? "token" : kind, samples: [...offered, ...samples] };
}

function spelledOut(description: string): Meaning | undefined {
  const layout = LAYOUT.exec(description)?.[0];
  if (layout === undefined) return undefined;
  const sample = layout.replace(
    /hh:mm|yyyy|mm|dd|ss|owner|repo|name/gi,
    (part) => LAYOUT_PARTS.get(part.toLowerCase())!,
  );
  return { kind: "token", samples: [sample], later: [sample.replace("15", "16")] };
}

/** A plausible, harmless text for a prompt argument or a template variable. */
export function sampleText(name: string, description?: string): string {
  const isHarmless = (text: string): boolean => !harmIn(text, { name, description });
  return textHint(name, description).samples.find(isHarmless) ?? PLAIN_TEXT;
}
