import { getOwn, type Json, type JsonObject } from "./json.ts";

/** The names and indexes of a JSON pointer. */
export function pointerKeys(pointer: string): string[] {
  return pointer.split("/").slice(1).map((key) => key.replace(/~1/g, "/").replace(/~0/g, "~"));
}

/** The value that a JSON pointer leads to. */
export function follow(root: Json | undefined, pointer: string): Json | undefined {
  const step = (at: Json | undefined, key: string): Json | undefined =>
    typeof at === "object" && at !== null ? getOwn(at as JsonObject, key) : undefined;
  return pointerKeys(pointer).reduce(step, root);
}

/** A URI's fragment with its percent escapes decoded, or as it is when they are malformed. */
export function decodedFragment(fragment: string): string {
  try {
    return decodeURIComponent(fragment);
  } catch {
    return fragment;
  }
}

/** What a `$ref` such as `#/$defs/a` points at. Any other kind of reference finds nothing. */
export function pointedAt(reference: Json | undefined, root: Json | undefined): Json | undefined {
  const isPointer = typeof reference === "string" && /^#(\/|$)/.test(reference);
  return isPointer ? follow(root, decodedFragment(reference)) : undefined;
}
