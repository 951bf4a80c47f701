/** The `{{placeholders}}` in the values that a user gives, and what each becomes as the suite runs. */
import { isLargeInteger } from "../common/exact_json.ts";
import { asObject, asString, isObject, type Json, type JsonObject } from "../common/json.ts";
import type { Path, Source } from "../engine/model/delivery.ts";
import { valueAt } from "../engine/model/path.ts";

/** Where the value of each placeholder comes from. One that is not here is ordinary text. */
export type Sources = ReadonlyMap<string, Source>;

const PLACEHOLDER = /\{\{([^{}]+)\}\}/g;

/** The names of the placeholders in a text. */
export function placeholdersIn(text: string): string[] {
  return [...text.matchAll(PLACEHOLDER)].map(([, name]) => name!);
}

/** A copy of some values with each text, at any depth, replaced. */
export function mapTexts(
  values: JsonObject,
  change: (text: string, path: Path) => Json,
): JsonObject {
  const visit = (value: Json | undefined, path: Path): Json | undefined => {
    if (typeof value === "string") return change(value, path);
    if (Array.isArray(value)) return value.map((item, index) => visit(item, [...path, index])!);
    if (!isObject(value) || isLargeInteger(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, it]) => [key, visit(it, [...path, key])]),
    );
  };
  return visit(values, []) as JsonObject;
}

/** What the text at a place is called. A `value` goes by the `name` beside it, or by its parent. */
export function labelAt(values: JsonObject, path: Path): string {
  const [key = "", parent = key] = path.filter((step) => typeof step === "string").reverse();
  if (key !== "value") return key;
  const row = asObject(valueAt(values, path.slice(0, -1)));
  return asString(row.name ?? row.key) ?? parent;
}

/** A text as its fixed pieces and the sources between them. */
export function piecesOf(text: string, sources: Sources): (string | Source)[] {
  return text.split(PLACEHOLDER)
    .map((piece, index) => index % 2 === 0 ? piece : sources.get(piece) ?? `{{${piece}}}`)
    .filter((piece) => piece !== "");
}

/**
 * Where a text comes from as the suite runs, or undefined when it is fixed. A placeholder that stands
 * alone takes on `types`, those that its place allows; none means any.
 */
export function sourceOf(text: string, sources: Sources, types: string[] = []): Source | undefined {
  const pieces = piecesOf(text, sources);
  const from = pieces.find((piece) => typeof piece !== "string");
  if (!from) return undefined;
  const wantsText = types.includes("string") &&
    types.every((type) => /^(?:string|null)$/.test(type));
  if (pieces.length > 1 || wantsText && from.kind === "slot") return { kind: "text", pieces };
  return types.length > 0 && !types.includes("string")
    ? { kind: "converted", to: "json", from }
    : from;
}
