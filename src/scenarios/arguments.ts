/** Holds a step's arguments to what the server says that it takes. */
import { rounded } from "../common/exact_json.ts";
import type { JsonObject } from "../common/json.ts";
import { show } from "../common/text.ts";
import { type Named, promptArguments } from "../protocol/snapshot.ts";
import type { Validate, Violation } from "../schema/types.ts";
import { givenProblems } from "../schema/validate/given.ts";
import { compile } from "../schema/validate/validator.ts";
import { foreseen, type LateValue, withLateValues } from "../values/given_call.ts";
import type { Step } from "./steps.ts";

const ON_PURPOSE = 'If the server is meant to refuse it, add "error: true" to the step.';

const validators = new WeakMap<JsonObject, Validate>();

/** A prompt's arguments as an input schema. */
export function promptSchema(prompt: Named): JsonObject {
  const all = promptArguments(prompt);
  return {
    type: "object",
    properties: Object.fromEntries(all.map(({ name }) => [name, { type: "string" }])),
    required: all.filter(({ required }) => required).map(({ name }) => name),
  };
}

/** Refuses arguments that break the schema. `known` has the values of the user's variables. */
export function checkArguments(
  { fields, whole }: Step,
  schema: JsonObject,
  args: JsonObject,
  late: LateValue[],
  known: Record<string, string>,
): void {
  const checked = withLateValues(args, late, (it) => foreseen(it.from, known) ?? it.standIn);
  const isOpen = (path: string[]): boolean =>
    late.some(({ into, from }) =>
      into.join() === path.join() && foreseen(from, known) === undefined
    );
  for (const { attribute, message, hint, isUnknown } of givenProblems(schema, checked, compile)) {
    if (!isUnknown && isOpen([attribute])) continue;
    // The usual hints quote the value, and a variable's may be secret.
    const given = isUnknown ? undefined : late.find(({ into }) => into[0] === attribute);
    const advice = given ? `It is given as ${given.text}.` : hint ?? ON_PURPOSE;
    fields.args!.get(attribute).fail(message, advice);
  }
  const violation = violationsOf(schema, checked).find(({ path, keyword }) =>
    keyword === "required" || path.length === 0 || !isOpen(path)
  );
  if (!violation) return;
  const { path, message } = violation;
  const subject = path.length > 0 ? show(path.join(".")) : "the arguments";
  (fields.args ?? whole).fail(`${subject} ${message}`, ON_PURPOSE);
}

function violationsOf(schema: JsonObject, args: JsonObject): Violation[] {
  try {
    if (!validators.has(schema)) validators.set(schema, compile(schema));
    return validators.get(schema)!(rounded(args));
  } catch {
    // A schema that cannot be used is reported with the listing, and is no fault of the step.
    return [];
  }
}
