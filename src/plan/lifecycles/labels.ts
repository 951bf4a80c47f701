/** Which text of a create tells its record from others. */
import { isPlaceToSave } from "../../engine/wording/files.ts";
import { termsOf } from "../../engine/wording/keys.ts";
import { CONTAINERS } from "../../engine/wording/writing.ts";
import { marked } from "./marking.ts";
import { namesOwn, type Place, pointerOf, type Tool } from "./tools.ts";

/** The place that names a record which a tool creates, if it can take a mark. */
export function labelOf(tool: Tool): Place | undefined {
  const rank = (place: Place): number => {
    const pointer = pointerOf(place);
    if (!pointer) return place.meaning === "prose" ? 3 : place.meaning === "address" ? 5 : Infinity;
    if (namesOwn(pointer, tool)) {
      return pointer.key === "path" && !isOwnPath(place, tool)
        ? Infinity
        : pointer.key === "title"
        ? 1
        : 0;
    }
    const isOwn = pointer.bare || pointer.noun === tool.noun.at(-1);
    if (isOwn) return pointer.key === "" ? 2 : pointer.end ? Infinity : 6;
    return pointer.key === "" && !pointer.end && !CONTAINERS.has(pointer.noun) ? 4 : Infinity;
  };
  const worth = (place: Place): number =>
    rank(place) + 10 * Number(!place.required) + 3 * Number(isNested(place, tool));
  return tool.places
    .filter((it) =>
      typeof it.value === "string" && rank(it) < Infinity && marked(it.value, it.flat, 0)
    )
    .sort((one, other) => worth(one) - worth(other))[0];
}

/** Whether a path is one that the tool saves to. */
export function isOutput({ name, description }: Place): boolean {
  return isPlaceToSave({ name, description });
}

/** The file of create_document is its own. That of add_heading is not, nor is a template_path. */
export function isOwnPath({ name }: Place, tool: Tool): boolean {
  return !/add|insert/i.test(tool.name) &&
    termsOf(name).every((it) =>
      tool.noun.includes(it) || /^(?:file|dir|folder|path|name|output|absolute|relative)/.test(it)
    );
}

/** Whether a place is in a child that is created along with the record: the tasks of a request. */
function isNested({ path }: Place, { noun }: Tool): boolean {
  return path.length > 2 && termsOf(path[0]!).at(-1) !== noun.at(-1);
}
