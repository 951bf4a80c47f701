import { isObject, type Json } from "../../common/json.ts";
import { otherProperties } from "../read/alternatives.ts";
import { itemsFor, type Supply } from "../sample/containers.ts";
import { NUMERIC_BOUNDS } from "./edges.ts";
import { isTypeRange, isWhole, numbersNear, rangeOf, tidy } from "../sample/numbers.ts";
import type { Place, Probe } from "./places.ts";
import { arrayOf, literal, partsOf, type Sample, withPart } from "../sample/sample.ts";
import { ANYTHING, isNothing, type Schema } from "../read/schema.ts";
import { stringsOfLength } from "../sample/strings.ts";
import { wrongTypeFor } from "./wrong_type.ts";

const LONGEST_TEXT = 10_000;
const MOST_ITEMS = 200;

/** The name of the property that no schema declares. */
export const EXTRA_NAME = "unexpected_property";

/** Values that each break one rule of a place. A top-level type has its case elsewhere. */
export function* violationsAt(place: Place, supply: Supply): Generator<Probe> {
  const { flat, sample: { value }, shown } = place;
  const mistyped = place.path.length > 1 ? wrongTypeFor(place.schema, place.name) : undefined;
  if (mistyped !== undefined) yield violating("type", `wrong type for '${shown}'`, [mistyped]);

  if (flat.enum) {
    const keyword = flat.isConst && place.flats.length === 1 ? "const" : "enum";
    const label = `'${shown}' ${keyword === "const" ? "other than its const" : "outside its enum"}`;
    const others = value === null ? [] : nonMembers(flat.enum, value);
    if (others.length > 0) yield violating(keyword, label, others);
  } else if (typeof value === "number") yield* numberViolations(place, value);
  else if (typeof value === "string") yield* textViolations(place, value);
  else if (Array.isArray(value)) yield* arrayViolations(place, supply);
  else if (isObject(value)) yield* objectViolations(place);
}

function violating(keyword: string, label: string, values?: Iterable<Json>): Probe {
  const samples = values && Iterator.from(values).map((value) => literal(value, true));
  return { label, samples, breaks: { keyword } };
}

/** Values like the members of an enum. None differs from one in case alone, which servers forgive. */
function nonMembers(members: Json[], like: Json): Json[] {
  if (typeof like === "boolean") return members.includes(!like) ? [] : [!like];
  if (typeof like === "number") {
    const sorted = members.filter((member) => typeof member === "number").sort((a, b) => a - b);
    return [
      tidy(sorted.at(-1)! + 1),
      tidy(sorted[0]! - 1),
      ...sorted.slice(0, 9).map((n) => n + 1),
    ];
  }
  if (typeof like !== "string") return Array.isArray(like) ? [[], [0]] : [{}, { [EXTRA_NAME]: 0 }];
  const folded = new Set(members.map((member) => String(JSON.stringify(member)).toLowerCase()));
  return ["not-a-member", ...[..."zq9Z"].map((last) => like.slice(0, -1) + last)]
    .filter((text) => !folded.has(JSON.stringify(text).toLowerCase()));
}

function* numberViolations({ flat, shown }: Place, value: number): Generator<Probe> {
  const [low, high] = rangeOf(flat);
  const { type, multipleOf } = flat;
  for (const { keyword, inward, inclusive } of NUMERIC_BOUNDS) {
    const bound = flat[keyword];
    if (bound !== (inward > 0 ? low : high) || isTypeRange(flat, bound)) continue;
    // The numbers that break a bound are those within the opposite one.
    const opposite = NUMERIC_BOUNDS.find((other) =>
      other.inward !== inward && other.inclusive !== inclusive
    )!;
    const outside = { type, multipleOf, [opposite.keyword]: bound };
    const [nearest] = numbersNear(outside, inclusive ? tidy(bound - inward) : bound);
    const relation = nearest === bound ? "at" : inward > 0 ? "below" : "above";
    const label = `'${shown}' ${relation} ${keyword} ${bound}`;
    yield violating(keyword, label, nearest === undefined ? [] : [nearest]);
  }
  const beside = (distance: number): number[] =>
    [value + distance, value - distance].map(tidy).filter((near) => near > low && near < high);
  if (multipleOf !== undefined && !(isWhole(flat) && Number.isInteger(1 / multipleOf))) {
    const label = `'${shown}' not a multiple of ${multipleOf}`;
    yield violating("multipleOf", label, beside(isWhole(flat) ? 1 : multipleOf / 2));
  } else if (isWhole(flat) && multipleOf === undefined) {
    yield violating("type", `'${shown}' not an integer`, beside(0.5));
  }
}

