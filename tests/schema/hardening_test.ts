import assert from "node:assert/strict";
import { sandboxValidator } from "../../src/postman/sandbox/validator.ts";
import { attributesOf } from "../../src/schema/read/attributes.ts";
import { lowerToDraft7 } from "../../src/schema/lower/lower.ts";
import { readDocument } from "../../src/schema/read/document.ts";
import { compile } from "../../src/schema/validate/validator.ts";
import { Ajv6 } from "../support/ajv6.ts";
import { calls, invalidOf, toolWith, validOf } from "./judge.ts";

const TEXT = { type: "string" };

/** Definitions `d0` to `d<levels>`, each built from a reference to the next. */
function chain(levels, link) {
  const $defs = { [`d${levels}`]: TEXT };
  for (let n = 0; n < levels; n++) $defs[`d${n}`] = link(() => ({ $ref: `#/$defs/d${n + 1}` }));
  return { property: { $ref: "#/$defs/d0" }, $defs };
}

const nested = (levels, wrap) => Array(levels).fill().reduce(wrap, TEXT);
const pair = (next) => ({
  type: "object",
  properties: { a: next(), b: next() },
  required: ["a", "b"],
});
const self = { $ref: "#/$defs/self" };

const HOSTILE = {
  "exponential allOf": chain(50, (next) => ({ allOf: [next(), next()] })),
  "exponential anyOf": chain(50, (next) => ({ anyOf: [next(), next()] })),
  "exponential value": chain(30, pair),
  "long chain": chain(5_000, (next) => next()),
  "anyOf of itself": { property: self, $defs: { self: { anyOf: [self, TEXT] } } },
  "required recursion": { property: self, $defs: { self: pair(() => self) } },
  "dangling reference": { property: { $ref: "#/$defs/gone" } },
  "remote reference": { property: { $ref: "https://example.com/schema.json" } },
  "deep nesting": { property: nested(5_000, (inner) => toolWith(inner)) },
  "huge minLength": { property: { ...TEXT, minLength: 1e12 } },
  "huge minItems": { property: { type: "array", minItems: 1e12 } },
  "huge minProperties": { property: { type: "object", minProperties: 1e12 } },
  "huge repeat": { property: { ...TEXT, pattern: "^((a{9999}){9999}){9999}$" } },
  "multiplied lists": { property: nested(8, (items) => ({ type: "array", items, minItems: 90 })) },
  "endless backtracking": { property: { ...TEXT, pattern: "^(a+)+(?!)", minLength: 60 } },
  "contradiction": { property: { type: "integer", minimum: 2, maximum: 1 } },
};

for (const [name, { property, $defs }] of Object.entries(HOSTILE)) {
  Deno.test(`${name} costs a required attribute the tool, and an optional one only itself`, () => {
    const schema = { ...toolWith(property), $defs };
    const refused = calls(schema);
    assert.match(refused.unusable, /^no valid value for 'x' was found/);
    assert.deepEqual([...validOf(refused), ...invalidOf(refused)], []);

    const made = calls({ properties: { x: property, y: TEXT }, required: ["y"], $defs });
    assert.deepEqual(made.control.args, { y: "example" });
    assert.match(made.leftOut[0].what, /^optional 'x'/);
    assert.equal(made.wrongTypes.length, 1);

    assert.equal(attributesOf(schema)[0].name, "x");
    assert.ok(JSON.stringify(lowerToDraft7(schema)).length < 1e6);
  });
}

