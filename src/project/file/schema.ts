import type { JsonObject } from "../../common/json.ts";
import { PROGRAM } from "../../common/version.ts";
import { STEPS } from "../../scenarios/definitions.ts";
import { stepDefinitions } from "../../scenarios/schema.ts";
import { type OptionName, OPTIONS } from "../settings/options.ts";
import { FILE_KEYS, isOfRun, separatorOf, STEP_LISTS } from "./keys.ts";

const TEXT = { type: ["string", "number"] };

/** The JSON Schema of a project file, for editors. */
export function projectSchema(): JsonObject {
  const keys = (names: readonly OptionName[]): JsonObject => ({
    ...Object.fromEntries(names.map((name) => [name, { $ref: `#/definitions/option.${name}` }])),
    ...Object.fromEntries(
      Object.entries(STEP_LISTS).map(([key, description]) => [key, { description, ...STEPS }]),
    ),
  });
  const section = (properties: JsonObject): JsonObject => (
    { type: "object", additionalProperties: false, properties }
  );
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: `${PROGRAM} project file`,
    ...section({
      $schema: { type: "string" },
      ...keys(FILE_KEYS),
      servers: {
        description: "Servers by name, each with the keys that differ from the top level",
        type: "object",
        additionalProperties: section(keys(FILE_KEYS.filter((name) => !isOfRun(name)))),
      },
    }),
    definitions: {
      ...Object.fromEntries(FILE_KEYS.map((name) => [`option.${name}`, optionSchema(name)])),
      ...stepDefinitions(),
    },
  };
}

function optionSchema(name: OptionName): JsonObject {
  const { help: description, value, choices, number, repeatable, default: preset } = OPTIONS[name];
  if (!value) return { description, type: "boolean" };
  const one: JsonObject = number
    ? { type: number.fractions ? "number" : "integer", minimum: number.min, maximum: number.max }
    : choices
    ? { enum: [...choices] }
    : TEXT;
  if (!repeatable) return { description, ...one, default: preset };
  const pairs = {
    type: "object",
    additionalProperties: { type: [...TEXT.type, "boolean", "null"] },
  };
  const items = separatorOf(name) ? [one, pairs] : [one];
  return { description, anyOf: [...items, { type: ["array", "null"], items: { anyOf: items } }] };
}
