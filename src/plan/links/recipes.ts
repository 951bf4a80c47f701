/** Turns the links of one argument after another into the recipe that a request carries. */
import type { JsonObject } from "../../common/json.ts";
import type { Delivery } from "../../engine/model/delivery.ts";
import { valueAt } from "../../engine/model/path.ts";
import type { Lookup, Need, Recipe } from "../../engine/model/recipe.ts";
import { QUERIES } from "../../engine/wording/effects.ts";
import { termsOf } from "../../engine/wording/keys.ts";
import { attributeSchema } from "./attributes.ts";
import type { KeyArgument } from "./key_arguments.ts";
import { Links, type Sourced, type User } from "./links.ts";
import type { Profile } from "./profile.ts";

/** How many sources one recipe holds, since every request of its tool carries it. */
const MOST_LOOKUPS = 8;

const COMMON_QUERIES = ["e", "", "a", "*"];
const COMMON_PATTERNS = ["*", "e", "**/*"];
const COMMON_FOLDERS = [".", "/"];

/** How a tool, a prompt or a resource is called before any real data is known. */
export interface Sample {
  /** The arguments of its simplest valid call. Absent for a resource. */
  args?: JsonObject;
  /** The top-level values that the user gave. */
  given: JsonObject;
  delivery?: Pick<Delivery, "mirrors" | "bind">;
}

/** A need, with its sources not yet numbered. */
export type Wish = Omit<Need, "from"> & Partial<Pick<Sourced, "links">>;

/** The recipes of one server. */
export class Recipes {
  readonly links: Links;
  private readonly ofSources = new Map<Profile, Wish[]>();

  constructor(private readonly sources: Map<Profile, Sample>) {
    this.links = new Links(
      [...sources.keys()],
      (source, key) => isGiven(key, sources.get(source)!),
    );
  }

  /** What the arguments of a user wish for. The record that it is about comes before its parents. */
  wishesOf(user: User, sample: Sample, isSource = false): Wish[] {
    const sourced = user.keys.filter(({ into }) => valueAt(sample.args, into) !== undefined)
      .reverse()
      .map((key) =>
        isSource ? this.links.sourcesBelow(key, user as Profile) : this.links.sourcesOf(key, user)
      );
    const depth = ({ argument, links }: Sourced): number =>
      10 * Number(argument.required) + (links[0] ? this.links.levelOf(links[0].source) : 0) +
      Number(argument.noun === user.noun.at(-1)) / 2;
    const keys = sourced.sort((one, other) => depth(other) - depth(one)).map(
      ({ argument, links }): Wish => {
        const { noun, key, type, into, required } = argument;
        if (isGiven(argument, sample)) return { noun, key, type, into };
        const tries = required && noun === "directory" ? COMMON_FOLDERS : undefined;
        return { noun, key, type, into, sample: valueAt(sample.args, into), links, tries };
      },
    );
    // A key without a source may still be named by the record of another.
    const hasSource = keys.some(({ links, tries }) => links?.length || tries);
    return [...hasSource || isSource ? keys : [], ...queryOf(user, sample)];
  }

  /** A recipe for some wishes. The best source of each, with all behind it, comes first. */
  recipeFor(wishes: Wish[]): Recipe {
    const indexes = new Map<Profile, number>();
    const add = (source: Profile): void => {
      if (indexes.has(source) || indexes.size === MOST_LOOKUPS) return;
      indexes.set(source, indexes.size);
      for (const { links } of this.wishesOfSource(source)) if (links?.[0]) add(links[0].source);
    };
    for (const rank of [0, 1, 2]) {
      for (const { links } of wishes) if (links?.[rank]) add(links[rank].source);
    }
    const needsOf = (some: Wish[]): Need[] =>
      some.map(({ links = [], ...need }) => {
        const held = links.filter(({ source }) => indexes.has(source));
        return held.length > 0
          ? { ...need, from: held.map((it) => [indexes.get(it.source)!, it.fit]) }
          : need;
      });
    const lookups = [...indexes.keys()].map((source): Lookup => {
      const { args, delivery } = this.sources.get(source)!;
      const needs = needsOf(this.wishesOfSource(source));
      return {
        name: source.tool.name,
        args,
        delivery,
        needs: needs.length > 0 ? needs : undefined,
      };
    });
    return { needs: needsOf(wishes), lookups };
  }

  private wishesOfSource(source: Profile): Wish[] {
    if (!this.ofSources.has(source)) {
      this.ofSources.set(
        source,
        this.wishesOf(source, this.sources.get(source)!, true)
          // What stands in the place of a variable is no key to pass on.
          .filter(({ into }) =>
            !this.sources.get(source)!.delivery?.bind?.some((it) => it.into[1] === into[0])
          ),
      );
    }
    return this.ofSources.get(source)!;
  }
}

/** The argument in which a tool takes what to search for. */
export function queryArgument(args: JsonObject = {}): string | undefined {
  return Object.keys(args).find((name) =>
    typeof args[name] === "string" && QUERIES.has(termsOf(name).at(-1) ?? "")
  );
}

/** A search that finds nothing for its sample is tried with short common texts. */
function queryOf({ effect, tool }: User, { args, given }: Sample): Wish[] {
  const required = Object.keys(args ?? {}).filter((it) =>
    tool && attributeSchema(tool, it).required
  );
  const name = queryArgument(Object.fromEntries(required.map((it) => [it, args![it]])));
  if (effect !== "list" || name === undefined || Object.hasOwn(given, name)) return [];
  const { minLength = 0, pattern, format, enum: members, description = "" } =
    attributeSchema(tool!, name).flat;
  // A statement in some language is no word to search for.
  if (pattern ?? format ?? members ?? /QL\b/.test(description)) return [];
  const common = termsOf(name).includes("pattern") ? COMMON_PATTERNS : COMMON_QUERIES;
  const longer = minLength > 1 ? ["er", "in", "the", "ing"] : [];
  const sample = args![name] as string;
  const tries = [sample, ...[...common, ...longer].filter((it) => it.length >= minLength)];
  return [{ noun: "", key: "", into: [name], sample, tries }];
}

function isGiven({ into }: KeyArgument, { given }: Sample): boolean {
  return Object.hasOwn(given, into[0]!);
}
