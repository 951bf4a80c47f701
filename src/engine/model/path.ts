import { getOwn, isObject, type Json, type JsonObject, setOwn } from "../../common/json.ts";
import type { Path } from "./delivery.ts";

/** What stands at a place in a value. */
export function valueAt(root: Json | undefined, path: Path): Json | undefined {
  return path.reduce(
    (at, step) =>
      isObject(at) || Array.isArray(at) ? getOwn(at as JsonObject, String(step)) : undefined,
    root,
  );
}

/** Puts a value at a place, and makes what leads there if it is missing. */
export function putAt(root: JsonObject, [step, ...rest]: Path, value: Json): void {
  if (rest.length === 0) return setOwn<Json | undefined>(root, String(step), value);
  const found = getOwn(root, String(step));
  const inner = isObject(found) || Array.isArray(found)
    ? found
    : typeof rest[0] === "number"
    ? []
    : {};
  setOwn<Json | undefined>(root, String(step), inner);
  putAt(inner as JsonObject, rest, value);
}

/** A copy with a value at a place. What is not on the way there is shared. */
export function withValue(root: JsonObject, [step, ...rest]: Path, value: Json): JsonObject {
  const copy = (Array.isArray(root) ? [...root] : { ...root }) as JsonObject;
  const inner = rest.length > 0
    ? withValue((valueAt(root, [step!]) ?? {}) as JsonObject, rest, value)
    : value;
  setOwn<Json | undefined>(copy, String(step), inner);
  return copy;
}