Deno.test("the reason for an unusable schema is named", () => {
  const reason = (name) =>
    calls({ ...toolWith(HOSTILE[name].property), ...HOSTILE[name] }).unusable;
  assert.match(reason("dangling reference"), /its \$ref #\/\$defs\/gone points nowhere/);
  assert.match(reason("anyOf of itself"), /loops back to itself/);
  assert.match(reason("huge minLength"), /limit of 64 KiB/);
  assert.match(reason("exponential allOf"), /too many steps/);
  assert.equal(calls({ $ref: "#/none" }).unusable, "its $ref #/none points nowhere");
  assert.equal(calls(TEXT).unusable, "its input schema accepts no object");
  assert.equal(calls("object").unusable, "it is not a JSON Schema");
});

Deno.test("a given value stands in for an attribute that has no sample", () => {
  const made = calls(toolWith(HOSTILE["remote reference"].property), { given: { x: 1 } });
  assert.deepEqual(made.control.args, { x: 1 });
});

Deno.test("both validators give up on exponential references", () => {
  for (const [name, value] of [["exponential allOf", "a"], ["exponential anyOf", 1]]) {
    const schema = { ...HOSTILE[name].property, $defs: HOSTILE[name].$defs };
    assert.throws(() => compile(schema)(value), /too many steps/);
    assert.throws(() => sandboxValidator(Ajv6)(lowerToDraft7(schema), value), /too many steps/);
  }
});

Deno.test("a large value is not mistaken for exponential work", () => {
  const schema = { items: { $ref: "#/$defs/n" }, uniqueItems: true, $defs: { n: toolWith({}) } };
  const value = Array.from({ length: 50_000 }, (_, x) => ({ x }));
  assert.deepEqual(compile(schema)(value), []);
  assert.equal(sandboxValidator(Ajv6)(lowerToDraft7(schema), value), undefined);
});

Deno.test("a pattern that backtracks without end stops neither validator", () => {
  const [pattern, text] = ["^(a+)+$", `${"a".repeat(100)}!`];
  const inSandbox = (schema, value) => sandboxValidator(Ajv6)(lowerToDraft7(schema), value);
  assert.equal(compile({ pattern })(text)[0].keyword, "pattern");
  assert.equal(inSandbox({ pattern }, text), undefined);
  assert.match(inSandbox({ pattern: "^a*a*a*$" }, text), /pattern/);
  assert.equal(inSandbox({ pattern: "^a*a*a*$" }, "a".repeat(1e5) + text), undefined);
  const keyed = { patternProperties: { [pattern]: TEXT } };
  assert.throws(() => compile(keyed)({ [text]: 1 }), /too costly/);
  assert.equal(inSandbox(keyed, { [text]: 1 }), undefined);
});

Deno.test("four references to itself give a small suite", () => {
  const properties = Object.fromEntries([..."abcd"].map((name) => [name, { $ref: "#" }]));
  const made = calls({ type: "object", properties });
  assert.equal(made.optionals.length, 4);
  assert.ok(JSON.stringify(made).length < 20_000);
});

Deno.test("thousands of attributes are cut at the budget", () => {
  const properties = Object.fromEntries([...Array(5_000).keys()].map((n) => [`p${n}`, TEXT]));
  const made = calls({ properties });
  assert.equal(made.optionals.length, 300);
  assert.deepEqual(made.leftOut[0], { what: "the last 4700 attributes", why: "budget" });
});

Deno.test("a product of many unions is cut short", () => {
  const union = (n) => ({ anyOf: [0, 1, 2].map((value) => toolWith({ const: value }, `p${n}`)) });
  const made = calls({ allOf: [...Array(100).keys()].map(union) }, {
    edges: false,
    violations: false,
  });
  assert.equal(made.control.varies.length, 100);
});

Deno.test("names from Object.prototype are ordinary names", () => {
  for (
    const name of ["__proto__", "constructor", "toString", "hasOwnProperty", "a/b~c%", "\ud800"]
  ) {
    const made = calls(toolWith(toolWith({ enum: [1, 2] }, name), name));
    assert.equal(JSON.stringify(made.control.args), JSON.stringify({ [name]: { [name]: 1 } }));
    assert.deepEqual(made.missingRequired[0].args, {});
    assert.ok(Object.hasOwn(made.wrongTypes[0].args, name));
    assert.equal(made.edges.length, 1);
    if (name.isWellFormed()) assert.deepEqual(made.leftOut, []);
  }
});

Deno.test("only an author's own faults are schema problems", () => {
  const problem = (property) => readDocument(toolWith(property)).problem;
  assert.equal(problem({ type: "str" }), `its "type" cannot be "str"`);
  assert.equal(problem({ required: true }), `its "required" cannot be true`);
  assert.equal(problem("string"), `it has "string" in place of a schema`);
  assert.match(problem({ items: { $ref: "#/gone" } }), /points nowhere/);
  assert.match(readDocument({ anyOf: [{ $ref: "#" }] }).problem, /loops/);
  for (
    const fine of [
      true,
      { $ref: "#" },
      { $ref: "https://example.com/a.json" },
      { pattern: "(?i)a" },
      { items: [TEXT] },
      { default: { $ref: "#/gone" }, "x-vendor": { type: 1 } },
    ]
  ) assert.equal(problem(fine), undefined, JSON.stringify(fine));
});
