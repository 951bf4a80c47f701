import assert from "node:assert/strict";
import { sandboxValidator } from "../../src/postman/sandbox/validator.ts";
import { lowerToDraft7 } from "../../src/schema/lower/lower.ts";
import { compile } from "../../src/schema/validate/validator.ts";
import { Ajv6 } from "../support/ajv6.ts";
import { fc } from "../support/fast_check.ts";
import { toolWith } from "./judge.ts";

const TEXT = { type: "string" };
const DRAFT_7 = "https://json-schema.org/draft-07/schema";
const validate = sandboxValidator(Ajv6);
const inSandbox = (schema, value) =>
  validate(JSON.parse(JSON.stringify(lowerToDraft7(schema))), value);

function assertBothJudge(schema, valid, invalid) {
  const name = JSON.stringify(schema);
  assert.deepEqual(compile(schema)(valid), [], name);
  assert.equal(inSandbox(schema, valid), undefined, name);
  assert.notDeepEqual(compile(schema)(invalid), [], name);
  assert.equal(typeof inSandbox(schema, invalid), "string", name);
}

// Each row is a schema, a valid value and an invalid one.
const MEANINGS = {
  "prefixItems": [{ prefixItems: [TEXT] }, ["a", 1], [1]],
  "a closed tuple": [{ prefixItems: [TEXT], items: false }, ["a"], ["a", "b"]],
  "a draft-07 tuple": [{ $schema: DRAFT_7, items: [TEXT], additionalItems: false }, ["a"], [
    "a",
    1,
  ]],
  "unevaluatedItems": [{ allOf: [{ prefixItems: [TEXT] }], unevaluatedItems: false }, ["a"], [
    "a",
    1,
  ]],
  "unevaluatedProperties": [{ ...toolWith(TEXT), unevaluatedProperties: false }, { x: "" }, {
    x: "",
    y: 1,
  }],
  "unevaluatedProperties beside allOf and $ref": [
    {
      $ref: "#/$defs/a",
      allOf: [toolWith(true, "b")],
      unevaluatedProperties: false,
      $defs: { a: toolWith(true, "a") },
    },
    { a: 1, b: 1 },
    { a: 1, b: 1, c: 1 },
  ],
  "$anchor": [{ items: { $ref: "#a" }, $defs: { a: { $anchor: "a", ...TEXT } } }, [""], [1]],
  "a keyword beside $ref": [{ $ref: "#/$defs/a", maxLength: 1, $defs: { a: TEXT } }, "a", "ab"],
  "a keyword beside $ref in draft-07": [
    { $schema: DRAFT_7, $ref: "#/$defs/a", maxLength: 1, $defs: { a: TEXT } },
    "ab",
    1,
  ],
  "a Unicode property": [{ pattern: "^\\p{L}+$" }, "é日", "p{L}"],
  "a count of emoji": [{ pattern: "^.{2}$" }, "😀😀", "😀"],
  "a pattern that the u flag forbids": [{ pattern: "^[\\w-.]\\_$" }, "-_", "!_"],
  "such a pattern for names": [{ patternProperties: { "^x\\-": TEXT } }, { "x-a": "" }, {
    "x-a": 1,
  }],
  "a decimal step": [{ multipleOf: 0.01 }, 0.07, 0.075],
  "a step of a huge number": [{ multipleOf: 2 }, 4e22, 3],
  "dependentRequired": [{ dependentRequired: { a: ["b"] } }, { a: 1, b: 1 }, { a: 1 }],
  "a draft-04 bound": [{ minimum: 1, exclusiveMinimum: true }, 2, 1],
  "format": [{ ...TEXT, format: "email" }, "no address", 1],
  "nullable": [{ ...TEXT, nullable: true }, null, 1],
  "$async and unknown keywords": [
    { ...TEXT, $async: true, id: "x", counted: 1, format: "int32" },
    "",
    1,
  ],
};

