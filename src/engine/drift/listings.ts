import { asArray, asObject, asString, canonical, getOwn, isObject } from "../../common/json.ts";
import type { Json, JsonObject } from "../../common/json.ts";
import { type ListingName, LISTINGS } from "../../protocol/listings.ts";
import { type Change, change, keyed, membersOf, placeOf, sameValue } from "./change.ts";
import { compareSchemas } from "./schemas.ts";
import type { DriftLevel } from "../model/expectation.ts";

export type { Change } from "./change.ts";

/** The default of each safety annotation, which is also its more dangerous value. */
const SAFETY_DEFAULTS: Record<string, boolean> = {
  readOnlyHint: false,
  destructiveHint: true,
  idempotentHint: false,
  openWorldHint: true,
};

/** Fields that may differ from one listing to the next on a server that has not changed. */
const VOLATILE = /^(_meta|size|lastModified)$/;

/** Whether a change fails a run at a `--drift` level. */
export function failsAt(change: Change, level: DriftLevel): boolean {
  if (level === "all" || change.class === "breaking") return true;
  return level === "schema" && change.class === "compatible" && !change.addition;
}

/** The changes in meaning between two versions of a listing, in the order of the entries' names. */
export function compareListing(
  listing: ListingName,
  before: JsonObject[],
  after: JsonObject[],
  ignored: string[] = [],
): Change[] {
  const { identity, noun } = LISTINGS[listing];
  const byIdentity = (entries: JsonObject[]): JsonObject =>
    keyed(entries, (entry) => asString(entry[identity]) ?? "");
  return membersOf(byIdentity(before), byIdentity(after)).flatMap(([name, old, now]) => {
    const place = `${noun} ${/^[^\s"]+$/.test(name) ? name : JSON.stringify(name)}`;
    if (old === undefined || now === undefined) return addedOrRemoved(place, old, now);
    if (JSON.stringify(old) === JSON.stringify(now)) return [];
    return compareFields("", without(ignored, old), without(ignored, now)).map((it) => ({
      ...it,
      place: `${place}: ${it.place.replace(/^\./, "")}`,
    }));
  });
}

/** The changes between two sets of capabilities. A flag that is false is one that is absent. */
export function compareCapabilities(
  before: JsonObject,
  after: JsonObject,
  ignored: string[] = [],
): Change[] {
  const compare = (parent: string, before: JsonObject, after: JsonObject): Change[] =>
    membersOf(before, after).flatMap(([name, ...values]) => {
      const place = placeOf(parent, name);
      const [old, now] = values.map((value) => value === false ? undefined : value ?? undefined);
      if (isObject(old) && isObject(now)) return compare(place, old, now);
      if (sameValue(old, now)) return [];
      if (old === undefined || now === undefined) return addedOrRemoved(place, old, now);
      return change(place, "breaking", old, now);
    });
  return compare("capabilities", without(ignored, before), without(ignored, after));
}

function without(fields: string[], value: Json): JsonObject {
  return { ...asObject(value), ...Object.fromEntries(fields.map((field) => [field, undefined])) };
}

function addedOrRemoved(place: string, before: Json | undefined, after: Json | undefined): Change {
  if (after === undefined) return change(place, "breaking", before, after);
  return { ...change(place, "compatible", before, after), addition: true };
}

function compareFields(
  parent: string,
  before: Json | undefined,
  after: Json | undefined,
): Change[] {
  return membersOf(asObject(before), asObject(after)).flatMap(([field, old, now]) =>
    // Some serializers write null for what is absent.
    compareField(placeOf(parent, field), field, old ?? undefined, now ?? undefined)
  );
}

function compareField(
  place: string,
  field: string,
  before: Json | undefined,
  after: Json | undefined,
): Change[] {
  if (VOLATILE.test(field) || sameValue(before, after)) return [];
  const graded = (breaks: boolean): Change[] => [
    change(place, breaks ? "breaking" : "compatible", before, after),
  ];
  const dangerous = getOwn(SAFETY_DEFAULTS, field);
  if (dangerous !== undefined) {
    return (before ?? dangerous) === (after ?? dangerous) ? [] : graded(after !== !dangerous);
  }
  switch (field) {
    case "inputSchema":
      return compareSchemas({ place, before, after, tolerated: "widens" });
    case "outputSchema":
      if (before === undefined || after === undefined) return graded(after === undefined);
      return compareSchemas({ place, before, after, tolerated: "narrows" });
    case "annotations":
    case "execution":
      return compareFields(place, before, after);
    case "arguments":
      return compareArguments(place, before, after);
    case "required":
      return !before === !after ? [] : graded(!!after);
    case "taskSupport":
      return (before ?? "forbidden") === (after ?? "forbidden") ? [] : graded(after !== "optional");
    case "mimeType":
      return graded(before !== undefined);
    case "audience":
    case "icons":
      if (sameValue(inOrder(before), inOrder(after))) return [];
  }
  return [change(place, "wording", before, after)];
}

function compareArguments(parent: string, ...lists: (Json | undefined)[]): Change[] {
  const [before, after] = lists.map((list) =>
    keyed(asArray(list), (argument) => asString(asObject(argument).name) ?? "")
  );
  return membersOf(before!, after!).flatMap(([name, old, now]) => {
    const place = placeOf(parent, name);
    if (old !== undefined && now !== undefined) return compareFields(place, old, now);
    const breaks = now === undefined || asObject(now).required;
    return change(place, breaks ? "breaking" : "compatible", old, now);
  });
}

function inOrder(list: Json | undefined): string[] {
  return asArray(list).map(canonical).sort();
}
