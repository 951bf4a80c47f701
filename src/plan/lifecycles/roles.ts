/** Decides what each place in a tool's arguments is sent, so that the tool reaches nobody's data. */
import { canonical, type Json } from "../../common/json.ts";
import type { OwnKey } from "../../engine/model/records.ts";
import { IDS, NAMES, plainName, termsOf } from "../../engine/wording/keys.ts";
import { textHint } from "../../engine/wording/text_hints.ts";
import { isDrastic } from "../../engine/wording/switches.ts";
import { choosesType, CONTAINERS, widens } from "../../engine/wording/writing.ts";
import type { Kind, Kinds } from "./kinds.ts";
import { isOutput, isOwnPath } from "./labels.ts";
import { marked } from "./marking.ts";
import type { Pointer } from "./places.ts";
import { namesOwn, type Place, pointerOf, type Tool } from "./tools.ts";

/**
 * "sample": its sample stays. "text": it gets a mark where one fits. "name": it must get one.
 * "given": the user's key. "position": the sample, within a record that the call may touch.
 * "foreign": only somebody else's key would do. Otherwise, a value of a record of ours.
 */
export type Role = "sample" | "text" | "name" | "given" | "position" | "foreign" | OwnKey;

/** The role of each place of a tool. */
export interface Roles {
  byPlace: Map<string, Role>;
  /** The kind of record that the tool acts on, and whether that is only a guess. */
  subject?: Kind;
  loose?: boolean;
  /** Optional attributes that say which record is meant, and so are in every call. */
  forced: string[];
}

/** What planning knows of the server as a whole. */
export interface Known {
  kinds: Kinds;
  /** The heads of the nouns of its tools. */
  nouns: Set<string>;
}

/** The roles of a tool's places. `label` is set for a tool that creates records. */
export function rolesOf(tool: Tool, known: Known, label?: Place): Roles {
  const roles: Roles = { byPlace: new Map(), forced: [...tool.implied] };
  const taken = new Set<string>();
  const matches = new Map<Place, OwnKey>();
  const byNeed = tool.places.toSorted((one, other) =>
    Number(other.required) - Number(one.required)
  );
  for (const place of byNeed) {
    const pointer = pointerOf(place);
    const match = pointer && place !== label && mayTakeOwn(place, pointer, tool, label) &&
      known.kinds.of(pointer, place, tool);
    // A record cannot be created in one that needs it first.
    const own = known.kinds.byMaker.get(tool.name);
    const isNeeded = place.required || place.path[0] === label?.path[0];
    // The name in greet(name) is any name.
    if (match && match.loose && tool.profile.readOnly && !tool.profile.verb) continue;
    if (
      !match || own && isNeeded && match.kind.rank >= own.rank ||
      label && match.loose && pointer.bare
    ) continue;
    const { kind, loose } = match;
    // The second record in a link, and the parent of its own kind, are other records.
    const isOther = pointer.end === "target" || label && kind.maker === tool ||
      !place.required && !pointer.bare && pointer.words.length > kind.words.length;
    let copy = isOther ? 1 : 0;
    while (taken.has(`${kind.noun} ${pointer.key} ${copy}`)) copy++;
    taken.add(`${kind.noun} ${pointer.key} ${copy}`);
    const isByLabel = pointer.key === "path" ||
      pointer.key === "" && pointerOf(kind.label)?.key === "path";
    const key = isByLabel ? plainName(kind.label.name) : pointer.key;
    const mode = loose ? "unguessable" : undefined;
    matches.set(place, { noun: kind.noun, key, type: pointer.type, copy, mode });
    const isBetter = !roles.subject ||
      place.required && kind.scope.has(roles.subject.words.at(-1)!) ||
      !place.required && kind.words.at(-1) === tool.noun.at(-1) &&
        roles.subject.words.at(-1) !== tool.noun.at(-1);
    const isMeant = place.required || kind.words.at(-1) === tool.noun.at(-1) && !loose;
    if (copy === 0 && isBetter && isMeant && !label && kind !== roles.subject) {
      Object.assign(roles, { subject: kind, loose });
    }
  }
  const named = namedKind(tool, known, matches, roles.subject);
  if (named && !label) Object.assign(roles, { subject: named, loose: false });

  for (const place of tool.places) {
    const own = matches.get(place);
    const role = place.given && place !== label
      ? isKeyLike(place) ? "given" : "sample"
      : (roles.subject && fromSubject(place, tool, roles.subject, own, roles.subject === named)) ??
        own ?? plainRole(place, tool, known, label);
    roles.byPlace.set(place.place, role);
  }
  for (const { name, flat, value, required, path } of tool.places) {
    const isWide = (it: Json | undefined): boolean =>
      widens(name, it) || flat.enum !== undefined && isDrastic(String(it));
    if (!required && path.length === 1 && isWide(flat.default) && !isWide(value)) {
      roles.forced.push(name);
    }
  }
  if (roles.subject) holdToParents(tool, roles, roles.subject);
  return roles;
}

