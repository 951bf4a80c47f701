import assert from "node:assert/strict";
import { isObject } from "../../src/common/json.ts";
import { KEYWORDS } from "../../src/schema/validate/dialects.ts";
import { nodesOf } from "../../src/schema/validate/nodes.ts";
import { flawsOf, malformedAs } from "../../src/schema/validate/validity.ts";
import { Ajv, Ajv2019, Ajv2020 } from "../support/ajv.ts";
import { dataFiles, noData, readData } from "../support/data.ts";
import { fc } from "../support/fast_check.ts";
import { anySchema, VALUES } from "./schemas.ts";

const OPTIONS = { validateFormats: false };
const META_SCHEMAS = {
  "draft-07": new Ajv(OPTIONS).getSchema("http://json-schema.org/draft-07/schema"),
  "2019-09": new Ajv2019(OPTIONS).getSchema("https://json-schema.org/draft/2019-09/schema"),
  "2020-12": new Ajv2020(OPTIONS).getSchema("https://json-schema.org/draft/2020-12/schema"),
};

function assertAgrees(schema) {
  for (const [dialect, isValid] of Object.entries(META_SCHEMAS)) {
    const text = JSON.stringify(schema);
    // Ajv's copy of the draft-07 meta-schema lacks this keyword.
    if (dialect === "draft-07" && text.includes("writeOnly")) continue;
    const valid = malformedAs(nodesOf(schema, ""), dialect).length === 0;
    assert.equal(valid, isValid(schema), `${dialect}: ${text}`);
  }
}

Deno.test("every keyword of the meta-schemas takes the values that they allow", () => {
  const vocabularies = [new Ajv(), new Ajv2019(), new Ajv2020()]
    .flatMap((ajv) => Object.values(ajv.schemas).map((it) => it.schema));
  const keywords = new Set(vocabularies.flatMap((it) => Object.keys(it.properties ?? {})));
  assert.ok([...KEYWORDS["2020-12"].keys()].every((keyword) => keywords.has(keyword)));
  for (const keyword of keywords) for (const value of VALUES) assertAgrees({ [keyword]: value });
});

Deno.test("any nested schema is as valid as the meta-schemas say", async () => {
  await fc.assert(fc.property(anySchema, assertAgrees), { seed: 19, numRuns: 2000 });
});

Deno.test("draft-04 has flags for bounds, and no boolean schemas", () => {
  const places = (schema) => malformedAs(nodesOf(schema, "s"), "draft-04").map((it) => it.place);
  assert.deepEqual(places({ minimum: 1, exclusiveMinimum: true, additionalProperties: false }), []);
  assert.deepEqual(places({ exclusiveMaximum: true, required: [], properties: { a: true } }), [
    "s.exclusiveMaximum",
    "s.required",
    "s.properties.a",
  ]);
});

Deno.test("no schema of the official test suite has a flaw", { ignore: noData }, () => {
  for (const [folder, dialect] of [["draft2020-12", "2020-12"], ["draft7", "draft-07"]]) {
    const groups = dataFiles("json-schema-suite", folder)
      .flatMap((file) => readData("json-schema-suite", folder, file))
      .filter(({ schema }) => isObject(schema));
    assert.ok(groups.length > 200);
    for (const { description, schema } of groups) {
      const declared = dialect === "draft-07" && "http://json-schema.org/draft-07/schema#";
      const root = declared ? { $schema: declared, ...schema } : schema;
      assert.deepEqual(flawsOf(nodesOf(root, "schema"), [dialect]), [], description);
    }
  }
});
