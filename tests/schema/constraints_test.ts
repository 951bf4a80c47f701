import assert from "node:assert/strict";
import { assertAjvAgrees, calls, labelsOf, toolWith } from "./judge.ts";

const TEXT = { type: "string" };

/** The edges and violations of one attribute, as values by label. */
function casesOf(property, name = "x") {
  const schema = toolWith(property, name);
  const made = calls(schema);
  assertAjvAgrees(schema, made);
  const byLabel = (cases) => Object.fromEntries(cases.map((one) => [one.label, one.args[name]]));
  return { made, edges: byLabel(made.edges), violations: byLabel(made.violations) };
}

Deno.test("each numeric bound is reached and broken", () => {
  const whole = casesOf({ type: "integer", minimum: 1, maximum: 50, default: 10 });
  assert.deepEqual(whole.edges, { "'x' at minimum 1": 1, "'x' at maximum 50": 50 });
  assert.deepEqual(whole.violations, {
    "'x' below minimum 1": 0,
    "'x' above maximum 50": 51,
    "'x' not an integer": 10.5,
  });
  const open = casesOf({ type: "number", exclusiveMinimum: 0, exclusiveMaximum: 0.1 });
  assert.deepEqual(Object.values(open.edges), [0.001, 0.099]);
  assert.deepEqual(open.violations, {
    "'x' at exclusiveMinimum 0": 0,
    "'x' at exclusiveMaximum 0.1": 0.1,
  });
  assert.deepEqual(casesOf({ type: "integer", minimum: 3, multipleOf: 5 }).violations, {
    "'x' below minimum 3": 0,
    "'x' not a multiple of 5": 6,
  });
});

Deno.test("a bound that is only the type's range has no case", () => {
  for (
    const bounds of [
      { minimum: -Number.MAX_SAFE_INTEGER, maximum: Number.MAX_SAFE_INTEGER },
      { minimum: -(2 ** 31), maximum: 2 ** 31 - 1 },
      { format: "uint8", minimum: 0, maximum: 255 },
    ]
  ) {
    const { edges, violations, made } = casesOf({ type: "integer", ...bounds });
    assert.deepEqual([edges, Object.keys(violations), made.leftOut], [
      {},
      ["'x' not an integer"],
      [],
    ]);
  }
});

Deno.test("no edge makes a server wait or work hard, and the cut is reported", () => {
  for (
    const [property, name, what] of [
      [{ type: "integer", maximum: 1e6 }, "limit", "'limit' at maximum 1000000"],
      [{ type: "number", maximum: 60 }, "delay", "'delay' at maximum 60"],
      [{ ...TEXT, maxLength: 5_000 }, "text", "'text' at maxLength 5000"],
      [{ type: "array", maxItems: 100 }, "ids", "'ids' at maxItems 100"],
    ]
  ) {
    const { edges, made } = casesOf(property, name);
    assert.ok(!(what in edges));
    assert.deepEqual(made.leftOut, [{ what, why: "budget" }]);
  }
  assert.deepEqual(casesOf({ enum: [true, false] }, "force").edges, {});
});

Deno.test("an edge on an identifier or a far page is an invention", () => {
  const invented = (name) =>
    casesOf({ type: "integer", minimum: 0, maximum: 90, default: 5 }, name).made.edges
      .map((edge) => edge.invented);
  assert.deepEqual(["limit", "page", "userId"].map(invented), [
    [false, false],
    [false, true],
    [true, true],
  ]);
});

Deno.test("the control keeps off a bound, so that the bound has its own case", () => {
  const { made, edges } = casesOf({ type: "integer", minimum: 2, maximum: 9 }, "count");
  assert.deepEqual([made.control.args.count, ...Object.values(edges)], [3, 2, 9]);
});

Deno.test("an edge is no invention for what the control sent too", () => {
  const properties = { id: TEXT, unit: { enum: ["cm", "in"] }, name: TEXT };
  const { made } = casesOf({ type: "object", properties, required: ["id"] });
  assert.deepEqual(made.edges.map((edge) => [edge.label, edge.invented]), [
    [`'x.unit' as "cm"`, false],
    [`'x.unit' as "in"`, false],
    ["'x.name' with non-ASCII text", true],
  ]);
});

Deno.test("a full list is an invention only when its items refer to something", () => {
  const list = { type: "array", items: { type: "integer" }, maxItems: 3 };
  const invented = (name) => casesOf(list, name).made.edges[0].invented;
  assert.deepEqual(["scores", "user_ids", "ports"].map(invented), [false, true, true]);
  assert.deepEqual(calls(toolWith(list), { given: { x: [7] } }).edges, []);
});

