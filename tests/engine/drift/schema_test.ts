import assert from "node:assert/strict";
import { compareListing } from "../../../src/engine/drift/listings.ts";

function changes(field, before, after) {
  return compareListing("tools", [{ name: "t", [field]: before }], [{ name: "t", [field]: after }])
    .map((change) => `${change.class} ${change.place.replace(`tool t: ${field}`, "")}`);
}
const input = (before, after) => changes("inputSchema", before, after);
const output = (before, after) => changes("outputSchema", before, after);

const text = { type: "string" };
const tagged = (kind, more = {}) => ({
  type: "object",
  properties: { kind: { const: kind }, ...more },
});

const NARROWINGS = [
  [".minLength", { minLength: 1 }, { minLength: 2 }],
  [".minimum", {}, { minimum: 0 }],
  [".maximum", { maximum: 50 }, { maximum: 10 }],
  [".maxItems", {}, { maxItems: 3 }],
  [".multipleOf", { multipleOf: 2 }, { multipleOf: 4 }],
  [".pattern", {}, { pattern: "^a" }],
  [".uniqueItems", { uniqueItems: false }, { uniqueItems: true }],
  [".enum", { enum: ["a", "b"] }, { enum: ["b"] }],
  [".enum", { enum: ["a", "b"] }, { const: "a" }],
  [".type", { type: "number" }, { type: "integer" }],
  [".type", { type: ["string", "null"] }, text],
  [".additionalProperties", {}, { additionalProperties: false }],
  [".items.type", { items: {} }, { items: text }],
  [".required.a", { properties: { a: text } }, { properties: { a: text }, required: ["a"] }],
  [".anyOf[1]", { anyOf: [text, { type: "null" }] }, text],
  [".allOf[1]", { allOf: [text] }, { allOf: [{ minLength: 1 }, text] }],
  [".oneOf[1]", { oneOf: [tagged("a"), tagged("b")] }, { oneOf: [tagged("a")] }],
  [".prefixItems.0.maximum", { prefixItems: [{}] }, { prefixItems: [{ maximum: 1 }] }],
];

Deno.test("narrowing breaks an input and not an output, and widening the other way round", () => {
  for (const [place, wide, narrow] of NARROWINGS) {
    assert.deepEqual(input(wide, narrow), [`breaking ${place}`]);
    assert.deepEqual(output(wide, narrow), [`compatible ${place}`]);
    assert.deepEqual(input(narrow, wide).map((it) => it.split(" ")[0]), ["compatible"], place);
    assert.deepEqual(output(narrow, wide).map((it) => it.split(" ")[0]), ["breaking"], place);
  }
});

Deno.test("a change whose direction cannot be told breaks both inputs and outputs", () => {
  for (
    const [place, before, after] of [
      [".pattern", { pattern: "^a" }, { pattern: "^b" }],
      [".enum", { enum: [1, 2] }, { enum: [2, 3] }],
      [".type", text, { type: "number" }],
      [".not.maxLength", { not: { maxLength: 1 } }, { not: { maxLength: 2 } }],
      [".oneOf[1]", { oneOf: [text] }, { oneOf: [text, { minLength: 1 }] }],
      [".nullable", {}, { nullable: true }],
      [".x-mcp-header", { "x-mcp-header": "A" }, { "x-mcp-header": "B" }],
      [".properties.a", { properties: { a: text }, required: ["a"] }, {}],
      [".items", { items: [text] }, { items: text }],
    ]
  ) {
    assert.deepEqual(input(before, after), [`breaking ${place}`]);
    assert.deepEqual(output(before, after), [`breaking ${place}`]);
  }
});

