import { asObject, asString, isObject, type Json } from "../../common/json.ts";

/** The first place where a value is not what the specification says. */
export interface Mismatch {
  /** As in `.content[0].text`. */
  path: string;
  expected: string;
  actual: Json | undefined;
}

/** A compact stand-in for one definition of the specification's schema. */
export type Shape = (value: Json | undefined) => Mismatch | undefined;

/** A value that passes a test. `expected` says which, for people. */
export function where(expected: string, test: (value: Json | undefined) => boolean): Shape {
  return (value) => test(value) ? undefined : { path: "", expected, actual: value };
}

/** One of the given values. */
export function oneOf(...allowed: string[]): Shape {
  const expected = allowed.map((value) => `"${value}"`).join(" or ");
  return where(expected, (value) => allowed.includes(value as string));
}

/** An array whose every item has a shape. */
export function arrayOf(item: Shape): Shape {
  return (value) => {
    if (!Array.isArray(value)) return { path: "", expected: "an array", actual: value };
    return firstMismatch(value.entries(), ([index, member]) => {
      const mismatch = item(member);
      // Nobody counts to the fortieth tool.
      const step = mismatch && JSON.stringify(asString(asObject(member).name) ?? index);
      return inside(`[${step}]`, mismatch);
    });
  };
}

/** An object whose every member has a shape. */
export function mapOf(member: Shape): Shape {
  return (value) =>
    object()(value) ??
      firstMismatch(Object.entries(value!), ([key, it]) => inside(`.${key}`, member(it)));
}

/** An object with required and optional members. Others are allowed, as in the specification. */
export function object(
  required: Record<string, Shape> = {},
  optional: Record<string, Shape | false> = {},
): Shape {
  const members = Object.entries({ ...required, ...optional });
  return (value) => {
    if (!isObject(value)) return { path: "", expected: "an object", actual: value };
    return firstMismatch(members, ([key, shape]) => {
      const applies = shape && (value[key] !== undefined || key in required);
      return applies ? inside(`.${key}`, shape(value[key])) : undefined;
    });
  };
}

/** An object whose `type` member says which shape it has. */
export function byType(shapes: Record<string, Shape | false>): Shape {
  const tag = object({ type: oneOf(...Object.keys(shapes).filter((type) => shapes[type])) });
  return (value) => tag(value) ?? (shapes[(value as { type: string }).type] as Shape)(value);
}

/** Any string. */
export const string: Shape = where("a string", (value) => typeof value === "string");

/** True or false. */
export const boolean: Shape = where("true or false", (value) => typeof value === "boolean");

/** A whole number. */
export const integer: Shape = where("an integer", Number.isInteger);

function inside(step: string, mismatch: Mismatch | undefined): Mismatch | undefined {
  return mismatch && { ...mismatch, path: step + mismatch.path };
}

function firstMismatch<T>(
  parts: Iterable<T>,
  test: (part: T) => Mismatch | undefined,
): Mismatch | undefined {
  for (const part of parts) {
    const mismatch = test(part);
    if (mismatch) return mismatch;
  }
  return undefined;
}
