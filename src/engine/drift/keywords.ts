import { asArray, canonical, type Json } from "../../common/json.ts";
import { keyed, membersOf, sameValue } from "./change.ts";

/**
 * What a changed keyword does to the values that a schema accepts. "shifts" may do both, and is
 * the answer whenever it cannot be told.
 */
export type Effect = "narrows" | "widens" | "shifts" | "annotates" | "rewords";

/** Keywords that are only read by people. The drafts agree on nearly all that schemas use. */
export const WORDING = /^(title|description|markdownDescription|examples?|\$comment|\$schema)$/;

/** Keywords that reject no value. */
export const ANNOTATION =
  /^(default|deprecated|readOnly|writeOnly|discriminator|\$id|\$anchor|x-(?!mcp-header$).*)$/;

const LOWER_BOUND = /^(min(imum|Length|Items|Properties)|exclusiveMinimum)$/;
const UPPER_BOUND = /^(max(imum|Length|Items|Properties|Contains)|exclusiveMaximum)$/;
const ZERO_BY_DEFAULT = /^min(Length|Items|Properties)$/;
const FALSE_BY_DEFAULT = /^(uniqueItems|deprecated|readOnly|writeOnly|nullable)$/;
const RESTRICTION =
  /^(type|enum|const|pattern|format|multipleOf|uniqueItems|contains|not|(all|any|one)Of)$/;

/** The effect of a keyword's new value, or undefined when it means the same as the old one. */
export function effectOf(
  keyword: string,
  oldValue: Json | undefined,
  newValue: Json | undefined,
): Effect | undefined {
  const before = withoutDefault(keyword, oldValue);
  const after = withoutDefault(keyword, newValue);
  if (sameValue(before, after)) return undefined;
  if (WORDING.test(keyword)) return "rewords";
  if (ANNOTATION.test(keyword)) return "annotates";
  const lower = LOWER_BOUND.test(keyword);
  const bound = lower || UPPER_BOUND.test(keyword);
  if (before === undefined || after === undefined) {
    if (!bound && !RESTRICTION.test(keyword)) return "shifts";
    return before === undefined ? "narrows" : "widens";
  }
  if (keyword === "enum") return effectOnSet(asArray(before), asArray(after));
  if (keyword === "type") return effectOnSet(typesIn(before), typesIn(after));
  if (keyword === "dependentRequired") {
    return sameValue(pairsIn(before), pairsIn(after)) ? undefined : "shifts";
  }
  if (typeof before !== "number" || typeof after !== "number") return "shifts";
  if (bound) return (after > before) === lower ? "narrows" : "widens";
  if (keyword !== "multipleOf") return "shifts";
  return after % before === 0 ? "narrows" : before % after === 0 ? "widens" : "shifts";
}

function withoutDefault(keyword: string, value: Json | undefined): Json | undefined {
  const isDefault = (value === 0 && ZERO_BY_DEFAULT.test(keyword)) ||
    (value === false && FALSE_BY_DEFAULT.test(keyword)) ||
    (keyword === "$schema" && typeof value === "string" && value.includes("/2020-12/"));
  return isDefault ? undefined : value;
}

function effectOnSet(before: Json[], after: Json[]): Effect | undefined {
  const members = membersOf(keyed(before, canonical), keyed(after, canonical));
  const gains = members.some(([, old]) => old === undefined);
  if (members.some(([, , now]) => now === undefined)) return gains ? "shifts" : "narrows";
  return gains ? "widens" : undefined;
}

function typesIn(type: Json): Json[] {
  const types = [type].flat();
  return types.includes("number") ? [...types, "integer"] : types;
}

function pairsIn(dependentRequired: Json): string[] {
  return Object.entries(dependentRequired ?? {})
    .flatMap(([name, needed]) => asArray(needed).map((other) => canonical([name, other]))).sort();
}
