/** Rewrites one planned call by the roles of its places, or says why it must not be sent. */
import { canonical, type Json, type JsonObject } from "../../common/json.ts";
import { SAMPLE_FILE } from "../../common/sample_file.ts";
import { quotedNames } from "../../common/text.ts";
import { valueAt, withValue } from "../../engine/model/path.ts";
import { ownPlaceholder } from "../../engine/model/records.ts";
import { settingThatWrites } from "../../engine/wording/switches.ts";
import { PLAIN_TEXT } from "../../engine/wording/text_hints.ts";
import type { Cast, Purpose, Safe, Withheld } from "./cast.ts";
import { whyUnsafe } from "./hazards.ts";
import { marked } from "./marking.ts";
import { type Leaf, leavesOf, meaningOf } from "./places.ts";
import { isKeyLike, type Role } from "./roles.ts";
import { type Place, pointerOf, type Tool } from "./tools.ts";

const MOST_COPIES = 3;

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
  const known = tool.places.find((it) => it.place === place);
  const found = marked(
    value === SAMPLE_FILE && known ? sampleFileFor(known) : value,
    flat,
    serials.get(text)!,
    isAtBound,
  );
  // A plain create without a name can meet no other record.
  const isNameless = role === "name" && value === "" && tool.stance === "creates" &&
    pointerOf(known!)?.key !== "path";
  return found ?? (role === "text" || isNameless ? value : undefined);
}

/** A folder has no extension, and a file the one that its description asks for. */
function sampleFileFor(place: Place): string {
  const extension = /\.(?:md|json|csv|docx|xlsx|pptx|html|ya?ml)\b/.exec(place.description)?.[0];
  return extension
    ? PLAIN_TEXT + extension
    : pointerOf(place)?.noun === "directory"
    ? PLAIN_TEXT
    : SAMPLE_FILE;
}
