import assert from "node:assert/strict";
import { callsFor } from "../../src/schema/calls/calls.ts";
import { compile } from "../../src/schema/validate/validator.ts";
import { Ajv, Ajv2020, fullFormats } from "../support/ajv.ts";

const EVERY_KIND = {
  given: {},
  optionalVariants: true,
  missingRequired: true,
  wrongTypes: true,
  edges: true,
  violations: true,
};

/** Every kind of call for a schema. */
export function calls(schema, options = {}) {
  return callsFor(schema, { ...EVERY_KIND, ...options }, compile);
}

/** An input schema with one required attribute. */
export function toolWith(property, name = "x") {
  return { type: "object", properties: { [name]: property }, required: [name] };
}

/** The control's value for one required attribute. */
export function sampleOf(property, name = "x") {
  const { control, unusable } = calls(toolWith(property, name), {
    edges: false,
    violations: false,
  });
  assert.ok(control, unusable);
  return control.args[name];
}

export const labelsOf = (cases) => cases.map((one) => one.label);
export const validOf = (made) =>
  [made.control, made.bare, made.everything, ...made.optionals, ...made.edges].filter(Boolean);
export const invalidOf = (
  made,
) => [...made.missingRequired, ...made.wrongTypes, ...made.violations];

const OPTIONS = {
  strict: false,
  allErrors: true,
  validateSchema: false,
  meta: false,
  ownProperties: true,
  logger: false,
  formats: fullFormats,
  code: { optimize: false },
};
const DRAFT_7 = new Ajv(OPTIONS);
const DRAFT_2020 = new Ajv2020(OPTIONS);

/** Asserts that Ajv 8 agrees with every case. Returns how many there were. */
export function assertAjvAgrees(schema, made, name = JSON.stringify(schema)) {
  const validate = (/draft-07/.test(schema.$schema) ? DRAFT_7 : DRAFT_2020).compile(schema);
  const [valid, invalid] = [validOf(made), invalidOf(made)];
  const fail = (call, what) =>
    assert.fail(
      `${name}: ${call.label ?? "valid"} ${what}: ${JSON.stringify([call.args, validate.errors])}`,
    );
  for (const call of valid) if (!validate(call.args)) fail(call, "is refused");
  for (const call of invalid) {
    if (validate(call.args)) fail(call, "is accepted");
    if (!validate.errors.some((error) => explains(error, call))) fail(call, "has another reason");
    const outside = (error) => !isOnPath(pathOf(error), call.path);
    const inUnion = validate.errors.some((error) => /^(any|one)Of$/.test(error.keyword));
    if (!inUnion && validate.errors.some(outside)) fail(call, "breaks something else too");
  }
  const labels = labelsOf([...made.edges, ...invalid]);
  assert.equal(new Set(labels).size, labels.length, `${name}: labels repeat`);
  return valid.length + invalid.length;
}

function pathOf({ instancePath, params }) {
  const keys = instancePath.split("/").slice(1)
    .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
  const name = params.missingProperty ?? params.additionalProperty ?? params.unevaluatedProperty;
  return name === undefined ? keys : [...keys, name];
}

const isOnPath = (start, path) => start.every((key, index) => key === path[index]);

const SAME_RULE = {
  type: ["type", "enum", "const"],
  enum: ["enum", "const"],
  const: ["enum", "const"],
  items: ["items", "additionalItems"],
};

function explains(error, { keyword, path }) {
  const found = pathOf(error);
  return (SAME_RULE[keyword] ?? [keyword]).includes(error.keyword) && isOnPath(found, path) &&
    (keyword === "items" || found.length === path.length);
}
