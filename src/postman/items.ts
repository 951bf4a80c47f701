import type { JsonObject } from "../common/json.ts";
import { type Case, type Folder, isFolder } from "../engine/model/case.ts";
import type { RequestWriter } from "./request.ts";
import { byPredecessor, type OwnItems } from "./stored/own_work.ts";

const PIECE_LENGTH = 64 * 1024;

/** The text of a collection's items, in pieces: the generated ones, and the user's in their places. */
export function* itemPieces(
  folders: Folder[],
  stored: OwnItems,
  writer: RequestWriter,
  describe: (folder: Folder) => string,
): Generator<string> {
  let piece = "";

  function* write(
    items: (Folder | Case)[],
    stored: OwnItems,
    path: string,
    indent: string,
  ): Generator<string> {
    const merge = stored.length > 0 ? mergeOf(items, stored) : undefined;
    let separator = "";
    const add = (text: string): void => {
      piece += `${separator}\n${indent}${text}`;
      separator = ",";
    };
    const addOwn = (after: string | undefined): void =>
      merge?.following.get(after)?.forEach((item) => add(indented(item, indent)));
    addOwn(undefined);
    for (const item of items) {
      if (isFolder(item)) {
        const { within = [], members } = merge?.folders.get(item.name) ?? {};
        const head: JsonObject = {
          name: item.name,
          description: describe(item) || undefined,
          ...members,
        };
        add(`{${membersText(head)}, "item": [`);
        yield* write(item.items, within, `${path}\n${item.name}`, `${indent}  `);
        piece += `\n${indent}]}`;
      } else add(writer.item(item, indent, path));
      addOwn(item.name);
      if (piece.length < PIECE_LENGTH) continue;
      yield piece;
      piece = "";
    }
  }
  yield* write(folders, stored, "", "    ");
  yield piece;
}

interface Merge {
  /** The user's items, by the generated one that they follow. */
  following: Map<string | undefined, JsonObject[]>;
  folders: Map<string, { within?: OwnItems; members?: JsonObject }>;
}

function mergeOf(items: (Folder | Case)[], stored: OwnItems): Merge {
  const generated = stored.filter((item) => "name" in item);
  const folders: Merge["folders"] = new Map();
  // A copy of a folder under the same name adds to the first.
  for (const { name, within = [], members } of generated) {
    const first = folders.get(name);
    const all = [...first?.within ?? [], ...within];
    folders.set(name, { within: all, members: { ...members, ...first?.members } });
  }
  return { following: byPredecessor(stored, new Set(items.map(({ name }) => name))), folders };
}

function membersText(members: JsonObject): string {
  return Object.entries(members).filter(([, value]) => value !== undefined)
    .map(([key, value]) => `"${key}": ${JSON.stringify(value)}`).join(", ");
}

function indented(item: JsonObject, indent: string): string {
  return JSON.stringify(item, null, 2).replaceAll("\n", `\n${indent}`);
}
