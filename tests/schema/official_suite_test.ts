import assert from "node:assert/strict";
import { sandboxValidator } from "../../src/postman/sandbox/validator.ts";
import { lowerToDraft7 } from "../../src/schema/lower/lower.ts";
import { compile } from "../../src/schema/validate/validator.ts";
import { Ajv6 } from "../support/ajv6.ts";
import { dataFiles, noData, readData } from "../support/data.ts";

const DRAFTS = {
  "draft7": "http://json-schema.org/draft-07/schema#",
  "draft2020-12": "https://json-schema.org/draft/2020-12/schema",
};

/** The official tests, less those whose meta-schema is a remote one. */
function* officialTests() {
  for (const [folder, $schema] of Object.entries(DRAFTS)) {
    for (const file of dataFiles("json-schema-suite", folder)) {
      for (const group of readData("json-schema-suite", folder, file)) {
        const schema = typeof group.schema === "object"
          ? { $schema, ...group.schema }
          : group.schema;
        if (schema.$schema && schema.$schema !== $schema) continue;
        for (const { data, valid, description } of group.tests) {
          yield {
            schema,
            data,
            valid,
            name: `${folder}/${file}: ${group.description}: ${description}`,
          };
        }
      }
    }
  }
}

Deno.test("lowered schemas reject no valid instance and agree on 95%", { ignore: noData }, () => {
  const validate = sandboxValidator(Ajv6);
  const tests = [...officialTests()];
  const missed = tests.filter(({ schema, data, valid, name }) => {
    const problem = validate(JSON.parse(JSON.stringify(lowerToDraft7(schema))), data);
    if (valid) assert.equal(problem, undefined, name);
    return !valid && problem === undefined;
  });
  assert.ok(tests.length > 2_000);
  assert.ok(missed.length <= 0.05 * tests.length, `${missed.length} of ${tests.length}`);
});

Deno.test(
  "the validator is right on every official test that it judges",
  { ignore: noData },
  () => {
    let judged = 0;
    for (const { schema, data, valid, name } of officialTests()) {
      let violations;
      try {
        violations = compile(schema)(data);
      } catch (error) {
        assert.match(error.message, /another document|dynamic scope/, name);
        continue;
      }
      assert.equal(violations.length === 0, valid, name);
      judged++;
    }
    assert.ok(judged > 2_000);
  },
);
