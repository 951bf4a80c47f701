/** The selected tools, with what their planned cases show of them. */
import { asObject, asString, getOwn, type JsonObject } from "../../common/json.ts";
import { wordsOf } from "../../common/text.ts";
import { type Case, casesIn, type Folder, isFolder } from "../../engine/model/case.ts";
import { NAMES } from "../../engine/wording/keys.ts";
import { isAnyVerb, type Stance, stanceOf } from "../../engine/wording/writing.ts";
import { readSchema } from "../../schema/read/document.ts";
import type { Schema } from "../../schema/read/schema.ts";
import { argumentsOf } from "../links/bindings.ts";
import { type Profile, profilesOf } from "../links/profile.ts";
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
  name: string;
  profile: Profile;
  /** What it acts on, without any verb that its profile did not know. */
  noun: string[];
  stance: Stance;
  description: string;
  schema: Schema;
  /** The control first. */
  cases: Case[];
  /** The arguments of the control, and a sample of every attribute. */
  args: JsonObject;
  samples: JsonObject;
  places: Place[];
}

/** The tools that have cases to send, in order. */
export function toolsIn(folders: Folder[], { snapshot, options }: Planner): Tool[] {
  const inner = folders.flatMap(({ items }) => items.filter(isFolder));
  const byName = Map.groupBy(inner, (it) => it.tool?.name);
  return profilesOf(snapshot.tools).flatMap((profile) => {
    const { name, inputSchema, annotations } = profile.tool;
    const cases = casesIn(byName.get(name)?.shift()?.items ?? []);
    const [control] = cases;
    if (!control || control.delivery.skip !== undefined) return [];
    const description = asString(profile.tool.description) ?? "";
    const stance = profile.readOnly
      ? "reads"
      : stanceOf(name, description, asObject(annotations).destructiveHint);
    const noun = nounOf(profile);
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
    const schema = readSchema(inputSchema);
    const given = getOwn(options.values?.calls ?? {}, name)?.[0]?.args ?? {};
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
    return { name, profile, noun, stance, description, schema, cases, args, samples, places };
  });
}

/** What a place points at, if it may point at anything. */
export function pointerOf({ meaning }: Pick<Place, "meaning">): Pointer | undefined {
  return typeof meaning === "object" ? meaning : undefined;
}

/** Whether a pointer is a name or a path of the tool's own record. */
export function namesOwn({ key, bare, noun, end }: Pointer, tool: Tool): boolean {
  return end !== "source" && NAMES.has(key) &&
    (bare || key === "path" || noun === tool.noun.at(-1));
}

/** In close_ticket and task_complete, a verb is left in the profile's noun. */
function nounOf({ noun, verb, tool }: Profile): string[] {
  const words = noun.filter((word) => word !== "or" && (noun[0] !== "or" || !isAnyVerb(word)));
  if (verb !== undefined || words.length < 2) return words;
  const at = words.findIndex(isAnyVerb);
  if (at >= 0) return words.toSpliced(at, 1);
  // request_planning takes a request, and snooze_ticket a ticket.
  const text = wordsOf(
    JSON.stringify(Object.keys(asObject(asObject(tool.inputSchema).properties))),
  );
  return /ing$/.test(words.at(-1)!) || text.includes(words[0]!) && !text.includes(words.at(-1)!)
    ? words.slice(0, -1)
    : words.slice(1);
}
