import type { Json } from "../../common/json.ts";
import { REDACTED } from "../../common/secrets.ts";
import { harmlessSwitch, isDrastic } from "../../engine/wording/switches.ts";
import { numberHint } from "../../engine/wording/number_hints.ts";
import { isRounded, numbersNear, rangeOf } from "./numbers.ts";
import type { Safety } from "./safety.ts";
import { literal, type Sample } from "./sample.ts";
import type { Schema } from "../read/schema.ts";
import { formatOf, stringsFor } from "./strings.ts";

const MOST_EXAMPLES = 5;

/** What a flat schema itself offers, with our own hosts and files: its default, its examples and its enum. */
export function* offeredBy(flat: Schema, name: string, safety: Safety): Generator<Sample> {
  const suggested = [flat.default, ...flat.examples?.slice(0, MOST_EXAMPLES) ?? []];
  for (const [index, value] of suggested.entries()) {
    // Null says nothing about the attribute, and has an edge case of its own.
    if (value === undefined || value === null || !isSuitable(value, flat, name)) continue;
    if (flat.enum || typeof value === "boolean") yield literal(value, false);
    else {
      const own = safety.madeOurOwn(value, { schema: flat, name });
      yield literal(own, index > 0 || own !== value);
    }
  }
  if (!flat.enum) return;
  const isLast = (member: Json): boolean =>
    member === null || !isSuitable(member, flat, name) ||
    typeof member === "string" && isDrastic(member);
  const members = flat.enum.filter((member) => !isRounded(member));
  for (const member of members) if (!isLast(member)) yield literal(member, false);
  for (const member of members) if (isLast(member)) yield literal(member, false);
}

function isSuitable(value: Json, flat: Schema, name: string): boolean {
  if (typeof value === "boolean") return harmlessSwitch(name) !== !value;
  if (JSON.stringify(value).includes(REDACTED)) return false;
  if (typeof value === "string") return formatOf(flat)?.shape.test(value) ?? true;
  if (typeof value !== "number") return true;
  if (isRounded(value)) return false;
  if (flat.multipleOf && !Number.isInteger(value / flat.multipleOf)) return false;
  const { kind, light } = numberHint(name, flat.description);
  return kind !== "wait" || value <= light;
}

/** Whether a flat schema allows a number or a switch, which a text branch beside it may only spell. */
export function isSpelledAsText(flat: Schema): boolean {
  return !flat.enum &&
    flat.type?.some((type) => /^(?:boolean|integer|number)$/.test(type)) === true;
}

/** Made-up values of a type that is neither object nor array, best first. */
export function* scalarsFor(flat: Schema, type: string, name: string): Generator<Sample> {
  if (type === "null") yield literal(null, false);
  else if (type === "boolean") {
    const first = harmlessSwitch(name) ?? false;
    yield literal(first, false);
    yield literal(!first, false);
  } else if (type === "string") {
    for (const text of stringsFor(flat, name)) yield literal(text, true);
  } else {
    const { kind, sample } = numberHint(name, flat.description);
    const isPromised = kind === "count" || kind === "position" ||
      kind !== "identifier" && rangeOf(flat).every((bound) => Math.abs(bound) < 2 ** 31 - 1);
    // A bound has a case of its own: a server that refuses it must not seem to refuse everything.
    const onBound: number[] = [];
    for (const value of numbersNear(flat, sample)) {
      const isBound = value === flat.minimum || value === flat.maximum;
      if (isBound && (kind === "count" || kind === "unknown")) onBound.push(value);
      else yield literal(value, !isPromised);
    }
    for (const value of onBound) yield literal(value, !isPromised);
  }
}
