/** Which tool's answer may hold the key that another one needs. Pure, and linear in the tools. */
import { asObject, asString, isObject, type Json } from "../../common/json.ts";
import type { Fit } from "../../engine/model/recipe.ts";
import { IDS, plainName, termsOf } from "../../engine/wording/keys.ts";
import { LONGEST_READ } from "../../engine/wording/words.ts";
import { subschemasOf } from "../../protocol/subschemas.ts";
import type { KeyArgument } from "./key_arguments.ts";
import type { Profile } from "./profile.ts";

/** How many sources may stand behind one another. */
const MOST_LEVELS = 4;
/** How many tools are kept under one word of an index, the simplest first. */
const MOST_FILED = 24;
const MOST_SOURCES = 3;
/** With more listings than this, one that shares no word with an argument is no source for it. */
const FEW_LISTINGS = 6;

/** A source for an argument. */
export interface Link {
  source: Profile;
  fit: Fit;
}

/** The key that an argument turns out to take, and its sources, best first. */
export interface Sourced {
  argument: KeyArgument;
  links: Link[];
}

/** The one that needs a key: a tool, a prompt or a template. */
export type User =
  & Pick<Profile, "noun" | "keys" | "verb">
  & Partial<Pick<Profile, "tool" | "effect">>;

/** The links between the tools of one server. */
export class Links {
  private readonly index = new Map<string, Profile[]>();
  private readonly listings: Profile[];
  /** How many calls it takes to get a source's answer. One that cannot be called has none. */
  private readonly levels = new Map<Profile, number>();

  /** `sources` are the tools that may be asked; `isGiven` tells which values the user gave. */
  constructor(sources: Profile[], isGiven: (source: Profile, key: KeyArgument) => boolean) {
    const required = (it: Profile): number => it.keys.filter((key) => key.required).length;
    const ordered = sources.filter((it) => it.takesListedKeys).sort((one, other) =>
      required(one) - required(other) ||
      Number(other.effect === "list") - Number(one.effect === "list") ||
      one.noun.length - other.noun.length
    );
    for (const source of ordered) {
      const { noun, tool } = source;
      this.file(`tool ${plainName(tool.name)}`, source);
      this.file(`noun ${noun.join("")}`, source);
      this.file(`head ${noun.at(-1)}`, source);
      if (noun.length > 1 && source.effect === "list") this.file(`first ${noun[0]}`, source);
      for (const name of outputNames(tool.outputSchema)) this.file(`output ${name}`, source);
    }
    const listings = ordered.filter((it) => it.effect === "list" || required(it) === 0);
    const proper = listings.filter((it) => it.effect === "list");
    this.listings = [listings, proper].find((it) => it.length <= FEW_LISTINGS) ?? [];

    for (let level = 1; level <= MOST_LEVELS; level++) {
      const ready = ordered.filter((source) =>
        !this.levels.has(source) &&
        source.keys.every((key) =>
          !key.required || isGiven(source, key) || key.noun === "directory" ||
          // What is no id may do with its sample, once no source has turned up.
          (level > 1 && (!IDS.has(key.key) || this.sourcesOf(key, source).links.length > 0))
        )
      );
      for (const source of ready) this.levels.set(source, level);
    }
  }

  /** How many calls it takes to get the answer of a source. */
  levelOf(source: Profile): number {
    return this.levels.get(source) ?? 0;
  }

  /** The sources for an argument of a source itself, which never lead back to it. */
  sourcesBelow(argument: KeyArgument, source: Profile): Sourced {
    return this.sourcesOf(argument, source, this.levels.get(source));
  }

  /** The sources for an argument, best first. */
  sourcesOf(given: KeyArgument, user: User, below = Infinity): Sourced {
    const usable = (argument: KeyArgument) => (source: Profile): boolean =>
      source.tool !== user.tool && (this.levels.get(source) ?? Infinity) < below &&
      !source.keys.some((key) => key.required && key.noun === argument.noun && key.noun !== "");
    // In get_ticket_history(id), the id is the ticket's when nothing lists histories.
    const readings = given.bare && given.key !== "path"
      ? given.words.map((_, at) => withNoun(given, given.words.slice(0, given.words.length - at)))
      : [];
    const argument = readings.find((it) => this.listingsOf(it).some(usable(it))) ?? given;

    const ranked = new Map<Profile, number>();
    const fits = new Map<Profile, Fit>();
    const offer = (sources: Profile[], fit: Fit, score: (source: Profile) => number): void => {
      for (const source of sources.filter(usable(argument))) {
        if (!fits.has(source)) fits.set(source, fit);
        ranked.set(source, (ranked.get(source) ?? 0) + score(source));
      }
    };
    const { noun, key, required } = argument;
    const listings = this.listingsOf(argument);
    offer(listings.filter((it) => isKindOf(it, argument, user)), "such", () => 20);
    offer(listings, "likely", (it) => 20 + closeness(it, argument, user));
    if (required || listings.length > 0) offer(this.mentionedIn(argument), "likely", () => 30);
    if (key === "path" && noun === "file") {
      offer(
        this.listingsOf(withNoun(argument, ["directory"])).filter(takesFolder),
        "likely",
        () => 45,
      );
    }
    if (required && noun !== "") {
      // A pull_number is a pull request's.
      if (ranked.size === 0) offer(this.filed(`first ${noun}`), "likely", () => 10);
      offer(this.filed(`output ${noun}${key}`), "may", () => 8);
      if (isPlainlyKey(argument)) offer(this.filed(`output ${noun}`), "may", () => 6);
    }
    if (required && ranked.size === 0 && isPlainlyKey(argument) && noun !== "directory") {
      // A name in greet(name) is any name, but in open_nodes(names) one that the server knows.
      const isOwn = argument.bare && (IDS.has(key) || user.verb !== undefined);
      const score = (it: Profile): number => it.effect === "list" ? 2 : 1;
      // The listing of a parent may name the record, but does not hold it.
      offer(
        this.listings.filter((it) =>
          user.keys.some((other) =>
            other !== given && other.noun === it.noun.at(-1) &&
            !it.keys.some(({ noun }) => noun === other.noun)
          )
        ),
        "may",
        () => 0,
      );
      offer(this.listings, isOwn || key === "path" ? "likely" : "may", score);
    }
    const worth = (source: Profile): number => ranked.get(source)! - 3 * this.levels.get(source)!;
    const best = [...ranked.keys()].sort((one, other) => worth(other) - worth(one));
    const links = best.slice(0, MOST_SOURCES).map((source) => ({ source, fit: fits.get(source)! }));
    return { argument, links };
  }

