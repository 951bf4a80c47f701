/** Works out what a server can create, and the calls that read and remove each kind. */
import { getOwn, type JsonObject } from "../../common/json.ts";
import { wordsOf } from "../../common/text.ts";
import { withValue } from "../../engine/model/path.ts";
import {
  ownKeyIn,
  ownPlaceholder,
  type RecordKind,
  type RecordKinds,
  type Step,
} from "../../engine/model/records.ts";
import { QUERIES } from "../../engine/wording/effects.ts";
import { plainName, termsOf } from "../../engine/wording/keys.ts";
import { ARCHIVES, CONTAINERS, STATE_WORDS } from "../../engine/wording/writing.ts";
import type { Planner } from "../planner.ts";
import { safeCall } from "./calls.ts";
import type { Cast } from "./cast.ts";
import { type Kind, Kinds } from "./kinds.ts";
import { labelOf } from "./labels.ts";
import { isType, type Known, rolesOf } from "./roles.ts";
import { type Place, pointerOf, type Tool } from "./tools.ts";

/** How many parents may stand above one another. */
const MOST_LEVELS = 4;
/** With more listings than this, none is tried for a kind that it does not name. */
const FEW_LISTINGS = 4;
/** How many of the listings that name a kind are looked at. */
const MOST_NAMED = 24;
/** How many optional texts a record is created with, to see that an update leaves them alone. */
const MOST_EXTRAS = 2;

/** The lifecycles of one server. */
export class Recipes {
  readonly kinds = new Kinds();
  /** The kind that each creating tool makes. */
  readonly made = new Map<Tool, Kind>();
  private readonly known: Known;
  private readonly casts = new Map<Tool, Cast>();
  /** The roles of each maker when it was found, with only the kinds found before it. */
  private readonly firstCasts = new Map<Tool, Cast>();
  private readonly recipes = new Map<Kind, RecordKind>();
  private readonly byHead: Map<string | undefined, Tool[]>;
  private readonly keyed: Set<string>;
  private readonly users: Map<Kind | undefined, Tool[]>;
  private readonly listings: Tool[];

  constructor(tools: Tool[], private readonly planner: Planner) {
    this.byHead = Map.groupBy(tools, ({ noun }) => noun.at(-1));
    this.known = {
      kinds: this.kinds,
      nouns: new Set(tools.flatMap(({ noun }) => noun.at(-1) ?? [])),
    };
    this.keyed = new Set(
      tools.flatMap(({ places }) =>
        places.flatMap((it) => it.required && pointerOf(it)?.key ? pointerOf(it)!.noun : [])
      ),
    );
    this.findKinds(tools);
    this.users = Map.groupBy(tools, (tool) => this.castOf(tool).subject);
    this.listings = tools.filter((it) => isLooker(it) && !this.castOf(it).subject);
  }

  /** A tool with the roles of its places. */
  castOf(tool: Tool): Cast {
    if (!this.casts.has(tool)) this.casts.set(tool, this.cast(tool, this.made.get(tool)?.label));
    return this.casts.get(tool)!;
  }

  /** The tools that act on a record of a kind. */
  usersOf(kind: Kind): Tool[] {
    return this.users.get(kind) ?? [];
  }

  /** What the user gave for a tool, in its first call or in another. */
  given({ profile: { tool: { name } } }: Tool, call = 0): JsonObject {
    return getOwn(this.planner.options.values?.calls ?? {}, name)?.[call]?.args ?? {};
  }

  /** A call of a tool that the engine may make, on records of ours whatever keys the user gave. */
  step(tool: Tool, args = tool.args, cast = this.ownCast(tool)): Step | undefined {
    const isKept = (name: string): boolean =>
      cast.tool.places.some((it) => it.path[0] === name && it.given);
    const given = Object.fromEntries(
      Object.entries(this.given(tool)).filter(([name]) => isKept(name)),
    );
    const safe = safeCall(args, cast, { given });
    if ("why" in safe) return undefined;
    const { tool: permit, mirrors, bind } = tool.delivery;
    const late = bind?.filter(({ into, from }) =>
      from.kind !== "listed" && from.kind !== "records" && isKept(String(into[1]))
    );
    const answer = safe.isOurs && !tool.profile.readOnly ? "accept" as const : undefined;
    const delivery = { tool: permit!, mirrors, bind: late?.length ? late : undefined, answer };
    const scopes = tool.places.filter(isScope).map(({ name }) => name);
    return {
      args: safe.args,
      delivery,
      scopes: scopes.length > 0 && !this.made.has(tool) ? scopes : undefined,
      loose: cast.loose || undefined,
    };
  }

  /** An update that puts a record into the first or the last state of its life. */
  stateStep(tool: Tool, which: "first" | "last"): Step | undefined {
    const state = tool.places.find((it) => it.path.length === 1 && /^stat(?:us|e)$/i.test(it.name));
    const members = tool.profile.effect === "update" && state?.flat.enum || [];
    const member = members.find((it) => STATE_WORDS[which].test(String(it))) ??
      members.at(which === "first" ? 0 : -1);
    return member ? this.step(tool, { ...tool.args, [state!.name]: member }) : undefined;
  }

