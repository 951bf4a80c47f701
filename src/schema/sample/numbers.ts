import type { Schema } from "../read/schema.ts";

const MOST_STEPS_AWAY = 20_000;
const FRACTIONS = 16;

/** The bounds that OpenAPI's and schemars' integer formats imply. */
const FORMAT_RANGE = /^(u?)int(8|16|32|64)?$/;

/** Whether a flat schema takes whole numbers only. */
export function isWhole(flat: Schema): boolean {
  return flat.type !== undefined && !flat.type.includes("number");
}

/** The tightest bounds of a flat schema, inclusive or not. */
export function rangeOf(flat: Schema): [low: number, high: number] {
  return [
    Math.max(flat.minimum ?? -Infinity, flat.exclusiveMinimum ?? -Infinity),
    Math.min(flat.maximum ?? Infinity, flat.exclusiveMaximum ?? Infinity),
  ];
}

/** A number without the noise of binary fractions: 0.3 for 0.1 × 3. */
export function tidy(value: number): number {
  return Number.isInteger(value) ? value + 0 : Number(value.toPrecision(14));
}

/** Numbers within the bounds and on the steps of a flat schema, nearest to `near` first. */
export function* numbersNear(flat: Schema, near: number): Generator<number> {
  const [low, high] = rangeOf(flat);
  const fits = (value: number): boolean =>
    value >= low && value <= high && Number.isFinite(value) &&
    value !== flat.exclusiveMinimum && value !== flat.exclusiveMaximum;
  const step = flat.multipleOf ?? 1;
  const isFree = flat.multipleOf === undefined && !isWhole(flat);
  if (isFree && !Number.isInteger(near) && fits(near)) yield near;

  const centre = Math.round(Math.min(Math.max(near, low), high) / step);
  for (let away = 0; away < MOST_STEPS_AWAY; away++) {
    const [above, below] = [tidy((centre + away) * step), tidy((centre - away) * step)];
    for (const value of away === 0 ? [above] : [above, below]) {
      // Many validators divide in binary, so that 0.07 is no multiple of 0.01 to them.
      const isOnStep = Number.isInteger(value / step) && (!isWhole(flat) || value % 1 === 0);
      if (isOnStep && fits(value)) yield value;
    }
    if (above > high && below < low) break;
  }
  for (let parts = 2; isFree && parts <= FRACTIONS; parts++) {
    const value = tidy(low + (high - low) / parts);
    if (fits(value)) yield value;
  }
}

/** Whether a bound says no more than the machine type of the number does. */
export function isTypeRange(flat: Schema, bound: number): boolean {
  const [format, unsigned, bits = "64"] = FORMAT_RANGE.exec(flat.format ?? "") ?? [];
  if (unsigned && bound === 0) return true;
  const isLimitOf = (width: number): boolean =>
    [2 ** width - 1, 2 ** (width - 1) - 1, -(2 ** (width - 1))].includes(bound);
  return Math.abs(bound) >= Number.MAX_SAFE_INTEGER || isLimitOf(32) ||
    format !== undefined && isLimitOf(Number(bits));
}

/** Whether a value from a schema is an integer so large that reading it may have changed it. */
export function isRounded(value: unknown): boolean {
  return Number.isInteger(value) && !Number.isSafeInteger(value);
}
