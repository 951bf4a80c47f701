import assert from "node:assert/strict";
import { assertAjvAgrees, calls, invalidOf, labelsOf, toolWith, validOf } from "./judge.ts";

const TEXT = { type: "string" };
const EIGHT_ATTRIBUTES = {
  type: "object",
  properties: {
    name: TEXT,
    count: { type: "integer", minimum: 1, maximum: 50 },
    ratio: { type: "number" },
    flag: { type: "boolean" },
    mode: { ...TEXT, enum: ["a", "b"] },
    tags: { type: "array", items: TEXT },
    options: { type: "object", properties: { level: { enum: [1, 2] }, key: TEXT } },
    when: { ...TEXT, format: "date-time" },
  },
  required: ["name", "count", "ratio"],
};

Deno.test("eight attributes, three required, give eighteen basic cases", () => {
  const made = calls(EIGHT_ATTRIBUTES, { edges: false, violations: false });
  assert.equal(assertAjvAgrees(EIGHT_ATTRIBUTES, made), 18);
  assert.deepEqual(made.control.varies, ["name", "count", "ratio"]);
  assert.deepEqual(made.everything.args, made.values);
  assert.deepEqual(
    made.optionals.map(({ attribute, varies, invented }) => [attribute, ...varies, invented]),
    [
      ["flag", "flag", false],
      ["mode", "mode", false],
      ["tags", "tags", true],
      ["options", "options", false],
      ["when", "when", true],
    ],
  );
  assert.equal(made.missingRequired[0].label, "missing required 'name'");
  assert.deepEqual(labelsOf(made.wrongTypes).slice(2, 4), [
    "wrong type for required 'ratio'",
    "wrong type for optional 'flag'",
  ]);
  assert.deepEqual(made.leftOut, []);
  assert.deepEqual(calls(EIGHT_ATTRIBUTES), calls(structuredClone(EIGHT_ATTRIBUTES)));
});

Deno.test("a call that would repeat another is left out", () => {
  assert.equal(calls(toolWith(TEXT)).everything, undefined);
  const made = calls({ properties: { a: { type: "boolean" } } });
  assert.deepEqual(validOf(made).map((call) => call.args), [{}, { a: false }]);
  assert.deepEqual(validOf(calls(undefined)).map((call) => call.args), [{}]);
});

Deno.test("each kind of call can be switched off", () => {
  const kinds = ["optionalVariants", "missingRequired", "wrongTypes", "edges", "violations"];
  const made = calls(EIGHT_ATTRIBUTES, Object.fromEntries(kinds.map((kind) => [kind, false])));
  assert.deepEqual([...validOf(made), ...invalidOf(made)], [made.control, made.everything]);
});

Deno.test("a wrong type is one that no lenient server would coerce", () => {
  const wrong = (property) => calls(toolWith(property)).wrongTypes[0]?.args.x;
  const listOf = (items) => ({ type: "array", items });
  for (const type of ["string", "boolean", ["string", "number"]]) {
    assert.deepEqual(wrong({ type }), { wrong: "type" });
  }
  assert.equal(wrong({ type: ["integer", "null"] }), "not-a-number");
  assert.deepEqual(wrong(listOf(TEXT)), { wrong: "type" });
  assert.equal(wrong(listOf({ type: "object" })), 12345);
  assert.equal(wrong({ type: "object" }), 12345);
  assert.deepEqual(wrong({ type: ["object", "string"] }), [[1], [2]]);
  for (const property of [true, {}, { anyOf: [TEXT, listOf({ type: "object" })] }]) {
    assert.equal(wrong(property), undefined);
  }
});

Deno.test("given values are used untouched, and nothing is made up in their place", () => {
  const given = { name: "Ada", tags: ["x"], options: { level: 2 } };
  const made = calls(EIGHT_ATTRIBUTES, { given });
  assertAjvAgrees(EIGHT_ATTRIBUTES, made);
  assert.deepEqual(Object.keys(made.bare.args), ["name", "count", "ratio"]);
  assert.deepEqual(made.bare.lacks, ["tags", "options"]);
  assert.equal(made.values.tags, given.tags);
  assert.equal(made.everything.args.options, given.options);
  assert.ok([made.control, ...made.optionals].every((call) => call.args.tags === given.tags));
  assert.ok(validOf(made).every((call) => call.args.name === "Ada"));
  assert.deepEqual(
    labelsOf(made.edges.filter((edge) => edge.varies.some((name) => name in given))),
    ["'options.level' as 1"],
  );
});

