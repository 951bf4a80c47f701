import { withStandIns } from "../../common/exact_json.ts";
import { isObject, type Json, type JsonObject } from "../../common/json.ts";
import { didYouMean } from "../../common/suggest.ts";
import { brief, clip, show } from "../../common/text.ts";
import {
  allowedTypes,
  alternativesOf,
  hasName,
  namesIn,
  otherProperties,
  propertySchema,
} from "../read/alternatives.ts";
import { readSchema } from "../read/document.ts";
import { isNothing, type Schema, schemaOf } from "../read/schema.ts";
import type { Compile, Violation } from "../types.ts";

/** Why a value from the user does not fit. The message is a clause that names the attribute. */
export interface GivenProblem {
  attribute: string;
  message: string;
  hint?: string;
  /** The schema has no such attribute. */
  isUnknown?: true;
}

/** What is wrong with the top-level values that the user gave for an input schema. */
export function givenProblems(
  schema: Json | undefined,
  given: JsonObject,
  compile: Compile,
): GivenProblem[] {
  const flats = alternativesOf(readSchema(schema));
  // A schema that cannot be read is reported as such, and is no fault of the values.
  if (flats.length === 0) return [];
  return Object.entries(withStandIns(given).plain).flatMap(([attribute, value]) => {
    try {
      const problem = problemWith(attribute, value!, flats, compile);
      return problem ? [{ attribute, ...problem }] : [];
    } catch {
      return [];
    }
  });
}

function problemWith(
  attribute: string,
  value: Json,
  flats: Schema[],
  compile: Compile,
): Omit<GivenProblem, "attribute"> | undefined {
  const declaring = flats.filter((flat) => hasName(flat, attribute));
  const hosts = declaring.length > 0 ? declaring : flats.filter((flat) => invites(flat, attribute));
  if (hosts.length === 0) {
    const names = [...new Set(flats.flatMap(namesIn))];
    const listed = names.length > 0 ? `Its attributes are ${names.join(", ")}.` : "It has none.";
    const hint = didYouMean(attribute, names) ?? clip(listed, 300);
    return { message: `there is no attribute ${show(attribute)}`, hint, isUnknown: true };
  }
  const choices = [...new Set(hosts.map((flat) => propertySchema(flat, attribute)))];
  const schema = choices.length === 1 ? choices[0]! : schemaOf({ anyOf: choices });
  const [violation] = compile(schema)(value);
  if (!violation) return undefined;
  const message = `${show([attribute, ...violation.path].join("."))} ${violation.message}`;
  return { message, hint: hintFor(violation, schema, value) };
}

/** Saying nothing of other names allows them too, but then one is far more likely a typing slip. */
function invites(flat: Schema, name: string): boolean {
  if ([...flat.patternProperties?.keys() ?? []].some((pattern) => pattern.test(name))) return true;
  const others = otherProperties(flat);
  return others ? !isNothing(others) : flat.properties === undefined;
}

function hintFor({ keyword, path }: Violation, schema: Schema, value: Json): string | undefined {
  const flats = alternativesOf(schema);
  if (path.length === 1 && keyword === "additionalProperties") {
    return didYouMean(path[0]!, flats.flatMap(namesIn));
  }
  if (path.length > 0 || isObject(value) || Array.isArray(value)) return undefined;
  const types = allowedTypes(schema) ?? [];
  if (keyword !== "type") {
    const members = flats.flatMap((flat) => flat.enum ?? []);
    return didYouMean(String(value), members.filter((member) => typeof member === "string"));
  }
  if (types.includes("string")) return `Write it in quotes: ${show(String(value))}.`;
  if (types.includes("array")) return `Write it as a list: [${brief(value)}].`;
  const isQuotedLiteral = typeof value === "string" && /^(?:-?[\d.]+|true|false)$/.test(value);
  return isQuotedLiteral ? `Write it without quotes: ${value}.` : undefined;
}
