/** Every key and matcher of a scenario file. The checks and the JSON Schema both come from these. */
import type { JsonObject } from "../common/json.ts";
import type { Matcher } from "../engine/steps/pattern.ts";

/** What one key holds. */
export interface Definition {
  help: string;
  /** Completes "it must be …". */
  takes: string;
  schema: JsonObject;
}

/** The schema of a pattern, whose parts are checked one by one. */
export const PATTERN = { $ref: "#/definitions/pattern" };

/** The schema of a list of steps, which are checked one by one. */
export const STEPS = { type: "array", items: { $ref: "#/definitions/step" } };

/** A number and its unit. */
export const DURATION = /^(\d+(?:\.\d+)?) ?(ms|s|m)$/;

/** The keys of which a step has exactly one. */
export const ACTIONS = ["call", "read", "prompt"] as const;

/** The keys that one step cannot both have, and why. */
export const EXCLUSIONS = [
  ["error", "expect", 'A refusal has no result. Put the pattern for its words under "error".'],
  ["error", "save", "A refusal has no result to save from."],
  ["read", "args", "Write the values into the URI."],
] as const;

const TYPES = ["string", "number", "integer", "boolean", "null", "array", "object"];

const text = { takes: "text", schema: { type: "string", minLength: 1 } };
const pattern = { takes: "a pattern", schema: PATTERN };
const steps = { takes: "a list of steps", schema: STEPS };
const bound = { takes: "a number or text", schema: { type: ["number", "string"] } };
const count = { takes: "a whole number from 1 up", schema: { type: "integer", minimum: 1 } };
const duration = {
  takes: "a time with its unit, such as 500ms, 2s or 1m",
  schema: { type: "string", pattern: DURATION.source },
};

/** The keys of a scenario. */
export const SCENARIO_KEYS = {
  name: { ...text, help: "What the scenario shows. Reports and baselines know it by this" },
  steps: { ...steps, help: "The calls, in order. The first that fails ends the scenario" },
  cleanup: { ...steps, help: "Calls that are made at the end, whatever became of the steps" },
} satisfies Record<string, Definition>;

/** The keys of `retry`, in its long form. */
export const RETRY_KEYS = {
  times: { ...count, help: "How often to try again" },
  for: { ...duration, help: "How long to go on trying" },
  every: { ...duration, help: "The wait between two tries: 500ms unless given" },
} satisfies Record<string, Definition>;

/** The keys of what is saved from text. */
export const SAVE_KEYS = {
  $matches: { ...text, help: "A regular expression. Its first group is saved, or else all of it" },
} satisfies Record<string, Definition>;

/** The keys of a step. */
export const STEP_KEYS = {
  call: { ...text, help: "The tool to call" },
  read: { ...text, help: "The URI of the resource to read" },
  prompt: { ...text, help: "The prompt to get" },
  args: {
    help: "The arguments. Text may hold {{saved}} values, {{variables}} and {{$unique}}",
    takes: "an object of names and values",
    schema: { type: "object" },
  },
  expect: { ...pattern, help: "A pattern over the result. It names only the keys that matter" },
  error: { ...pattern, help: "The call must be refused: true, or a pattern over the words" },
  save: {
    help: "Values to keep for later steps, each from a path such as $.id or from a $matches",
    takes: "an object of names, each with a path such as $.id or with a $matches",
    schema: {
      type: "object",
      additionalProperties: {
        anyOf: [{ type: "string", pattern: "^\\$" }, objectOf(SAVE_KEYS, ["$matches"])],
      },
    },
  },
  within: { ...duration, help: "The longest that the answer may take" },
  retry: {
    help: "Send the call again until the answer is as expected",
    takes: "a number of times, a time such as 10s, or an object of times, for and every",
    schema: {
      anyOf: [count.schema, duration.schema, {
        ...objectOf(RETRY_KEYS),
        anyOf: [{ required: ["times"] }, { required: ["for"] }],
      }],
    },
  },
  answer: {
    help: "What to say when the server asks back",
    takes: "accept, decline, cancel, or the fields of the form",
    schema: { anyOf: [{ enum: ["accept", "decline", "cancel"] }, { type: "object" }] },
  },
} satisfies Record<string, Definition>;

/** The matchers of a pattern. */
export const MATCHERS: Record<Matcher, Definition> = {
  $contains: { ...pattern, help: "Text that holds this text, or a list with an item like this" },
  $matches: { ...text, help: "Text in which this regular expression finds a match" },
  $length: { ...pattern, help: "A list or a text whose length is like this" },
  $type: {
    help: "A value of this type, or of one of these",
    takes: `one of ${TYPES.join(", ")}, or a list of them`,
    schema: { anyOf: [{ enum: TYPES }, { type: "array", items: { enum: TYPES }, minItems: 1 }] },
  },
  $eq: { help: "Exactly this value, with no other keys", takes: "a value", schema: {} },
  $gt: { ...bound, help: "Greater than this" },
  $gte: { ...bound, help: "At least this" },
  $lt: { ...bound, help: "Less than this" },
  $lte: { ...bound, help: "At most this" },
  $each: { ...pattern, help: "A list whose every item is like this" },
  $absent: { help: "The key is not there", takes: "true or false", schema: { type: "boolean" } },
  $not: { ...pattern, help: "A value that is there, and is not like this" },
};

/** The `properties` of a JSON Schema for some keys. */
export function propertiesOf(keys: Record<string, Definition>): JsonObject {
  return Object.fromEntries(
    Object.entries(keys).map(([key, { help, schema }]) => [
      key,
      // Before 2019-09, whatever stands beside a $ref is ignored.
      { description: `${help}.`, ...schema.$ref ? { allOf: [schema] } : schema },
    ]),
  );
}

/** The JSON Schema of an object that has these keys and no other. */
export function objectOf(keys: Record<string, Definition>, required?: string[]): JsonObject {
  return { type: "object", properties: propertiesOf(keys), required, additionalProperties: false };
}