/** A new name is no key, and neither is a title, a choice, or the name that an update gives. */
function mayTakeOwn(place: Place, pointer: Pointer, tool: Tool, label?: Place): boolean {
  if (place.flat.enum || termsOf(place.name).includes("new")) return false;
  if (pointer.key === "path" && isOutput(place) && tool.profile.effect !== "update") return false;
  if (pointer.end === "target" && /rename|move|copy|clone|duplicate/i.test(tool.name)) {
    if (pointer.words.length === 0 || pointer.key === "path") return false;
  }
  if (pointer.key === "path") {
    return place.required &&
      (tool.stance !== "creates" && tool.stance !== "stores" || label !== undefined ||
        /add|insert/i.test(tool.name));
  }
  if (label) {
    return !pointer.bare ||
      IDS.has(pointer.key) && pointer.key !== "key" &&
        !pointer.words.every((it) => tool.noun.at(-1) === it);
  }
  if (!NAMES.has(pointer.key) || !pointer.bare && pointer.noun !== tool.noun.at(-1)) return true;
  const hasId = tool.places.some((it) =>
    it !== place && it.required && IDS.has(pointerOf(it)?.key ?? "") &&
    (tool.noun.length === 0 || pointerOf(it)!.noun === tool.noun.at(-1))
  );
  return place.required && !hasId && tool.stance !== "creates" && tool.stance !== "stores";
}

/** A record without a key of its own is told by what it was created with: a link by its two ends. */
function namedKind(
  tool: Tool,
  { kinds }: Known,
  matches: Map<Place, OwnKey>,
  subject?: Kind,
): Kind | undefined {
  const kind = kinds.byNoun.get(tool.noun.join(" "));
  if (!kind || kind === subject || tool.profile.effect !== "delete") return undefined;
  const sent = new Set(
    kind.maker.places.filter((it) => it.required).map((it) => plainName(it.name)),
  );
  const required = tool.places.filter((it) => it.required);
  const isTold = required.length > 1 && required.every((it) => sent.has(plainName(it.name)));
  return isTold && required.some((it) => matches.has(it)) ? kind : undefined;
}

/** The value of a place, if it has to be one that the tool's own record has. */
function fromSubject(
  place: Place,
  tool: Tool,
  { noun, maker, label }: Kind,
  own: OwnKey | undefined,
  isNamed: boolean,
): OwnKey | undefined {
  const name = plainName(place.name);
  if (isNamed && place.required) return { noun, key: name, mode: "sent" };
  if (place.meaning === "revision") {
    const type = typeof place.value === "string" ? undefined : "integer";
    return { noun, key: termsOf(place.name).at(-1)!, type, mode: "seen" };
  }
  // An edit looks for a text that the record has.
  const content = maker.places.find((it) => it.required && it !== label && it.meaning === "prose");
  if (
    content && !own && tool.stance === "changes" &&
    /^(?:old|find|search)(?:text|str|content|$)/.test(name)
  ) {
    return { noun, key: plainName(content.name), mode: "sent" };
  }
  const parent = parentLike(place, maker);
  return parent?.given || parent && isType(parent)
    ? { noun, key: plainName(parent.name), mode: "sent" }
    : undefined;
}

