/** Rewrites one planned call by the roles of its places, or says why it must not be sent. */
import { canonical, type Json, type JsonObject } from "../../common/json.ts";
import { SAMPLE_FILE } from "../../common/sample_file.ts";
import { quotedNames } from "../../common/text.ts";
import { valueAt, withValue } from "../../engine/model/path.ts";
import { ownPlaceholder } from "../../engine/model/records.ts";
import { choosesAction } from "../../engine/wording/actions.ts";
import { harmIn } from "../../engine/wording/harm.ts";
import { settingThatWrites } from "../../engine/wording/switches.ts";
import { PLAIN_TEXT } from "../../engine/wording/text_hints.ts";
import { reachesFurther, stanceOf, widens } from "../../engine/wording/writing.ts";
import { marked } from "./marking.ts";
import { type Leaf, leavesOf, meaningOf } from "./places.ts";
import { isKeyLike, type Role, type Roles } from "./roles.ts";
import { pointerOf, type Tool } from "./tools.ts";

const MOST_COPIES = 3;

/** A tool with the roles of its places. */
export interface Cast extends Roles {
  tool: Tool;
  /** The user asked for this very tool, and so for whatever it acts on. */
  isWished: boolean;
  /** Other tools take keys of what it stores, so it is no single setting that it replaces. */
  storesMany: boolean;
  /** A number for each text that has had a mark, so that equal texts stay equal. */
  serials: Map<string, number>;
}

/** What a case is about, as far as that bears on its values. */
export interface Purpose {
  given: JsonObject;
  /** The place of the rule that it breaks. */
  broken?: string[];
  /** The attributes that differ from the control, and whether they are at an edge. */
  varies?: string[];
  edge?: boolean;
}

/** A call that may be sent. */
export interface Safe {
  args: JsonObject;
  /** It names a record of ours, and none of the user's. */
  isOurs: boolean;
  isGiven: boolean;
  /** It gives its record another name. */
  renames: boolean;
}

/** Why a call is not sent. Values from the user may mend that, or nothing can. */
export interface Withheld {
  why: string;
  needsValues?: true;
}