function* textViolations({ flat, name, shown }: Place, value: string): Generator<Probe> {
  const { minLength, maxLength, pattern } = flat;
  const ofLength = function* (length: number): Generator<string> {
    yield* stringsOfLength(flat, name, length);
    yield value.padEnd(length, "a").slice(0, length);
  };
  if (minLength) {
    const label = `'${shown}' shorter than minLength ${minLength}`;
    yield violating("minLength", label, ofLength(minLength - 1));
  }
  if (maxLength !== undefined && !isTypeRange(flat, maxLength)) {
    const label = `'${shown}' longer than maxLength ${maxLength}`;
    yield violating(
      "maxLength",
      label,
      maxLength > LONGEST_TEXT ? undefined : ofLength(maxLength + 1),
    );
  }
  if (pattern) {
    // No blank at either end and no change of case: servers often trim and fold before they check.
    const spoiled = [..."!~,/0aé"].flatMap((odd) => [
      odd + value.slice(1),
      value.slice(0, -1) + odd,
      odd.repeat(Math.max(1, minLength ?? 0)),
    ]);
    yield violating("pattern", `'${shown}' not matching its pattern`, [...spoiled, "a b", ""]);
  }
}

function* arrayViolations({ flat, name, sample, shown }: Place, supply: Supply): Generator<Probe> {
  const { minItems = 0, maxItems, prefixItems } = flat;
  const items = [...partsOf(sample).values()];
  const resized = (keyword: string, label: string, list: Sample[] | undefined): Probe => ({
    label,
    samples: list ? [arrayOf(list)] : [],
    breaks: { keyword },
  });
  if (minItems > 0) {
    yield resized(
      "minItems",
      `'${shown}' below minItems ${minItems}`,
      items.slice(0, minItems - 1),
    );
  }
  if (maxItems !== undefined && !isTypeRange(flat, maxItems)) {
    const label = `'${shown}' above maxItems ${maxItems}`;
    if (maxItems > MOST_ITEMS) yield { label };
    else yield resized("maxItems", label, itemsFor(flat, name, maxItems + 1, supply, items));
  } else if (prefixItems && isNothing(flat.items)) {
    const longer = itemsFor({ prefixItems, items: ANYTHING }, name, prefixItems.length + 1, supply);
    const probe = resized("items", `'${shown}' with an item too many`, longer);
    yield { ...probe, breaks: { keyword: "items", name: String(prefixItems.length) } };
  }
  if (flat.uniqueItems && items.length > 0 && (maxItems ?? 2) > 1) {
    const repeated = [items[0]!, items[0]!, ...items.slice(2)];
    yield resized("uniqueItems", `'${shown}' with a repeated item`, repeated);
  }
}

function* objectViolations({ flat, sample, shown }: Place): Generator<Probe> {
  for (const name of flat.required ?? []) {
    yield {
      label: `missing required '${shown}.${name}'`,
      samples: [withPart(sample, name, undefined)],
      breaks: { keyword: "required", name },
    };
  }
  const keyword = closingKeyword(flat);
  if (!keyword) return;
  yield {
    label: `'${shown}' with an extra property`,
    samples: [withPart(sample, EXTRA_NAME, literal(true, true))],
    breaks: { keyword, name: EXTRA_NAME },
  };
}

/** The keyword by which a flat object schema forbids extra properties, if it does. */
export function closingKeyword(flat: Schema): string | undefined {
  if (!isNothing(otherProperties(flat))) return undefined;
  return flat.additionalProperties ? "additionalProperties" : "unevaluatedProperties";
}
