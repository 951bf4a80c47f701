/** The JSON Schema of scenario files, for editors. */
import type { JsonObject } from "../common/json.ts";
import {
  ACTIONS,
  EXCLUSIONS,
  MATCHERS,
  objectOf,
  PATTERN,
  propertiesOf,
  SCENARIO_KEYS,
  STEP_KEYS,
} from "./definitions.ts";

/** What a schema that holds `STEPS` needs under `definitions`. */
export function stepDefinitions(): JsonObject {
  return {
    step: {
      ...objectOf(STEP_KEYS),
      oneOf: ACTIONS.map((action) => ({ required: [action] })),
      not: { anyOf: EXCLUSIONS.map(([one, other]) => ({ required: [one, other] })) },
    },
    pattern: {
      properties: propertiesOf(MATCHERS),
      propertyNames: { anyOf: [{ enum: Object.keys(MATCHERS) }, { pattern: "^(?!\\$(?!\\$))" }] },
      additionalProperties: PATTERN,
      items: PATTERN,
    },
  };
}

/** The schema of one document of a scenario file. */
export function scenarioSchema(): JsonObject {
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "A scenario of mcp2postman (*.mcp.yaml)",
    ...objectOf(SCENARIO_KEYS, ["steps"]),
    definitions: stepDefinitions(),
  };
}