  /** The kinds that some arguments name, with all that those need in turn. */
  kindsFor(calls: JsonObject[], ...more: (Kind | undefined)[]): RecordKinds | undefined {
    const nouns = new Set([...calls.flatMap(nounsIn), ...more.flatMap((it) => it?.noun ?? [])]);
    const entries: [string, RecordKind][] = [];
    for (const noun of nouns) {
      const recipe = this.recipeOf(this.kinds.byNoun.get(noun)!);
      entries.push([noun, recipe]);
      for (const parent of nounsIn(recipe.create.args)) nouns.add(parent);
    }
    return entries.length > 0 ? Object.fromEntries(entries) : undefined;
  }

  /** The calls that make, read and remove one kind. */
  recipeOf(kind: Kind): RecordKind {
    if (!this.recipes.has(kind)) this.recipes.set(kind, this.recipe(kind));
    return this.recipes.get(kind)!;
  }

  /** A tool whose own record is ours although the user gave a key for it. */
  ownCast(tool: Tool): Cast {
    const label = this.made.get(tool)?.label;
    const cast = this.castOf(tool);
    const isFreed = (place: Place): boolean => {
      const pointer = pointerOf(place);
      return place.given && (place === label || !label && pointer !== undefined &&
          this.kinds.of(pointer, place, tool)?.kind === cast.subject);
    };
    if (!tool.places.some(isFreed)) return cast;
    const places = tool.places.map((it) => isFreed(it) ? { ...it, given: false } : it);
    const freed = this.cast({ ...tool, places }, label && places[tool.places.indexOf(label)]);
    return freed;
  }

  private cast(tool: Tool, label?: Place): Cast {
    return {
      ...rolesOf(tool, this.known, label),
      tool,
      isWished: this.planner.options.allowTools.includes(tool.profile.tool.name),
      storesMany: this.keyed.has(tool.noun.at(-1) ?? ""),
      serials: new Map(),
    };
  }

  /** A tool makes a kind once all that it requires can be had. Those that require least come first. */
  private findKinds(tools: Tool[]): void {
    const cost = ({ places, stance }: Tool): number =>
      places.filter((it) => it.required).reduce((sum, it) => sum + it.path.length, 0) +
      10 * Number(stance !== "creates");
    const candidates = tools.filter(({ stance }) => stance === "creates" || stance === "stores")
      .flatMap((tool) => {
        const label = labelOf(tool);
        return label || tool.stance === "creates" ? { tool, label: label ?? NO_LABEL } : [];
      }).sort((one, other) => cost(one.tool) - cost(other.tool));
    for (let level = 1; level <= MOST_LEVELS; level++) {
      const ready = candidates.filter(({ tool, label }) => {
        if (this.made.has(tool) || this.actsOnOwnKind(tool, label)) return false;
        const cast = this.cast(tool, label);
        this.firstCasts.set(tool, cast);
        // A key that nothing can give yet may be had on the next level.
        const waits = level < MOST_LEVELS - 1 &&
          tool.places.some((it) =>
            it.required && it !== label && pointerOf(it)?.end &&
            cast.byPlace.get(it.place) === "name"
          );
        return !waits && !("why" in safeCall(tool.args, cast, { given: this.given(tool) }));
      });
      for (const { tool, label } of ready) {
        if (!this.actsOnOwnKind(tool, label)) this.made.set(tool, this.kinds.add(tool, label));
      }
    }
  }

  /** Whether a tool is given the very record that it seems to create: set_task_title(task_id). */
  private actsOnOwnKind(tool: Tool, label: Place): boolean {
    const takesId = tool.places.some((it) => {
      const pointer = pointerOf(it);
      return it.required && /id$/.test(pointer?.key ?? "") && !pointer!.end &&
        (tool.stance === "stores" || /^(?:open|start|submit)/.test(tool.name) ||
          pointer!.noun === tool.noun.at(-1)) &&
        (it !== label || this.kinds.of(pointer!, it, tool) !== undefined ||
          tool.profile.effect !== "create");
    });
    return takesId;
  }

  private recipe(kind: Kind): RecordKind {
    const { maker, label, noun } = kind;
    const extras = maker.places.filter((it) =>
      !it.required && it.path.length === 1 && it.meaning === "prose"
    );
    const names = [
      ...label.path.slice(0, 1),
      ...extras.slice(0, MOST_EXTRAS).map(({ name }) => name),
    ];
    const args = {
      ...maker.args,
      ...Object.fromEntries(names.map((it) => [it, maker.samples[it]])),
    };
    const { get, ...removal } = this.handlingOf(kind);
    return {
      noun,
      create: this.step(maker, args) ?? this.step(maker, maker.args, this.firstCasts.get(maker))!,
      label: label.path,
      get,
      ...this.listingsOf(kind),
      ...removal,
    };
  }