Deno.test("free text gets length and non-ASCII edges, and an identifier does not", () => {
  const bounded = { ...TEXT, minLength: 2, maxLength: 4 };
  const { edges, violations, made } = casesOf(bounded, "query");
  assert.deepEqual(edges, {
    "'query' at minLength 2": "ex",
    "'query' at maxLength 4": "exam",
    "'query' with non-ASCII text": "é日本é",
  });
  assert.ok(made.edges.every((edge) => !edge.invented));
  assert.deepEqual(violations, {
    "'query' shorter than minLength 2": "e",
    "'query' longer than maxLength 4": "examp",
  });
  const madeUp = casesOf(bounded, "name").made.edges.filter((edge) => edge.invented);
  assert.deepEqual(madeUp.map(({ label }) => label), ["'name' with non-ASCII text"]);
  for (const name of ["path", "url", "user_id", "locale", "start_date", "cursor"]) {
    assert.deepEqual(casesOf({ ...TEXT, maxLength: 99 }, name).edges, {}, name);
  }
});

Deno.test("a length and a pattern are each broken alone", () => {
  const { violations } = casesOf({ ...TEXT, pattern: "^[A-Z]+$", minLength: 3, maxLength: 5 });
  assert.deepEqual(Object.values(violations), ["AA", "AAAAAA", "!AA"]);
  const { made } = casesOf({ ...TEXT, pattern: "^a+$", minLength: 1 }, "key");
  assert.deepEqual(made.leftOut, [{ what: "'key' shorter than minLength 1", why: "unproved" }]);
});

Deno.test("each enum member, union branch and null is sent", () => {
  const shape = (kind) => toolWith({ const: kind }, "kind");
  const { edges, violations } = casesOf({
    anyOf: [{ ...TEXT, enum: ["a", "b"] }, shape("circle"), shape("square"), { type: "null" }],
  });
  assert.deepEqual(edges, {
    [`'x' as "b"`]: "b",
    [`'x' as object with kind "circle"`]: { kind: "circle" },
    [`'x' as object with kind "square"`]: { kind: "square" },
    "'x' as null": null,
  });
  assert.equal(violations["'x' outside its enum"], "not-a-member");
  assert.deepEqual(casesOf({ const: 3 }).violations, { "'x' other than its const": 4 });
  assert.deepEqual(casesOf({ type: "boolean", nullable: true }).edges, {});
  assert.deepEqual(casesOf({ anyOf: [{ enum: ["a"] }, TEXT] }, "key").violations, {});
});

Deno.test("lists and nested objects have their rules broken one at a time", () => {
  const item = { ...toolWith({ type: "number" }, "n"), additionalProperties: false };
  const list = { type: "array", items: item, minItems: 1, maxItems: 2, uniqueItems: true };
  const { edges, made } = casesOf(list);
  assert.deepEqual(edges, { "'x' at maxItems 2": [{ n: 1 }, { n: 2 }] });
  assert.deepEqual(made.violations.map(({ keyword, path }) => `${keyword} ${path.join("/")}`), [
    "minItems x",
    "maxItems x",
    "uniqueItems x",
    "type x/0",
    "required x/0/n",
    "additionalProperties x/0/unexpected_property",
    "type x/0/n",
  ]);
  const map = casesOf({ type: "object", additionalProperties: { type: "integer" } });
  assert.ok("wrong type for 'x.*'" in map.violations);
  const pair = casesOf({ type: "array", prefixItems: [TEXT, { type: "boolean" }], items: false });
  assert.deepEqual(Object.keys(pair.violations), [
    "'x' with an item too many",
    "wrong type for 'x[0]'",
    "wrong type for 'x[1]'",
  ]);
  assert.deepEqual(labelsOf(calls({ additionalProperties: false }).violations), [
    "extra attribute",
  ]);
});

Deno.test("a large enum keeps its ends, and deep nesting is cut", () => {
  const { edges, made } = casesOf({ enum: [...Array(100).keys()], default: 50 });
  assert.deepEqual(Object.values(edges), [0, 1, 2, 97, 98, 99]);
  assert.equal(made.leftOut.length, 1);
  const deep = casesOf([..."edcba"].reduce((inner, name) => toolWith(inner, name), TEXT));
  assert.ok("wrong type for 'x.a.b.c'" in deep.violations);
  assert.ok(!("wrong type for 'x.a.b.c.d'" in deep.violations));
  assert.deepEqual(deep.made.leftOut, [{
    what: "what lies over 3 levels deep in 'x'",
    why: "budget",
  }]);
});

Deno.test("the budget is shared, so a large attribute leaves room for the last one", () => {
  const many = Object.fromEntries([...Array(200).keys()].map((n) => [`p${n}`, { enum: [1, 2] }]));
  const made = calls({ properties: { big: { properties: many }, last: { enum: [1, 2] } } });
  assert.deepEqual([made.edges.length, made.violations.length], [60, 60]);
  assert.equal(made.edges.at(-1).label, "'last' as 2");
  assert.deepEqual(made.leftOut.map(({ what }) => what), [
    "further valid edges of 'big'",
    "further violations of 'big'",
  ]);
});

Deno.test("a closed tuple that also states its length gets an item too many", () => {
  const schema = toolWith({ type: "array", prefixItems: [{}, {}], items: false, maxItems: 2 });
  const made = calls(schema);
  assert.deepEqual(labelsOf(made.violations), ["'x' with an item too many"]);
  assert.deepEqual(made.leftOut, []);
  assertAjvAgrees(schema, made);
});
