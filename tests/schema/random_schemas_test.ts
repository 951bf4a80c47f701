import assert from "node:assert/strict";
import { sandboxValidator } from "../../src/postman/sandbox/validator.ts";
import { lowerToDraft7 } from "../../src/schema/lower/lower.ts";
import { Ajv6 } from "../support/ajv6.ts";
import { fc } from "../support/fast_check.ts";
import { assertAjvAgrees, calls, validOf } from "./judge.ts";

const some = (keywords, requiredKeys = ["type"]) =>
  fc.record(keywords, { requiredKeys, noNullPrototype: true });
const small = fc.nat(4);
const bound = fc.constantFrom(-2, 0, 0.5, 1, 3, 10);
const names = fc.subarray(["a", "id", "text", "limit"]);
const scalar = fc.constantFrom(null, true, 0, 2.5, "", "a", "b");
const typed = (type) => fc.constantFrom(type, type, type, [type, "null"]);

const { object } = fc.letrec((tie) => ({
  schema: fc.oneof(
    { maxDepth: 3, depthIdentifier: "schema" },
    some({
      type: fc.oneof(typed("integer"), typed("number")),
      minimum: bound,
      exclusiveMaximum: bound,
      multipleOf: fc.constantFrom(0.25, 2),
      default: scalar,
    }),
    some({
      type: typed("string"),
      minLength: small,
      maxLength: fc.nat(30),
      pattern: fc.constantFrom("^[a-z]*$", "\\d", "^.{2,}$"),
    }),
    some({ enum: fc.uniqueArray(scalar, { minLength: 1 }) }, ["enum"]),
    fc.constantFrom({ type: "boolean" }, { const: "a" }, { $ref: "#" }, true),
    some({
      type: typed("array"),
      items: tie("schema"),
      prefixItems: fc.tuple(tie("schema")),
      minItems: small,
      maxItems: small,
      uniqueItems: fc.boolean(),
    }),
    tie("object"),
    fc.tuple(fc.constantFrom("anyOf", "oneOf", "allOf"), tie("schema"), tie("schema"))
      .map(([keyword, ...branches]) => ({ [keyword]: branches })),
  ),
  object: some({
    type: fc.constant("object"),
    properties: some({ a: tie("schema"), id: tie("schema"), text: tie("schema") }, []),
    required: names,
    additionalProperties: fc.constantFrom(false, { type: "integer" }),
    dependentRequired: fc.constant({ a: ["text"] }),
  }, ["type", "properties"]),
}));

Deno.test("Ajv 8 agrees with every call for random schemas, and so does their lowering", async () => {
  const validate = sandboxValidator(Ajv6);
  let cases = 0;
  const property = fc.property(object, (shared) => {
    const schema = JSON.parse(JSON.stringify(shared));
    const made = calls(schema);
    cases += assertAjvAgrees(schema, made);
    const lowered = lowerToDraft7(schema);
    for (const { args } of validOf(made)) assert.equal(validate(lowered, args), undefined);
  });
  await fc.assert(property, {
    seed: 1,
    numRuns: 300,
  });
  assert.ok(cases > 1_000);
});
