import assert from "node:assert/strict";
import { exactNumber } from "../../src/common/exact_json.ts";
import { allowsOtherAttributes, attributesOf } from "../../src/schema/read/attributes.ts";
import { givenProblems } from "../../src/schema/validate/given.ts";
import { compile } from "../../src/schema/validate/validator.ts";
import { toolWith } from "./judge.ts";

const TEXT = { type: "string" };

Deno.test("attributes are found through references, conjunctions and unions", () => {
  const schema = {
    allOf: [{ $ref: "#/$defs/base" }],
    oneOf: [
      {
        properties: { kind: { const: "a" }, size: { type: "integer" } },
        required: ["kind", "size"],
      },
      { properties: { kind: { const: "b" }, free: true }, required: ["kind"] },
    ],
    $defs: { base: toolWith({ anyOf: [TEXT, { type: "null" }], description: "An id" }, "id") },
  };
  assert.deepEqual(attributesOf(schema), [
    { name: "id", required: true, description: "An id", types: ["string", "null"] },
    { name: "kind", required: true, types: ["string"], allowed: ["a", "b"] },
    { name: "size", required: false, types: ["integer"] },
    { name: "free", required: false, types: [] },
  ]);
  assert.deepEqual(attributesOf(undefined), []);
});

Deno.test("other attributes are allowed unless the schema forbids them", () => {
  const closed = { additionalProperties: false };
  for (const schema of [undefined, toolWith(TEXT), { ...closed, patternProperties: { a: true } }]) {
    assert.equal(allowsOtherAttributes(schema), true);
  }
  for (const schema of [closed, { allOf: [closed] }, { unevaluatedProperties: false }]) {
    assert.equal(allowsOtherAttributes(schema), false);
  }
});

Deno.test("a given name or value that does not fit comes with a suggestion", () => {
  const schema = {
    properties: {
      limit: { type: "integer" },
      language: { enum: ["english", "spanish"] },
      code: TEXT,
      filter: { properties: { inStock: true }, additionalProperties: false },
    },
  };
  const problems = (given) =>
    givenProblems(schema, given, compile).map(({ message, hint }) => `${message}. ${hint}`);
  assert.deepEqual(
    problems({ limt: 1, limit: "5", language: "spansh", code: 7, filter: { instock: true } }),
    [
      'there is no attribute "limt". Did you mean "limit"?',
      '"limit" must be integer, not string. Write it without quotes: 5.',
      '"language" must be one of ["english","spanish"]. Did you mean "spanish"?',
      '"code" must be string, not number. Write it in quotes: "7".',
      '"filter.instock" is not allowed. Did you mean "inStock"?',
    ],
  );
  assert.deepEqual(problems({ limit: exactNumber("9007199254740993") }), []);
});

Deno.test("values are not blamed where a schema invites them or cannot judge them", () => {
  for (
    const schema of [
      { type: "object" },
      { properties: {}, additionalProperties: true },
      toolWith({ $ref: "#/gone" }),
    ]
  ) assert.deepEqual(givenProblems(schema, { x: 1 }, compile), []);
});

Deno.test("large integers that round to one number are no duplicates", () => {
  const schema = { properties: { ids: { type: "array", uniqueItems: true } } };
  const problemsOf = (...ids) => givenProblems(schema, { ids: ids.map(exactNumber) }, compile);
  assert.deepEqual(problemsOf("1234567890123456789", "1234567890123456788"), []);
  assert.equal(problemsOf("1234567890123456789", "1234567890123456789").length, 1);
});
