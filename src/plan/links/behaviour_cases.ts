/** The cases that test what a read-only tool does with its arguments. */
import { asString, type JsonObject } from "../../common/json.ts";
import type { BehaviourExpectation, Limit } from "../../engine/model/behaviour.ts";
import type { Case, Folder } from "../../engine/model/case.ts";
import { harmIn } from "../../engine/wording/harm.ts";
import { termsOf } from "../../engine/wording/keys.ts";
import { pagingRole } from "../../engine/wording/paging.ts";
import { textHint } from "../../engine/wording/text_hints.ts";
import { itemSchema } from "../../schema/read/alternatives.ts";
import { folder, label, type Planner } from "../planner.ts";
import { attributeSchema, plainForm } from "./attributes.ts";
import { argumentsOf } from "./bindings.ts";
import type { Profile } from "./profile.ts";
import { queryArgument, type Recipes, type Wish } from "./recipes.ts";

const MOST_FILTERS = 3;
const MOST_MEMBERS = 12;
/** The room that the text of an echo check needs. */
const ECHO_LENGTH = 24;

const NO_FILTER =
  /\b(?:sort|order|direction|format|output|mode|view|detail|field|include|exclude|not|min|max|group|action|method|operation|language|unit)\b/;
const A_THRESHOLD = /\b(?:minimum|maximum|at least|or (?:higher|above|more)|and above|exclud)/i;
const EVERY_MEMBER = /^(?:all|any|both|every\w*|\*|)$/i;

/** One case without its subject, after the words that name it. */
type Planned = [what: string, expect: Unplaced<BehaviourExpectation>];
type Unplaced<E> = E extends unknown ? Omit<E, "subject"> : never;

/** The arguments by which a tool pages, of those that have a sample and no value from the user. */
export function pagingOf(
  { tool }: Profile,
  samples: JsonObject,
  given: JsonObject,
): { limit?: Limit; cursor?: string; offset?: string; page?: string } {
  const names = Object.keys(samples).filter((name) => !Object.hasOwn(given, name));
  const [limit, cursor, offset, page] = ["limit", "cursor", "offset", "page"].map((role) =>
    names.find((name) =>
      pagingRole(name) === role &&
      typeof samples[name] === (role === "cursor" ? "string" : "number") &&
      !attributeSchema(tool, name).flat.enum && !/^\d{4}-\d\d-/.test(String(samples[name]))
    )
  );
  if (limit === undefined) return { cursor, offset, page };
  const { minimum = 1, exclusiveMinimum = 0 } = attributeSchema(tool, limit).flat;
  return {
    limit: [limit, Math.max(1, Math.ceil(minimum), Math.floor(exclusiveMinimum) + 1)],
    cursor,
    offset,
    page,
  };
}

/** The folder "behaviour" of a tool. Each of its cases starts as the control does. */
export function behaviourFolder(
  profile: Profile,
  control: Case,
  given: JsonObject,
  wishes: Wish[],
  recipes: Recipes,
  planner: Planner,
): Folder | undefined {
  const { name } = profile.tool;
  const samples = Object.fromEntries(
    Object.entries(control.shared!).filter(([key]) => !Object.hasOwn(given, key)),
  );
  const planned = profile.effect === "list"
    ? [
      ...pagingCases(profile, samples),
      ...filterCases(profile, samples),
      ...searchCases(profile, samples, wishes, recipes),
    ]
    : wishes.some(({ links }) => links?.length)
    ? getCases(control)
    : echoCases(profile, samples);
  const args = argumentsOf(control);
  return folder(
    { name: "behaviour" },
    planned.map(([what, expect]) => ({
      ...planner.case(
        `${label(name)} - ${label(what)}`,
        planner.request("tools/call", { name, arguments: args }),
        { ...expect, subject: { kind: "tool", name } },
        control.delivery,
      ),
      shared: control.shared,
    })),
  );
}

function getCases({ expect }: Case): Planned[] {
  const fetches = expect.kind === "success" && expect.fetches;
  return fetches ? [["gives the record that is asked for", { kind: "sameRecord" }]] : [];
}

