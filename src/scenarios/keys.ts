/** Holds what a file says to the definitions. */
import { rounded } from "../common/exact_json.ts";
import { Failure, messageOf } from "../common/failure.ts";
import { asArray, asObject, getOwn } from "../common/json.ts";
import { didYouMean } from "../common/suggest.ts";
import { brief } from "../common/text.ts";
import { isMatcher } from "../engine/steps/pattern.ts";
import type { Validate } from "../schema/types.ts";
import { compile } from "../schema/validate/validator.ts";
import type { Field } from "../target/field.ts";
import { type Definition, MATCHERS, PATTERN, STEPS } from "./definitions.ts";

const MOST_PROBLEMS = 10;

const validators = new Map<Definition, Validate>();

/** The members of an object, each of which is a known key and holds what that key takes. */
export function membersOf<Key extends string>(
  object: Field,
  keys: Record<Key, Definition>,
): Partial<Record<Key, Field>> {
  const members = object.members();
  for (const [key, field] of members) {
    const names = Object.keys(keys);
    const definition = getOwn<Definition>(keys, key) ?? field.fail(
      `there is no key ${brief(key)}`,
      spacingHint(key) ?? didYouMean(key, names) ?? `The keys are ${names.join(", ")}.`,
    );
    checkValue(key, field, definition);
  }
  return Object.fromEntries(members) as Partial<Record<Key, Field>>;
}

/** Refuses a value that is not what its key takes. */
function checkValue(key: string, field: Field, definition: Definition): void {
  const { schema, takes } = definition;
  if (schema === PATTERN) return checkPattern(field);
  if (schema === STEPS) return void field.items();
  if (!validators.has(definition)) validators.set(definition, compile(schema));
  if (validators.get(definition)!(rounded(field.value ?? null)).length === 0) return;
  const choices = asArray(schema.anyOf).flatMap((it) => asArray(asObject(it).enum)).map(String);
  const quoting = field.value === null && choices.includes("null") ? 'Write it as "null".' : "";
  field.fail(`"${key}" must be ${takes}`, quoting || didYouMean(String(field.value), choices));
}

/** Refuses text that is no regular expression. */
export function checkRegExp(field: Field): void {
  try {
    new RegExp(String(field.value));
  } catch (error) {
    const why = messageOf(error).split(": ").at(-1)!.toLowerCase();
    field.fail(`this is no regular expression (${why})`, "The syntax is JavaScript's.");
  }
}

/** Does the work for each item, and fails once with the problems of all. */
export function eachOf<Item, Result>(items: Item[], work: (item: Item) => Result): Result[] {
  const problems: Failure[] = [];
  const results = items.flatMap((item) => {
    try {
      return problems.length < MOST_PROBLEMS ? [work(item)] : [];
    } catch (error) {
      if (!(error instanceof Failure) || error.kind !== "usage") throw error;
      problems.push(error);
      return [];
    }
  });
  if (problems.length === 0) return results;
  if (problems.length === 1) throw problems[0];
  const lines = problems.map(({ message, hint }) => hint ? `${message} ${hint}` : message);
  throw new Failure("usage", lines.join("\n").split("\n").slice(0, MOST_PROBLEMS).join("\n"));
}

function checkPattern(pattern: Field): void {
  if (Array.isArray(pattern.value)) pattern.items().forEach(checkPattern);
  for (const [key, field] of pattern.isMap ? pattern.members() : []) {
    const spacing = field.present ? undefined : spacingHint(key);
    if (spacing) field.fail(`the key ${brief(key)} has no value`, spacing);
    if (!isMatcher(key)) {
      checkPattern(field);
      continue;
    }
    const names = Object.keys(MATCHERS);
    const definition = getOwn(MATCHERS, key) ?? field.fail(
      `there is no matcher ${brief(key)}`,
      `${didYouMean(key, names) ?? `The matchers are ${names.join(", ")}.`} ` +
        `If it is a key of the answer, write it as ${brief(`$${key}`)}.`,
    );
    checkValue(key, field, definition);
    if (key === "$matches") checkRegExp(field);
    if (key === "$length" && !field.isMap && !/^(?:\d+|\{\{.*\}\})$/.test(String(field.value))) {
      field.fail('"$length" must be a whole number, or a comparison such as { $gt: 0 }');
    }
  }
}

/** `{a:1}` is one key to YAML. */
function spacingHint(key: string): string | undefined {
  if (key.includes("\u00a0")) return "It has a no-break space. Put a plain space in its place.";
  return /^[$\w-]+:\S/.test(key) ? "Put a space after the colon." : undefined;
}
