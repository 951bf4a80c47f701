/** Gives the planned cases that only read their way to real data, and adds those of behaviour. */
import { asObject, asString, getOwn, type JsonObject } from "../../common/json.ts";
import { REDACTED } from "../../common/secrets.ts";
import { type Case, casesIn, type Folder, isFolder } from "../../engine/model/case.ts";
import type { Binding } from "../../engine/model/delivery.ts";
import type { Named } from "../../protocol/snapshot.ts";
import type { Planner } from "../planner.ts";
import { toolCalls } from "../tool_calls.ts";
import { behaviourFolder, pagingOf } from "./behaviour_cases.ts";
import { argumentsOf, bindCases } from "./bindings.ts";
import { facetsOf } from "./facets.ts";
import { type Profile, profilesOf, readName } from "./profile.ts";
import { Recipes, type Sample } from "./recipes.ts";
import { bindPromptsAndTemplates } from "./text_users.ts";

/** A tool that only reads, with its cases, the control first. */
interface Reader extends Sample {
  folder: Folder;
  cases: Case[];
  /** A value for each attribute. */
  samples: JsonObject;
}

/** Changes the folders in place. Only a tool that the suite calls anyway is asked for keys. */
export function addRealData(folders: Folder[], planner: Planner): void {
  const readers = readersIn(folders, planner);
  const recipes = new Recipes(new Map<Profile, Sample>([...readers, ...listingResources(planner)]));
  readers.forEach((reader, profile) => {
    const { cases, folder, given, samples } = reader;
    const [control] = cases;
    if (!control) return;
    if (!profile.takesListedKeys) {
      return bindCases(cases, { user: profile, given, wishes: [] }, recipes);
    }
    const wishes = recipes.wishesOf(profile, {
      args: { ...reader.args, ...samples },
      given,
    });
    const { cursor, limit } = pagingOf(profile, samples, given);
    const paged = cursor === undefined ? undefined : {
      into: ["arguments", cursor],
      from: { kind: "cursor", short: limit ? { [limit[0]]: limit[1] } : {} },
    } satisfies Binding;
    bindCases(cases, { user: profile, given, wishes, paged }, recipes);
    // The facets of a tool share its folder, where a case's name must be unique.
    const behaviour = !folder.items.some(({ name }) => name === "behaviour") &&
      behaviourFolder(profile, control, given, wishes, recipes, planner);
    if (behaviour) folder.items.splice(1, 0, behaviour);
  });
  bindPromptsAndTemplates(casesIn(folders), recipes, planner);
}

function readersIn(folders: Folder[], planner: Planner): Map<Profile, Reader> {
  const inner = folders.flatMap(({ items }) => items.filter(isFolder));
  const byName = new Map(inner.map((it) => [it.tool?.name, it]));
  const readers = new Map<Profile, Reader>();
  for (const profile of profilesOf(planner.snapshot.tools)) {
    const { name } = profile.tool;
    const folder = byName.get(name);
    if (!folder || !profile.readOnly || !byName.delete(name)) continue;
    const cases = casesIn(folder.items).filter(({ delivery }) =>
      delivery.tool?.permit !== "allowWrites"
    );
    if (!cases[0]) continue;
    const { skip, tool, mirrors, bind } = cases[0].delivery;
    if (skip !== undefined || (tool?.permit === "allowed" && offersHarm(profile.tool, planner))) {
      continue;
    }
    const given = getOwn(planner.options.values?.calls ?? {}, name)?.[0]?.args ?? {};
    const args = argumentsOf(cases[0]!);
    const delivery = mirrors ?? bind ? { mirrors, bind } : undefined;
    const samples = cases[0].shared!;
    const facets = facetsOf(profile, cases);
    if (facets.length === 0) {
      readers.set(profile, { folder, cases, args, samples, given, delivery });
    }
    for (const facet of facets) {
      const implied = Object.fromEntries(facet.implied.map((it) => [it, samples[it]]));
      for (const one of facet.cases) {
        asObject(asObject(one.body).params).arguments = { ...implied, ...argumentsOf(one) };
      }
      const reader = { folder, cases: facet.cases, samples, given, delivery };
      readers.set(facet.profile, { ...reader, args: { ...implied, ...args, ...facet.choice } });
    }
  }
  return readers;
}

/** A tool that is allowed by its name is also called with the values that make it write. */
function offersHarm(tool: Named, planner: Planner): boolean {
  const { leftOut, optionals, edges, control } = toolCalls(tool, true, planner);
  return leftOut.some(({ why }) => why === "harm") ||
    [control, ...optionals, ...edges].some((it) => it?.writes);
}

/** The resources that are named like a listing, such as notes://all. */
function listingResources({ snapshot, options }: Planner): [Profile, Sample][] {
  return (options.resources ? snapshot.resources : []).flatMap(({ uri, name }) => {
    const named = [asString(name) ?? "", uri.replace(/[?#].*/, "").replace(/^.*?:\/\/(?=.*\/)/, "")]
      .map((it) => readName(it)).find((it) => it.isPlural || it.verb === "list");
    if (!named || /^(?:https?|file):/i.test(uri) || uri.includes(REDACTED)) return [];
    const { noun } = named;
    const profile: Profile = {
      tool: { name: uri },
      effect: "list",
      noun,
      readOnly: true,
      takesListedKeys: true,
      keys: [],
    };
    return [[profile, { given: {} }]];
  });
}
