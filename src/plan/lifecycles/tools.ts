/** The selected tools, with what their planned cases show of them. */
import { asObject, asString, getOwn, type JsonObject } from "../../common/json.ts";
import { wordsOf } from "../../common/text.ts";
import { type Case, casesIn, type Folder, isFolder } from "../../engine/model/case.ts";
import type { Delivery } from "../../engine/model/delivery.ts";
import { choosesAction } from "../../engine/wording/actions.ts";
import { EFFECTS } from "../../engine/wording/effects.ts";
import { NAMES, termsOf } from "../../engine/wording/keys.ts";
import { leadingVerbs } from "../../engine/wording/read_only.ts";
import { READS, WRITES_WHEN_LEADING } from "../../engine/wording/verbs.ts";
import { isAnyVerb, type Stance, stanceOf } from "../../engine/wording/writing.ts";
import { readSchema } from "../../schema/read/document.ts";
import type { Schema } from "../../schema/read/schema.ts";
import { attributeSchema } from "../links/attributes.ts";
import { argumentsOf } from "../links/bindings.ts";
import { facetsOf } from "../links/facets.ts";
import { isSafeWithRealKeys, type Profile, profilesOf } from "../links/profile.ts";
import type { Planner } from "../planner.ts";
import { type Leaf, leavesOf, type Meaning, meaningOf, type Pointer } from "./places.ts";

/** A place in a tool's arguments, with its sample. */
export interface Place extends Leaf {
  meaning: Meaning;
  /** The simplest valid call holds it. */
  required: boolean;
  /** The user gave its value. */
  given: boolean;
}

/** A tool that can be called. */
export interface Tool {
  /** For a facet, what a tool of its own would be called. The profile has the name to call. */
  name: string;
  profile: Profile;
  /** What it acts on, without any verb that its profile did not know. */
  noun: string[];
  stance: Stance;
  description: string;
  schema: Schema;
  /** The control first. A facet may have none. */
  cases: Case[];
  /** That of the control. */
  delivery: Delivery;
  /** The optional attributes that are in each of its calls. */
  implied: string[];
  /** It holds the cases of a tool that choose none of its facets. */
  isRest?: true;
  /** The arguments of the control, and a sample of every attribute. */
  args: JsonObject;
  samples: JsonObject;
  places: Place[];
}

/** The tools that have cases to send, in order. One with facets is followed by each of them. */
export function toolsIn(folders: Folder[], { snapshot, options }: Planner): Tool[] {
  const inner = folders.flatMap(({ items }) => items.filter(isFolder));
  const byName = Map.groupBy(inner, (it) => it.tool?.name);
  return profilesOf(snapshot.tools).flatMap((profile) => {
    const { name } = profile.tool;
    const cases = casesIn(byName.get(name)?.shift()?.items ?? []);
    const [control] = cases;
    if (!control || control.delivery.skip !== undefined) return [];
    const args = argumentsOf(control);
    // What makes a reader write is not among the values that its cases share.
    const added = cases.flatMap((it) =>
      it.expect.kind === "success" && it.expect.adds ? argumentsOf(it) : []
    );
    const samples: JsonObject = Object.assign(
      {},
      ...profile.readOnly ? added.reverse() : [],
      control.shared,
      args,
    );
    const given = getOwn(options.values?.calls ?? {}, name)?.[0]?.args ?? {};
    const description = asString(profile.tool.description) ?? "";
    const { delivery } = control;
    const whole = { name, profile, description, delivery, cases, args, samples, implied: [] };
    const facets = facetsOf(profile, cases);
    if (facets.length === 0) return toolOf(whole, given);
    const chosen = new Set(facets.flatMap((it) => it.cases));
    const rest = toolOf({ ...whole, cases: cases.filter((it) => !chosen.has(it)) }, given);
    return [
      { ...rest, stance: profile.readOnly ? "reads" : "changes", isRest: true },
      ...facets.map(({ choice, ...facet }) => {
        // A key that the call got for its own facet is not one of this facet.
        const own = Object.keys(samples).filter((it) =>
          attributeSchema(facet.profile.tool, it).required || Object.hasOwn(given, it) ||
          !profile.readOnly && Object.hasOwn(args, it)
        );
        return toolOf({
          ...whole,
          ...facet,
          // That of a tool with several actions tells of them all.
          description: Object.keys(choice).some(choosesAction) ? "" : description,
          args: { ...Object.fromEntries(own.map((it) => [it, samples[it]])), ...choice },
        }, given);
      }),
    ];
  });
}