for (const [name, row] of Object.entries(MEANINGS)) {
  Deno.test(`${name} means the same to both validators`, () => assertBothJudge(...row));
}

Deno.test("lowering drops annotations, but not properties that are named like them", () => {
  const schema = { title: "T", properties: { title: { ...TEXT, description: "d", default: "" } } };
  assert.deepEqual(lowerToDraft7(schema), { properties: { title: TEXT } });
});

Deno.test("what is loosened never makes the schema around it stricter", () => {
  const loose = { contains: TEXT, minContains: 2 };
  assert.equal(inSandbox({ not: loose }, ["a", 1]), undefined);
  assert.equal(inSandbox({ oneOf: [loose, { type: "array" }] }, ["a", 1]), undefined);
  assert.equal(inSandbox({ if: loose, then: false }, ["a", 1]), undefined);
  assert.equal(inSandbox({ not: { pattern: "(?i)a" } }, "b"), undefined);
  assert.throws(() => compile({ not: { pattern: "(?i)a" } })("b"), /not JavaScript/);
});

Deno.test("a violation names its place and its rule", () => {
  const schema = toolWith({ items: { anyOf: [{ type: "null" }, toolWith({ enum: [1] }, "a/b")] } });
  const value = { x: [null, { "a/b": 2 }] };
  assert.deepEqual(compile(schema)(value), [
    { keyword: "enum", path: ["x", "1", "a/b"], message: "must be one of [1]" },
  ]);
  assert.match(inSandbox(schema, value), /^\/x\/1\/a~1b .*: \[1\]$/);
  assert.deepEqual(compile({ additionalProperties: false })({ a: 1 }), [
    { keyword: "additionalProperties", path: ["a"], message: "is not allowed" },
  ]);
  assert.match(inSandbox({ additionalProperties: false }, { extra: 1 }), /"extra"/);
});

Deno.test("compiling leaves no mark on a schema, and the sandbox compiles each one once", () => {
  const schema = Object.freeze({ items: Object.freeze({ $ref: "#" }), type: "array" });
  assert.deepEqual(compile(schema)([[]]), []);
  let compiled = 0;
  const counting = sandboxValidator(
    class extends Ajv6 {
      compile(lowered) {
        if (lowered.definitions?.d0) compiled++;
        return super.compile(lowered);
      }
    },
  );
  for (const value of [[], [[]]]) assert.equal(counting(lowerToDraft7(schema), value), undefined);
  assert.equal(compiled, 1);
});

Deno.test("text in a schema never becomes code in the sandbox", async () => {
  const pieces = [
    "data1",
    "data2",
    "'",
    '"',
    "\\",
    "+",
    " + '",
    "\n",
    "\u2028",
    "$&",
    "*/",
    "]",
    "a",
  ];
  const code = [
    "+(globalThis.hacked=1)+",
    "validate.schema",
    "__proto__",
    "constructor",
    "valueOf",
  ];
  const text = fc.array(fc.constantFrom(...pieces, ...code), { minLength: 1, maxLength: 3 })
    .map((parts) => parts.join(""));
  const property = fc.property(text, (name) => {
    const pattern = name.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
    const holding = (value) => JSON.parse(JSON.stringify({ [name]: value }));
    assertBothJudge({ properties: { [name]: false } }, {}, holding(1));
    assertBothJudge(
      toolWith(toolWith({ const: name }, name), name),
      holding(holding(name)),
      holding({}),
    );
    assertBothJudge({ dependentRequired: { [name]: ["z"] } }, {}, holding(1));
    assertBothJudge({ items: { pattern } }, [name], [""]);
    assertBothJudge({ items: { patternProperties: { [pattern]: false } } }, [{}], [holding(1)]);
    const $ref = `#/$defs/${encodeURIComponent(name.replaceAll("/", "~1"))}`;
    assertBothJudge({ $ref, $defs: holding(TEXT) }, "", 1);
    assert.equal(globalThis.hacked, undefined);
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});