/** The place in which a maker is told the same parent as this one. */
function parentLike(place: Place, maker: Tool): Place | undefined {
  if (isType(place)) {
    return maker.places.find((it) => it.required && isType(it) && it.name === place.name);
  }
  const pointer = pointerOf(place);
  if (!pointer || pointer.bare || pointer.end || pointer.noun === maker.noun.at(-1)) {
    return undefined;
  }
  return maker.places.find((it) => it.required && pointerOf(it)?.noun === pointer.noun);
}

/** Whether a place chooses a type, each of which may count its ids from 1. */
export function isType({ flat, name }: Place): boolean {
  return flat.enum !== undefined && choosesType(name);
}

/** An id may be unique only within its parent, so the call must name the very one that it is in. */
function holdToParents(tool: Tool, roles: Roles, subject: Kind): void {
  const { byPlace } = roles;
  const isSubject = (role?: Role): role is OwnKey =>
    typeof role === "object" && role.noun === subject.noun && !role.copy;
  const hasKey = tool.places.some((it) => it.required && isSubject(byPlace.get(it.place)));
  const first = tool.places.find((it) => isSubject(byPlace.get(it.place)));
  let isElsewhere = false;
  for (const place of tool.places) {
    const parent = parentLike(place, subject.maker);
    if (!place.required && (parent || !hasKey && place === first)) {
      roles.forced.push(place.path[0]!);
    }
    const role = byPlace.get(place.place);
    const isSame = role === "given"
      ? parent?.given && canonical(parent.value) === canonical(place.value)
      : !parent || typeof role === "object";
    isElsewhere ||= !isSame;
  }
  for (const [place, role] of isElsewhere ? byPlace : []) {
    if (isSubject(role)) byPlace.set(place, { ...role, mode: role.mode ?? "unguessable" });
  }
}

/** Whether a value that the user gives for a place names the data that the tool may touch. */
export function isKeyLike(place: Pick<Place, "meaning">): boolean {
  return pointerOf(place) !== undefined || place.meaning === "address" ||
    place.meaning === "position";
}

function plainRole(place: Place, tool: Tool, { nouns }: Known, label?: Place): Role {
  const { meaning, value, flat } = place;
  const { stance } = tool;
  const isHarmless = stance === "reads" || stance === "adds";
  if (meaning === "data") return "sample";
  if (meaning === "position" || meaning === "revision") {
    return isHarmless || label && place.name === "position" ? "sample" : "position";
  }
  if (meaning === "prose" || meaning === "address") return isHarmless ? "sample" : "text";
  const { key, noun, bare, end } = meaning;
  // In set_task_notes, the notes are a text.
  const isProse = key === "" && textHint(place.name).kind === "prose" && !flat.enum;
  if (isProse && place !== label && tool.profile.effect !== "delete" && !meaning.type) {
    return isHarmless ? "sample" : "text";
  }
  const isTitle = key === "title" || place === label;
  const isNew = isTitle || namesOwn(meaning, tool) && key !== "path" ||
    end === "target" && !IDS.has(key) ||
    key === "path" && (!place.required || isOutput(place) || label && isOwnPath(place, tool)) ||
    key === "code" && !nouns.has(noun) ||
    bare && (key === "code" || label && key === "id" && !meaning.type);
  const isOthers = key === "path" || IDS.has(key) || CONTAINERS.has(noun) ||
    nouns.has(noun) &&
      (key !== "" ||
        !(label && noun === tool.noun.at(-1)) && place.required &&
          !(label && place.path.at(-1) === "0"));
  if (!isNew && isOthers) return flat.enum && isHarmless ? "sample" : "foreign";
  if (stance === "reads" && (key === "" && !CONTAINERS.has(noun) || isTitle)) return "sample";
  if (typeof value === "string" && marked(value, flat, 0)) {
    return key === "" && place !== label && !end ? "text" : "name";
  }
  // In book_seat(seat), the number picks a seat that is there. In add_rating(rating), it is the data.
  const picksOwn = meaning.type === "integer" && noun === tool.noun.at(-1);
  if (picksOwn && stance !== "reads" && !/^(?:add|create)$/.test(tool.profile.verb ?? "")) {
    return "foreign";
  }
  // What takes no mark stays only if nothing says that it is a key.
  return key === "" && stance !== "changes" && stance !== "stores" || isHarmless
    ? "sample"
    : "foreign";
}
