/** The ways in which a call with harmless keys can still reach the data of others. */
import { canonical, type Json } from "../../common/json.ts";
import { quotedNames } from "../../common/text.ts";
import { choosesAction } from "../../engine/wording/actions.ts";
import { harmIn } from "../../engine/wording/harm.ts";
import { reachesFurther, stanceOf, widens } from "../../engine/wording/writing.ts";
import type { Leaf } from "./places.ts";
import { pointerOf, type Tool } from "./tools.ts";
import type { Cast, Purpose, Withheld } from "./cast.ts";

/** A server that does not check its arguments takes a call without its key to be about everything. */
export function whyUnsafe(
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
  if (chosen && !(isWished && (tool.profile.readOnly || required.includes(chosen.path[0]!)))) {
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
    // Told nothing to add, git_add takes what is there.
    creates: required.length > 0 || tool.profile.verb !== "add" || isAnchored,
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