/** The call with placeholders for our keys and marks. */
export function safeCall(planned: JsonObject, cast: Cast, purpose: Purpose): Safe | Withheld {
  const { tool, forced } = cast;
  const added = forced.filter((name) => !Object.hasOwn(planned, name));
  let args = { ...planned, ...Object.fromEntries(added.map((name) => [name, tool.samples[name]])) };
  const held = new Set<string>();
  const found = { own: false, given: false, name: false, text: false };
  const pending: Leaf[] = [];
  for (const leaf of leavesOf(args, tool.schema)) {
    const { path, place, name, value } = leaf;
    const known = tool.places.find((it) => it.place === place);
    const meaning = known?.meaning ?? meaningOf(leaf, tool.profile);
    if (canonical(valueAt(purpose.given, path)) === canonical(value)) {
      held.add(place);
      found.given ||= isKeyLike({ meaning });
      continue;
    }
    // A lenient server reads 1.5 as the id 1.
    if (
      !leaf.isTyped && /^\[*-?\d/.test(String(value)) &&
      (isKeyLike({ meaning }) || holdsKey(leaf, tool))
    ) {
      return { why: `this value of ${quotedNames([name])} could name somebody else's data` };
    }
    if (!leaf.isTyped || value === null || valueAt(args, path) === undefined) continue;
    const pointer = pointerOf({ meaning });
    const role = cast.byPlace.get(place) ??
      (!pointer ? "sample" : pointer.key ? "foreign" : "text");
    const isBroken = !!purpose.broken?.length && purpose.broken.every((it, at) => it === path[at]);
    const sent = valueFor(leaf, role, known?.value, isBroken, cast, purpose);
    if (sent === undefined) {
      const top = path[0]!;
      const isOptional = !Object.hasOwn(tool.args, top) && !forced.includes(top);
      // A call with many attributes still tests the others.
      if (isOptional && !purpose.edge && (purpose.varies?.length ?? 0) > 1) {
        args = Object.fromEntries(Object.entries(args).filter(([key]) => key !== top));
        continue;
      }
      return role === "foreign" && known?.required
        ? { why: `${quotedNames([name])} would name somebody else's data`, needsValues: true }
        : { why: `this value of ${quotedNames([name])} could name somebody else's data` };
    }
    if (sent !== value) args = withValue(args, path, sent);
    held.add(place);
    if (role === "sample" || role === "position") pending.push(leaf);
    const isMarked = sent !== value;
    if (typeof role === "object" || isBroken && isMarked && role !== "text") {
      found.own ||= isBroken || pointer?.end !== "target";
    }
    found.name ||= role === "name" && isMarked;
    found.text ||= typeof value === "string" && meaning !== "data";
  }
  const isOurs = found.own && !found.given;
  return whyUnsafe(cast, held, found, pending, purpose) ??
    {
      args: isOurs ? inEarnest(args, tool, purpose) : args,
      isOurs,
      isGiven: found.given,
      renames: found.name,
    };
}

/** On a record of ours, a call is confirmed and no dry run, unless its case is about that switch. */
function inEarnest(
  args: JsonObject,
  { places }: Tool,
  { given, varies, broken }: Purpose,
): JsonObject {
  const switches = places.flatMap(({ path, name, value, flat, required }) => {
    const isOpen = path.length === 1 && typeof value === "boolean" && !Object.hasOwn(given, name) &&
      !varies?.includes(name) && broken?.[0] !== name;
    if (isOpen && /^confirm/i.test(name)) return [[name, true]];
    const isDry = settingThatWrites({ name }) === false && (required || flat.default === true);
    return isOpen && isDry ? [[name, false]] : [];
  });
  return { ...args, ...Object.fromEntries(switches) };
}

/** Whether a key belongs at a leaf's place, or inside of it. */
function holdsKey({ place }: Leaf, { places }: Tool): boolean {
  return places.some((it) => it.place.startsWith(place.slice(0, -1)) && isKeyLike(it));
}

/** What a leaf is sent. Nothing, if whatever it were sent could be somebody's. */
function valueFor(
  { path, place, value, flat }: Leaf,
  role: Role,
  sample: Json | undefined,
  isBroken: boolean,
  { serials, tool }: Cast,
  { edge, varies }: Purpose,
): Json | undefined {
  if (role === "sample" || role === "position") return value;
  const isEdge = edge === true && varies?.includes(path[0]!) === true;
  const item = Math.max(...path.map((step) => /^\d+$/.test(step) ? Number(step) : 0));
  if (typeof role === "object" && !isBroken) {
    // An edge of a key's own form cannot be had from a real record.
    if (item === 0 && value !== sample && isEdge || item >= MOST_COPIES) return undefined;
    return ownPlaceholder({ ...role, copy: (role.copy ?? 0) + item * MOST_COPIES });
  }
  if (typeof value !== "string" || role !== "text" && role !== "name" && !isBroken) {
    return undefined;
  }
  const text = `${place} ${value}`;
  if (!serials.has(text)) serials.set(text, serials.size);
  const isAtBound = isEdge && [...value].length === (flat.minLength ?? 0);
  const isFolder =
    pointerOf(tool.places.find((it) => it.place === place) ?? { meaning: "data" })?.noun ===
      "directory";
  const found = marked(
    isFolder && value === SAMPLE_FILE ? PLAIN_TEXT : value,
    flat,
    serials.get(text)!,
    isAtBound,
  );
  // A plain create without a name can meet no other record.
  const isNameless = role === "name" && value === "" && tool.stance === "creates" &&
    pointerOf(tool.places.find((it) => it.place === place)!)?.key !== "path";
  return found ?? (role === "text" || isNameless ? value : undefined);
}

/** A server that does not check its arguments takes a call without its key to be about everything. */
function whyUnsafe(
  { tool, byPlace, forced, isWished, storesMany }: Cast,
  held: Set<string>,
  found: Record<"own" | "given" | "name" | "text", boolean>,
  samples: Leaf[],
  { given }: Purpose,
): Withheld | undefined {
  const { stance, places, name } = tool;
  const isAnchored = found.own || found.given;
  const required = Object.keys(tool.args);
  const isAllGiven = required.length > 0 && required.every((it) => Object.hasOwn(given, it));
  const isDrastic = (
    { name, value, description, flat }: Pick<Leaf, "name" | "value" | "description" | "flat">,
  ): boolean =>
    harmIn(value, { name, description, members: flat.enum }) === "statement" ||
    stance !== "reads" && widens(name, value) ||
    !isAnchored && asksToChange(name, value, description, tool);
  const chosen = samples.find(isDrastic);
  const essential = places.find((place) => {
    const role = byPlace.get(place.place);
    if (held.has(place.place) || !place.required && !forced.includes(place.path[0]!)) return false;
    if (stance === "reads" && !tool.profile.readOnly) return false;
    if (stance === "changes" && !isAnchored) return true;
    const isKey = typeof role === "object"
      ? role.mode !== "seen"
      : role === "given" || role === "foreign";
    const key = pointerOf(place)?.key ?? "";
    return isKey || role === "name" && (stance === "stores" && key !== "" || key === "path");
  });
  if (essential) {
    return {
      why: `without ${quotedNames([essential.name])}, a careless server could act on all its data`,
    };
  }
  // Without a valid choice, a server may fall back on its most drastic one.
  const unchosen = places.find(({ place, name, description, flat, required }) =>
    (required ? flat.enum ?? [] : flat.default === undefined ? [] : [flat.default]).some((it) =>
      isDrastic({ name, description, value: it, flat })
    ) && !samples.some((it) => it.place === place && (flat.enum?.includes(it.value) ?? true)) &&
    !Object.hasOwn(given, JSON.parse(place)[0])
  );
  if (unchosen && !(isWished && !unchosen.required)) {
    const why = `without a harmless ${
      quotedNames([unchosen.name])
    }, it could reach data that was there before`;
    return { why, needsValues: !unchosen.required || undefined };
  }
  if (chosen && !(isWished && required.includes(chosen.path[0]!))) {
    const why = `this value of ${
      quotedNames([chosen.name])
    } could reach data that was there before`;
    return {
      why,
      needsValues: canonical(tool.args[chosen.path[0]!]) === canonical(chosen.value) || undefined,
    };
  }
  const position = samples.find(({ place }) => byPlace.get(place) === "position");
  if (position && !isAnchored) {
    return {
      why: `${quotedNames([position.name])} would point into somebody else's data`,
      needsValues: true,
    };
  }
  if (isWished || isAllGiven || found.given) return undefined;
  const isNamed = places.some((it) =>
    it.required && byPlace.get(it.place) === "name" && (pointerOf(it)?.key ?? "") !== ""
  );
  const hasText = places.some((it) =>
    it.required && typeof it.value === "string" && it.meaning !== "data"
  );
  const isBounded = {
    reads: true,
    adds: true,
    creates: true,
    stores: isAnchored || isNamed || storesMany,
    changes: isAnchored,
    acts: isAnchored || hasText,
  }[stance];
  if (isBounded && (stance === "reads" || !reachesFurther(name))) return undefined;
  return {
    why: `nothing confines ${name} to records of this run, unless --allow-tool names it in full`,
    needsValues: true,
  };
}

/** Whether a sample picks an action that changes what is there. */
function asksToChange(name: string, value: Json, description: string, { profile }: Tool): boolean {
  if (harmIn(value, { name, description }) !== "action") return false;
  if (typeof value === "boolean") {
    return profile.readOnly || /delete|remove|clear|reset|replace|purge|overwrite/i.test(name);
  }
  return (choosesAction(name) || profile.readOnly) &&
    /^(?:changes|stores)$/.test(stanceOf(String(value), "", undefined));
}