Deno.test("two spellings of one schema are no change", () => {
  const defs = (name) => ({
    properties: { a: { $ref: `#/$defs/${name}` } },
    $defs: { [name]: text },
  });
  for (
    const [one, other] of [
      [{ type: "object" }, { type: "object", properties: {}, required: [] }],
      [{ required: ["a", "b"] }, { required: ["b", "a"] }],
      [{ enum: [{ a: 1, b: 2 }, 3] }, { enum: [3, { b: 2, a: 1 }] }],
      [{ type: ["string"] }, text],
      [{ type: ["string", "null"], minLength: 1 }, {
        anyOf: [{ type: "null" }, { ...text, minLength: 1 }],
      }],
      [{ const: 1 }, { enum: [1] }],
      [{ additionalProperties: true, minItems: 0, deprecated: false }, {
        additionalProperties: {},
      }],
      [{ $schema: "https://json-schema.org/draft/2020-12/schema" }, {}],
      [{ dependentRequired: { a: ["b", "c"] } }, { dependentRequired: { a: ["c", "b"] } }],
      [{ dependencies: { a: ["b", "c"] } }, { dependencies: { a: ["c", "b"] } }],
      [defs("Old"), defs("New")],
      [defs("Old"), { properties: { a: text } }],
    ]
  ) {
    assert.deepEqual(input(one, other), []);
    assert.deepEqual(input(other, one), []);
  }
});

Deno.test("an added property is one change, which breaks only a required input", () => {
  const optional = { properties: { a: text } };
  assert.deepEqual(input({}, optional), ["compatible .properties.a"]);
  assert.deepEqual(input({}, { ...optional, required: ["a"] }), ["breaking .properties.a"]);
  assert.deepEqual(output({}, { ...optional, required: ["a"] }), ["compatible .properties.a"]);
});

Deno.test("a description is wording, but a property or a default of that name is not", () => {
  assert.deepEqual(input({ description: "a" }, { description: "b" }), ["wording .description"]);
  assert.deepEqual(
    input({ properties: { title: text } }, { properties: { title: { type: "number" } } }),
    ["breaking .properties.title.type"],
  );
  assert.deepEqual(input({ default: { title: "a" } }, { default: { title: "b" } }), [
    "compatible .default",
  ]);
});

Deno.test("a changed branch is found among reordered ones", () => {
  const before = { anyOf: [tagged("a", { n: {} }), tagged("b", { n: {} })] };
  const after = {
    anyOf: [tagged("b", { n: { minimum: 1 } }), { ...tagged("a", { n: {} }), title: "A" }],
  };
  assert.deepEqual(input(before, after), [
    "wording .anyOf[0].title",
    "breaking .anyOf[1].properties.n.minimum",
  ]);
});

Deno.test("a change in a shared or recursive definition is reported once, where it is", () => {
  const tree = (maxItems) => ({
    properties: { left: { $ref: "#/$defs/Node" }, right: { $ref: "#/$defs/Node" } },
    $defs: { Node: { maxItems, items: { $ref: "#/$defs/Node" } } },
  });
  assert.deepEqual(input(tree(3), tree(2)), ["breaking .$defs.Node.maxItems"]);
});

Deno.test("a definition behind an anchor is still compared", () => {
  const anchored = (maximum) => ({ $ref: "#n", $defs: { N: { $anchor: "n", maximum } } });
  assert.deepEqual(input(anchored(1), anchored(2)), ["breaking .$defs.N.maximum"]);
});

Deno.test("long chains and cycles of references end", () => {
  const ring = (name, length, last) => ({
    $ref: `#/$defs/${name}0`,
    $defs: Object.fromEntries(Array.from({ length }, (_, n) => [
      `${name}${n}`,
      { items: { $ref: `#/$defs/${name}${(n + 1) % length}` }, ...n === length - 1 && last },
    ])),
  });
  assert.deepEqual(input(ring("a", 20_000, {}), ring("a", 20_000, { maxItems: 1 })), [
    "breaking .$defs.a19999.maxItems",
  ]);
  assert.deepEqual(input(ring("a", 3, {}), ring("b", 5, {})), []);
  assert.ok(input(ring("a", 997, {}), ring("b", 991, { maxItems: 1 })).length > 0);
  assert.deepEqual(input({ $ref: "#" }, text).map((it) => it.split(" ")[0]), [
    "breaking",
    "breaking",
  ]);
});

Deno.test("names that look like paths or prototypes get places of their own", () => {
  const after = JSON.parse(
    '{"properties": {"__proto__": {}, "constructor": {}, "a.type": {}, "a": {"type": "null"}}}',
  );
  assert.deepEqual(input({ properties: { a: {} } }, after), [
    "compatible .properties.__proto__",
    "breaking .properties.a.type",
    "compatible .properties.constructor",
    'compatible .properties["a.type"]',
  ]);
});
