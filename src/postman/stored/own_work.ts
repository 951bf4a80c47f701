import type { JsonObject } from "../../common/json.ts";

/** What a user added to a stored collection, and what they changed in it. */
export interface OwnWork {
  items: OwnItems;
  variables: JsonObject[];
  /** Scripts of the collection besides the generated one. */
  events: JsonObject[];
  /** The lines that they put around the generated script. */
  before: string[];
  after: string[];
  auth?: JsonObject;
  /** The generated things that they edited, which generating again replaces. */
  edited: string[];
  /** An older version wrote the file, and left no record to tell edits by. */
  unrecorded: boolean;
}

/** The items of one stored folder, in order. */
export type OwnItems = OwnItem[];

/** An item of the user's, or else a generated one, which marks a place and may hold theirs. */
export type OwnItem =
  | { own: JsonObject }
  | { name: string; within?: OwnItems; members?: JsonObject };

/** Whether the user added anything. */
export function hasAdditions({ items, variables, events, before, after, auth }: OwnWork): boolean {
  return holdsOwn(items) || auth !== undefined ||
    [variables, events, before, after].some(({ length }) => length > 0);
}

function holdsOwn(items: OwnItems): boolean {
  return items.some((it) => "own" in it || it.members !== undefined || holdsOwn(it.within ?? []));
}

/** The user's items by the generated one that they follow; those at the start are under undefined. */
export function byPredecessor(
  items: OwnItems,
  generated: Set<string>,
): Map<string | undefined, JsonObject[]> {
  const placed = new Map<string | undefined, JsonObject[]>();
  let last: string | undefined;
  for (const item of items) {
    if ("name" in item && generated.has(item.name)) last = item.name;
    else {
      if (!placed.has(last)) placed.set(last, []);
      placed.get(last)!.push(...remainsOf(item));
    }
  }
  return placed;
}

/** A folder that is generated no more stays for as long as it holds something of the user's. */
function remainsOf(item: OwnItem): JsonObject[] {
  if ("own" in item) return [item.own];
  if (!holdsOwn([item])) return [];
  return [{ name: item.name, ...item.members, item: (item.within ?? []).flatMap(remainsOf) }];
}