function toolOf(
  tool: Omit<Tool, "noun" | "stance" | "schema" | "places">,
  given: JsonObject,
): Tool {
  const { name, description, args, samples } = tool;
  const profile = asDescribed(tool.profile);
  const { inputSchema, annotations } = profile.tool;
  const stance = profile.readOnly
    ? "reads"
    : stanceOf(name, description, asObject(annotations).destructiveHint);
  const noun = nounOf(profile);
  const schema = readSchema(inputSchema);
  const required = new Set(leavesOf(args, schema).map(({ place }) => place));
  const seen = new Set<string>();
  const places = leavesOf(samples, schema).filter(({ place }) =>
    !seen.has(place) && seen.add(place)
  )
    .map((leaf) => ({
      ...leaf,
      meaning: meaningOf(leaf, { ...profile, noun }),
      required: required.has(leaf.place),
      given: Object.hasOwn(given, leaf.path[0]!),
    }));
  return { ...tool, profile, noun, stance, schema, places };
}

/** Once it may be called, a tool such as `habits` that says it lists them can show our records. */
function asDescribed(profile: Profile): Profile {
  const { tool, verb, readOnly } = profile;
  const description = asString(tool.description) ?? "";
  const lead = leadingVerbs(description).find((it) => READS.has(it) || it === "return");
  const isOpen = !readOnly && verb === undefined && tool.annotations === undefined;
  if (!lead || !isOpen || stanceOf(tool.name, description, undefined) !== "reads") return profile;
  const isKeyed = profile.keys.some((it) => it.required);
  const effect = EFFECTS.get(lead) === "list" || !isKeyed ? "list" : "get";
  return { ...profile, effect, takesListedKeys: isSafeWithRealKeys(tool) };
}

/** What a place points at, if it may point at anything. */
export function pointerOf({ meaning }: Pick<Place, "meaning">): Pointer | undefined {
  return typeof meaning === "object" ? meaning : undefined;
}

/** Whether a pointer is a name or a path of the tool's own record. */
export function namesOwn({ key, bare, noun, end }: Pointer, tool: Tool): boolean {
  return end !== "source" && (NAMES.has(key) || key === tool.profile.natural?.key) &&
    (bare || key === "path" || noun === tool.noun.at(-1));
}

/** In close_ticket and task_complete, a verb is left in the profile's noun. */
function nounOf({ noun, verb, tool }: Profile): string[] {
  const words = noun.filter((word) => word !== "or" && (noun[0] !== "or" || !isAnyVerb(word)));
  // Only their descriptions say what remember and forget act on.
  if (words.length === 0 || verb === undefined && words.length === 1 && isAnyVerb(words[0]!)) {
    const said = /^\w+ an? (?:new )?(\w+)(?:[.,]|$| (?:in|to|for|from|with|by) )/i
      .exec(asString(tool.description) ?? "")?.[1];
    if (said && /^[a-z]+$/.test(tool.name)) return termsOf(said);
  }
  if (verb !== undefined || words.length < 2) return words;
  // A last word that is still here although it may be a verb is the noun of other tools.
  const at = words.findIndex((it) => isAnyVerb(it) && !WRITES_WHEN_LEADING.has(it));
  if (at >= 0) return words.toSpliced(at, 1);
  // request_planning takes a request, and snooze_ticket a ticket.
  const text = wordsOf(
    JSON.stringify(Object.keys(asObject(asObject(tool.inputSchema).properties))),
  );
  return /ing$/.test(words.at(-1)!) || text.includes(words[0]!) && !text.includes(words.at(-1)!)
    ? words.slice(0, -1)
    : words.slice(1);
}
