import { decodedFragment, pointerKeys } from "../../common/pointer.ts";
import { clip } from "../../common/text.ts";
import type { Violation } from "../types.ts";

/** An error of the validator, in the standard "basic" output. Each precedes its causes. */
interface OutputUnit {
  keyword: string;
  keywordLocation: string;
  instanceLocation: string;
  error: string;
}

/** Keywords that fail only because a schema inside them did. */
const WRAPPERS = new Set([
  "additionalProperties",
  "allOf",
  "dependentSchemas",
  "if",
  "items",
  "patternProperties",
  "prefixItems",
  "properties",
  "unevaluatedItems",
  "unevaluatedProperties",
]);
const SUMMARIES = new Set(["anyOf", "oneOf", "contains", "propertyNames"]);
const LONGEST_MESSAGE = 300;

/** One violation for each rule that is broken, out of the validator's trail of errors. */
export function violationsIn(units: OutputUnit[]): Violation[] {
  const found: Violation[] = [];
  for (let index = 0; index < units.length; index++) {
    const unit = units[index]!;
    if (WRAPPERS.has(unit.keyword)) continue;
    if (!SUMMARIES.has(unit.keyword)) {
      found.push(violationOf(unit, units[index - 1]));
      continue;
    }
    const start = index + 1;
    while (units[index + 1]?.keywordLocation.startsWith(`${unit.keywordLocation}/`)) index++;
    const causes = unit.keyword.endsWith("Of") ? units.slice(start, index + 1) : [];
    found.push(...explainUnion(unit, causes));
  }
  return found.length === 1 ? found : withoutEchoes(found);
}

/** The violation of `type`. */
export function wrongType(path: string[], expected: string[], actual: string): Violation {
  return { keyword: "type", path, message: `must be ${expected.join(" or ")}, not ${actual}` };
}

function violationOf(unit: OutputUnit, wrapper?: OutputUnit): Violation {
  const { keyword, instanceLocation, error } = unit;
  const path = instanceLocation === "#" ? [] : pointerKeys(decodedFragment(instanceLocation));
  const quoted = error.slice(error.indexOf('"') + 1, error.lastIndexOf('"'));
  if (keyword === "type") {
    if (quoted.endsWith('Expected "')) {
      return { keyword: wrapper?.keyword ?? "false", path, message: "is not allowed" };
    }
    const [actual, , ...expected] = quoted.replaceAll('", "', '"').split('"');
    return wrongType(path, expected, actual!);
  }
  if (keyword === "required") return { keyword, path: [...path, quoted], message: "is required" };
  if (keyword === "format") {
    return { keyword: "pattern", path, message: clip(`must match ${quoted}`, LONGEST_MESSAGE) };
  }
  const message = keyword === "enum"
    ? `must be one of ${error.slice(error.indexOf("["), -1)}`
    : `breaks ${keyword}: ${error.replace(/\.$/, "")}`;
  return { keyword, path, message: clip(message, LONGEST_MESSAGE) };
}

/** When a value is plainly meant for one branch of a union, what that branch says of it. */
function explainUnion(union: OutputUnit, causes: OutputUnit[]): Violation[] {
  const whole = violationOf(union);
  if (causes.length === 0 || /\([1-9]\d* matches\)/.test(union.error)) return [whole];
  // With no match, the two kinds of union fail alike. `oneOf` is left to mean several matches.
  const summary = { ...whole, keyword: "anyOf", message: "fits no branch of its union" };
  const start = union.keywordLocation.length + 1;
  const byBranch = Map.groupBy(causes, (cause) => parseInt(cause.keywordLocation.slice(start)));
  const branches = [...byBranch.values()].map(violationsIn);
  const overlap = branches.flat().find(({ keyword }) => keyword === "oneOf");
  if (overlap) return [overlap];
  const depth = summary.path.length;
  const failsAt = (keyword: string, level: number) => (branch: Violation[]): boolean =>
    branch.some((violation) => violation.keyword === keyword && violation.path.length === level);

  const ofRightType = branches.filter((branch) => !failsAt("type", depth)(branch));
  if (ofRightType.length === 0) {
    return [{ ...summary, keyword: "type", message: "has a type that no branch of its union has" }];
  }
  const ofRightKind = ofRightType.filter((branch) => !failsAt("enum", depth + 1)(branch));
  return [ofRightType, ofRightKind].find((some) => some.length === 1)?.[0] ?? [summary];
}

/** Drops repeats, and whatever else is said of a value that has the wrong type. */
function withoutEchoes(violations: Violation[]): Violation[] {
  const place = ({ path }: Violation): string => JSON.stringify(path);
  const mistyped = new Set(violations.filter(({ keyword }) => keyword === "type").map(place));
  const kept = new Map<string, Violation>();
  for (const violation of violations) {
    if (violation.keyword !== "type" && mistyped.has(place(violation))) continue;
    kept.set(violation.keyword + place(violation), violation);
  }
  return [...kept.values()];
}