function pagingCases(profile: Profile, samples: JsonObject): Planned[] {
  const { limit, ...ways } = pagingOf(profile, samples, {});
  const planned: Planned[] = limit
    ? [[`'${limit[0]}' takes effect`, { kind: "limit", limit }]]
    : [];
  // Without a limit, only a cursor shows that there is more.
  const by = (["cursor", "offset", "page"] as const).find((it) =>
    ways[it] && (limit || it === "cursor")
  );
  if (by) {
    planned.push([`'${ways[by]}' leads to the next page`, {
      kind: "pages",
      argument: ways[by]!,
      by,
      limit,
    }]);
  }
  return planned;
}

function filterCases({ tool }: Profile, samples: JsonObject): Planned[] {
  return Object.keys(samples).flatMap((argument): Planned[] => {
    const { flat, required } = attributeSchema(tool, argument);
    const inList = Array.isArray(samples[argument]) || undefined;
    const choices = (inList ? plainForm(itemSchema(flat, 0)) : flat).enum ?? [];
    const members = choices.filter((it): it is string =>
      typeof it === "string" && !EVERY_MEMBER.test(it)
    );
    const isFilter = !required && members.length > 1 && members.every((it) =>
      !harmIn(it, { name: argument })
    ) &&
      !NO_FILTER.test(termsOf(argument).join(" ")) && !A_THRESHOLD.test(flat.description ?? "");
    const expect = {
      kind: "filter",
      argument,
      members: members.slice(0, MOST_MEMBERS),
      inList,
    } as const;
    return isFilter ? [[`'${argument}' filters`, expect]] : [];
  }).slice(0, MOST_FILTERS);
}

function searchCases(
  profile: Profile,
  samples: JsonObject,
  wishes: Wish[],
  recipes: Recipes,
): Planned[] {
  const query = queryArgument(samples);
  const noun = profile.noun.at(-1);
  if (query === undefined || noun === undefined || profile.verb === "list") return [];
  // In search_vault(vault, query), the noun is where the tool searches, and not what for.
  if (profile.keys.some((key) => key.required && key.noun === noun)) return [];
  const { pattern, format, enum: members, description = "" } =
    attributeSchema(profile.tool, query).flat;
  if (pattern ?? format ?? members ?? termsOf(query).includes("pattern")) return [];
  const title = {
    noun,
    key: "title",
    words: profile.noun,
    into: [query],
    required: true,
    bare: false,
    description: "",
  };
  const links = recipes.links.sourcesOf(title, profile).links
    .filter(({ fit, source }) => fit === "such" && source.verb !== profile.verb).slice(0, 1);
  if (links.length === 0) return [];
  const parents = wishes.filter(({ into }) =>
    into[0] !== query && attributeSchema(profile.tool, into[0]!).required
  );
  const recipe = recipes.recipeFor([
    { noun, key: "title", into: [query], sample: "", links },
    ...parents,
  ]);
  const promised =
    /\b(?:title|name)s?\b/i.test(`${description} ${asString(profile.tool.description)}`) ||
    undefined;
  return [["finds a listed record", { kind: "found", recipe, promised }]];
}

function echoCases({ tool }: Profile, samples: JsonObject): Planned[] {
  const argument = Object.keys(samples).find((name) => {
    if (typeof samples[name] !== "string") return false;
    const { flat, required } = attributeSchema(tool, name);
    const isFree = !(flat.pattern ?? flat.format ?? flat.enum) &&
      (flat.maxLength ?? Infinity) >= ECHO_LENGTH &&
      (flat.minLength ?? 0) <= ECHO_LENGTH / 2;
    const mayEcho = /echo/i.test(tool.name) || name === "name" ||
      textHint(name, flat.description).kind === "prose";
    return required && isFree && mayEcho && name !== "query";
  });
  return argument === undefined
    ? []
    : [[`repeats '${argument}' intact`, { kind: "echo", argument }]];
}