  private handlingOf(kind: Kind): Pick<RecordKind, "get" | "remove" | "reopen" | "archives"> {
    const main = this.kinds.byNoun.get(kind.words.join(" "))!;
    if (main !== kind) {
      // A second maker's records are read and removed by the tools of the first.
      const { get, remove, reopen, archives } = this.recipeOf(main);
      return renamed({ get, remove, reopen, archives }, main, kind);
    }
    const steps = (tools: Tool[]): Step[] => tools.flatMap((it) => this.step(it) ?? []);
    const isExact = (tool: Tool): boolean =>
      tool.noun.join() === kind.words.join() || tool.noun.length === 0;
    const users = this.usersOf(kind).toSorted((one, other) =>
      Number(isExact(other)) - Number(isExact(one))
    );
    const isPlain = (tool: Tool): boolean =>
      isExact(tool) ||
      this.castOf(tool).loose === true &&
        !this.byHead.get(tool.noun.at(-1))!.some((it) => it.stance === "creates");
    const deleters = users.filter((it) => it.profile.effect === "delete" && isPlain(it));
    const archivers = users.filter((it) =>
      isExact(it) && wordsOf(it.name).some((word) => ARCHIVES.has(word))
    );
    const getters = users.filter((it) =>
      it.profile.takesListedKeys && it.profile.effect === "get" && isPlain(it)
    );
    // In update_task(id, delete), a switch does it.
    const switched = users.filter(isExact).flatMap((it) =>
      it.samples.delete === false ? this.step(it, { ...it.args, delete: true }) ?? [] : []
    );
    const [deleter] = [...steps(deleters), ...switched];
    const remove = deleter ?? steps(archivers)[0];
    return {
      get: steps(getters)[0],
      remove: remove && { ...remove, delivery: { ...remove.delivery, cleanup: true } },
      reopen: remove && users.flatMap((it) => this.stateStep(it, "first") ?? [])[0],
      archives: remove && !deleter || undefined,
    };
  }

  private listingsOf(kind: Kind): Pick<RecordKind, "list" | "search"> {
    // A listing of folders is one of places to start from, and not of all that is in them.
    if (pointerOf(kind.label)?.noun === "directory") return {};
    const named = (this.byHead.get(kind.words.at(-1)) ?? []).values().filter((it) =>
      it.profile.takesListedKeys && it.profile.effect === "list" &&
      it.noun.every((word) => kind.scope.has(word))
    ).take(MOST_NAMED).toArray();
    const loose = named.length === 0 && this.listings.length <= FEW_LISTINGS ? this.listings : [];
    const parents = new Set(nounsIn(this.step(kind.maker)?.args ?? {}));
    const found: Pick<RecordKind, "list" | "search"> = {};
    for (const tool of [...named, ...loose]) {
      const query = tool.places.find((it) =>
        it.path.length === 1 && QUERIES.has(termsOf(it.name).join("")) &&
        typeof it.value === "string" &&
        (it.required || /search|find/i.test(tool.name))
      );
      const step = !found[query ? "search" : "list"] && this.step(tool);
      if (!step || !nounsIn(step.args).every((it) => parents.has(it))) continue;
      if (!named.includes(tool) || pointerOf(kind.label)?.key === "path") step.loose = true;
      if (!query) found.list = step;
      else if (kind.label !== NO_LABEL) {
        const mark = ownPlaceholder({
          noun: kind.noun,
          key: plainName(kind.label.name),
          mode: "mark",
        });
        found.search = { ...step, args: withValue(step.args, query.path, mark) };
      }
    }
    return found;
  }
}

/** Stands in for the label of a record that can hold no text. */
const NO_LABEL = { path: [], place: "", name: "", meaning: "data" } as unknown as Place;

/** Whether an argument may say where a record is: a list, a project, a type. */
function isScope(place: Place): boolean {
  const pointer = pointerOf(place);
  return place.path.length === 1 &&
    (isType(place) ||
      !place.required && (pointer?.key === "" || CONTAINERS.has(pointer?.noun ?? "")));
}

function isLooker({ profile, places }: Tool): boolean {
  return profile.takesListedKeys && places.every((it) => !it.required || !pointerOf(it));
}

/** The kinds whose records some arguments name. */
export function nounsIn(args: JsonObject): string[] {
  return [...JSON.stringify(args).matchAll(/"(mcp2postman-own:[^"]*)"/g)].map(([, it]) =>
    ownKeyIn(it!)!.noun
  );
}

function renamed<T>(steps: T, from: Kind, to: Kind): T {
  const [old, now] = [from, to].map(({ noun }) => ownPlaceholder({ noun, key: "" }));
  return JSON.parse(JSON.stringify(steps).replace(new RegExp(`${old}(?=[:"])`, "g"), () => now!));
}