Deno.test("with every value given, no call is an invention", () => {
  const id = { type: "integer", minimum: 1, maximum: 500 };
  const schema = {
    properties: {
      user_id: id,
      page: id,
      name: { ...TEXT, maxLength: 9 },
      either: { anyOf: [TEXT, { type: "array", items: TEXT, maxItems: 3 }] },
      nested: { properties: { path: TEXT, inner: toolWith(id, "id") } },
    },
  };
  const given = { user_id: 7, page: 2, name: "Ada", either: ["a"], nested: { path: "p" } };
  assert.ok(calls(schema).edges.some((edge) => edge.invented));
  assert.deepEqual(validOf(calls(schema, { given })).filter((call) => call.invented), []);
});

Deno.test("attributes that exclude or need each other get calls of their own", () => {
  const schema = {
    type: "object",
    properties: { id: TEXT, name: TEXT, user: TEXT, password: TEXT },
    oneOf: [{ required: ["id"] }, { required: ["name"] }],
    dependentRequired: { user: ["password"] },
  };
  const made = calls(schema);
  assertAjvAgrees(schema, made);
  assert.deepEqual(made.optionals.map((call) => Object.keys(call.args)), [
    ["name"],
    ["id", "password"],
  ]);
  assert.deepEqual(Object.keys(made.everything.args), ["id", "user", "password"]);
  assert.deepEqual(labelsOf(made.missingRequired), ["missing required 'id'"]);
  assert.deepEqual(calls(schema, { given: { name: "Ada" } }).control.args, { name: "Ada" });
});

Deno.test("each branch of a union at the root is called", () => {
  const branch = (kind, more) => ({
    properties: { kind: { const: kind }, ...more },
    required: ["kind", ...Object.keys(more)],
    additionalProperties: false,
  });
  const schema = { oneOf: [branch("a", { r: TEXT }), branch("b", { w: TEXT }), branch("c", {})] };
  const made = calls(schema);
  assertAjvAgrees(schema, made);
  assert.deepEqual(new Set(validOf(made).map((call) => call.args.kind)), new Set("abc"));
});

Deno.test("given values reach every alternative, and cost an attribute that they exclude no case", () => {
  const properties = { id: TEXT, email: TEXT, project: TEXT };
  const union = { properties, oneOf: [{ required: ["id"] }, { required: ["email"] }] };
  const made = calls(union, { given: { id: "1", email: "a@example.com", project: "p" } });
  assertAjvAgrees(union, made);
  const others = validOf(made).filter((call) => call !== made.bare);
  assert.ok(others.some(({ args }) => args.email) && others.every(({ args }) => args.project));

  const exclusive = { properties, not: { required: ["id", "email"] } };
  const { optionals } = calls(exclusive, { given: { id: "1", project: "p" } });
  assert.deepEqual(optionals.map(({ args }) => Object.keys(args)), [["email", "project"]]);
});

Deno.test("a given value joins the branches that allow it without declaring it", () => {
  const schema = {
    anyOf: [
      { properties: { name: TEXT }, required: ["name"] },
      { properties: { id: TEXT, dry_run: { type: "boolean" } }, required: ["id"] },
    ],
  };
  for (const given of [{ dry_run: true }, { name: "a", dry_run: true }]) {
    const made = calls(schema, { given, keepsGiven: true });
    assertAjvAgrees(schema, made);
    const sent = validOf(made).filter((call) => call !== made.bare).map(({ args }) => args);
    assert.ok(sent.some((args) => args.name) && sent.some((args) => args.id));
    assert.deepEqual(sent.filter((args) => args.dry_run !== true), []);
  }
});

Deno.test("a tool that may write gets no call that has to drop a given value", () => {
  const properties = { id: TEXT, dry_run: { type: "boolean" }, force: { type: "boolean" } };
  const closed = (...required) => ({
    properties: Object.fromEntries(required.map((name) => [name, properties[name]])),
    required,
    additionalProperties: false,
  });
  for (
    const schema of [
      { properties, not: { required: ["dry_run", "force"] } },
      { oneOf: [closed("id", "dry_run"), closed("id", "force"), closed("id")] },
    ]
  ) {
    const made = calls(schema, { given: { dry_run: true }, keepsGiven: true });
    const sent = validOf(made).filter((call) => call !== made.bare);
    assert.ok(sent.length > 0 && sent.every(({ args }) => args.dry_run === true));
    assert.ok(invalidOf(made).every(({ args }) => !("force" in args)));
    assert.deepEqual(made.leftOut[0], { what: "optional 'force'", why: "given" });
  }
});
