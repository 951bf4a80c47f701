import assert from "node:assert/strict";
import { compareListing } from "../../../src/engine/drift/listings.ts";
import { compile } from "../../../src/schema/validate/validator.ts";
import { dataFiles, noData, readData } from "../../support/data.ts";
import { fc } from "../../support/fast_check.ts";

const SEEDED = { seed: 20260728, numRuns: 400 };
const UNORDERED = new Set(["required", "enum", "type", "anyOf", "oneOf", "allOf"]);

const small = fc.integer({ min: 0, max: 3 });
const leaf = fc.constantFrom(null, true, 0, 1, 2, 3, 1.5, "", "a", "abc");
const { schema } = fc.letrec((tie) => {
  const inner = fc.oneof({ maxDepth: 2 }, fc.constant({}), tie("schema"));
  const branches = fc.array(inner, { minLength: 1, maxLength: 3 });
  const keywords = {
    type: fc.subarray(["string", "integer", "number", "null", "object", "array"], { minLength: 1 }),
    enum: fc.uniqueArray(leaf, { minLength: 1, maxLength: 4 }),
    minimum: small,
    exclusiveMaximum: small,
    maxLength: small,
    minItems: small,
    multipleOf: fc.constantFrom(1, 2, 3),
    required: fc.subarray(["a", "b"]),
    properties: fc.record({ a: inner, b: inner }),
    items: inner,
    not: inner,
    anyOf: branches,
    oneOf: branches,
    allOf: branches,
  };
  const one = fc.oneof(
    ...Object.entries(keywords).map(([key, value]) => value.map((it) => [key, it])),
  );
  return { schema: fc.array(one, { maxLength: 3 }).map(Object.fromEntries) };
});
const VALUES = [null, true, 0, 1, 2, 3, 4, 1.5, "", "a", "abc", "abcd"]
  .flatMap((it) => [it, [it], [it, 1], { a: it }, { a: 1, b: it }]).concat([[], {}]);

/** The same value with every order that has no meaning turned round. */
function reversed(value, key = "") {
  if (Array.isArray(value)) {
    const members = value.map((member) => reversed(member));
    return UNORDERED.has(key) ? members.reverse() : members;
  }
  if (typeof value !== "object" || value === null) return value;
  const isData = key === "default" || key === "examples";
  return isData ? value : Object.fromEntries(
    Object.entries(value).reverse().map(([name, member]) => [name, reversed(member, name)]),
  );
}

function compare(field, before, after) {
  return compareListing("tools", [{ name: "t", [field]: before }], [{ name: "t", [field]: after }]);
}

Deno.test("reordering any schema is no change", async () => {
  await fc.assert(
    fc.property(
      schema,
      (it) => assert.deepEqual(compare("inputSchema", it, reversed(it)), []),
    ),
    SEEDED,
  );
});

Deno.test("a change that is not called breaking loses no input and gains no output", async () => {
  await fc.assert(
    fc.property(schema, schema, schema, (common, one, other) => {
      const declared = { properties: { a: {}, b: {} } };
      const [before, after] = [one, other].map((it) => ({ ...declared, ...common, ...it }));
      const [old, now] = [compile(before), compile(after)];
      const lost = VALUES.some((value) => old(value).length === 0 && now(value).length > 0);
      const gained = VALUES.some((value) => old(value).length > 0 && now(value).length === 0);
      for (const [field, harmed] of [["inputSchema", lost], ["outputSchema", gained]]) {
        const changes = compare(field, before, after);
        assert.equal(new Set(changes.map((it) => it.place)).size, changes.length);
        if (lost || gained) assert.notEqual(changes.length, 0);
        // A new optional property is compatible by rule, though it constrains a name that was free.
        const excused = changes.some((it) => /properties\.\w$/.test(it.place));
        if (harmed && !excused) assert.ok(changes.some((it) => it.class === "breaking"), field);
      }
    }),
    SEEDED,
  );
});

Deno.test("no real server's tools drift when they are reordered", { ignore: noData }, () => {
  for (const file of dataFiles("servers")) {
    const { tools } = readData("servers", file);
    assert.deepEqual(compareListing("tools", tools, reversed(tools).reverse()), [], file);
  }
});