  /** The tools that answer with records of an argument's noun. */
  private listingsOf({ noun, words, key }: KeyArgument): Profile[] {
    const alike = this.filed(`head ${noun}`);
    const folders = key === "path" && noun === "directory"
      ? [...this.filed("noun folder"), ...this.filed("noun root")]
      : [];
    return noun === ""
      ? []
      : [...new Set([...this.filed(`noun ${words.join("")}`), ...alike, ...folders])];
  }

  /** The tools that an argument's description names: "an id from list_notes". */
  private mentionedIn({ description }: KeyArgument): Profile[] {
    const names = description.slice(0, LONGEST_READ).match(
      /[a-z][a-z\d]*(?:[_.-][a-z\d]+|[A-Z][a-z\d]+)+/g,
    );
    return [...new Set(names)].flatMap((name) => this.filed(`tool ${plainName(name)}`));
  }

  private filed(word: string): Profile[] {
    return this.index.get(word) ?? [];
  }

  private file(word: string, source: Profile): void {
    const filed = this.filed(word);
    if (filed.length < MOST_FILED) this.index.set(word, [...filed, source]);
  }
}

/** Whether an argument is a key by its own name, and not only if something lists its noun. */
export function isPlainlyKey({ key }: KeyArgument): boolean {
  return key !== "";
}

function withNoun(argument: KeyArgument, words: string[]): KeyArgument {
  return { ...argument, words, noun: words.at(-1) ?? "" };
}

function takesFolder({ keys }: Profile): boolean {
  return keys.some(({ noun }) => noun === "directory");
}

/** Whether a source lists just the records meant: list_issues, and not list_deleted_issues. */
function isKindOf(source: Profile, argument: KeyArgument, user: User): boolean {
  if (source.effect !== "list") return false;
  const known = [...argument.words, ...user.noun, ...user.keys.map(({ noun }) => noun)];
  const isAmong = (words: string[]) => (word: string): boolean => words.includes(word);
  const scope = [...source.noun, ...source.keys.map(({ noun }) => noun)];
  // get_wiki_page(page_id) does not take the id of any page.
  const own = user.noun.at(-1) === argument.noun ? user.noun : argument.words;
  return source.noun.every(isAmong(known)) && own.every(isAmong(scope));
}

/** Prefers a source that shares the user's words and parents, and asks for no others. */
function closeness(source: Profile, argument: KeyArgument, user: User): number {
  const words = new Set([...argument.words, ...user.noun]);
  const parents = new Set(user.keys.map(({ noun }) => noun));
  const sum = (points: number[]): number => points.reduce((one, other) => one + other, 0);
  return sum(source.noun.map((word) => words.has(word) ? 4 : parents.has(word) ? 2 : -4)) +
    sum(source.keys.map((it) => !it.required ? 0 : parents.has(it.noun) ? 5 : -5)) +
    (source.effect !== "list" ? -6 : source.verb === "list" ? 2 : 0);
}

/** The plain names of an output schema's members that are lists, objects or references. */
function outputNames(outputSchema: Json | undefined): Set<string> {
  const names = new Set<string>();
  const schemas = isObject(outputSchema) ? [outputSchema] : [];
  for (const schema of schemas) {
    for (const { keyword, key, schema: inner } of subschemasOf(schema)) {
      if (schemas.length < 200) schemas.push(inner);
      if (keyword !== "properties" || key === undefined) continue;
      const isScalar = /^(?:string|integer|number)$/.test(asString(asObject(inner).type) ?? "");
      if (!isScalar || termsOf(key).length > 1) names.add(plainName(key));
    }
  }
  return names;
}
