import assert from "node:assert/strict";
import { parseExactJson } from "../../src/common/exact_json.ts";
import { Secrets } from "../../src/common/secrets.ts";
import { diffOf, pathText } from "../../src/engine/steps/diff.ts";
import { compare } from "../../src/engine/steps/pattern.ts";
import { patternOf } from "../../src/scenarios/snapshot.ts";
import { fc } from "../support/fast_check.ts";

const BRACES = new Map([["$braces", { value: "{{" }]]);
const differences = (pattern, value, names = new Map(), text = JSON.stringify(value)) =>
  compare(pattern, value, text, names);
const places = (...args) => differences(...args).map(({ at }) => pathText(at));

Deno.test("each matcher tells a value that fits from those that do not", () => {
  for (
    const [pattern, fitting, ...others] of [
      [7, 7, "7", 8, null, [7], undefined],
      [null, null, 0, "null", undefined],
      [{}, { a: 1 }, [], "x", undefined],
      [{ a: 1 }, { a: 1, b: 2 }, { b: 2 }, { a: true }, [1]],
      [[1, { a: 1 }], [1, { a: 1, b: 2 }], [1], [{ a: 1 }, 1], [1, { a: 1 }, 2]],
      [{ $contains: "int" }, "Printer", "PRINTER", ["Printer"], 7],
      [{ $contains: { id: 2 } }, [{ id: 1 }, { id: 2, x: 0 }], [], [{ id: "2" }]],
      [{ $matches: "^\\d+$" }, "12", 12, "12a"],
      [{ $length: 2 }, "é😀", [1], { a: 1, b: 2 }, undefined],
      [{ $length: { $gt: 0 } }, [0], [], ""],
      [{ $type: "number" }, 3, "3", null],
      [{ $type: ["integer", "null"] }, null, 1.5, undefined],
      [{ $gt: 1, $lte: 3 }, 3, 1, 4, "2", null],
      [{ $gte: "2026-01-01", $lt: "2027" }, "2026-01-01", "2025-12-31", "2027-01-01", 2026],
      [{ $eq: { a: [1] } }, { a: [1] }, { a: [1], b: 2 }, { a: { 0: 1 } }],
      [{ $each: { ok: true } }, [{ ok: true }], [{ ok: true }, {}], { ok: true }],
      [{ $absent: true }, undefined, null, ""],
      [{ $not: { $contains: "x" } }, "abc", "xyz", undefined],
      [{ $$ref: "#" }, { $ref: "#" }, { $$ref: "#" }],
      [{ constructor: { $absent: true } }, {}, { constructor: 1 }],
    ]
  ) {
    const label = JSON.stringify(pattern);
    assert.deepEqual(places({ v: pattern }, { v: fitting }), [], label);
    for (const v of others) assert.notDeepEqual(places({ v: pattern }, { v }), [], `${label} ${v}`);
  }
});

Deno.test("large integers are compared digit for digit", () => {
  const [one, next] = parseExactJson("[9007199254740992, 9007199254740993]");
  assert.deepEqual(places({ id: next }, { id: next }), []);
  assert.deepEqual(places({ id: one }, { id: next }), ["$.id"]);
  assert.deepEqual(places({ id: { $gt: one, $type: "integer" } }, { id: next }), []);
});

Deno.test("a saved value keeps its type, and is never a matcher or a regular expression", () => {
  const names = new Map([
    ["id", { value: 7 }],
    ["sly", { value: { $type: "string" } }],
    ["dot", { value: "a.c" }],
    ["count", { value: "7", isVariable: true }],
  ]);
  const pattern = { a: "{{id}}", b: "#{{id}}", c: "{{count}}", d: { $matches: "^{{dot}}$" } };
  assert.deepEqual(places(pattern, { a: 7, b: "#7", c: 7, d: "a.c" }, names), []);
  assert.deepEqual(places(pattern, { a: "7", b: "#7", c: "7", d: "abc" }, names), ["$.a", "$.d"]);
  assert.deepEqual(places({ a: "{{sly}}" }, { a: "text" }, names), ["$.a"]);
});

Deno.test("what is asked of text is asked of the result's text when its value is an object", () => {
  const wrapped = (pattern) => places(pattern, { result: "Deleted" }, new Map(), "Deleted");
  for (const it of ["Deleted", { $contains: "Del" }, { $matches: "^D", result: "Deleted" }]) {
    assert.deepEqual(wrapped(it), []);
  }
  assert.deepEqual(wrapped({ $not: { $contains: "Del" } }), ["$"]);
  assert.deepEqual(places({ $not: { $contains: "secret" } }, [{ a: "secret" }]), ["$"]);
  assert.deepEqual(places({ $contains: "a" }, ["abc"]), ["$"]);
});

Deno.test("a diff shows each place, where long texts part, and no secret", () => {
  const secrets = new Secrets();
  secrets.add("s3cr3t-of-the-run", "token");
  const diff = (pattern, value) => diffOf(differences(pattern, value), secrets);
  assert.deepEqual(
    diff({ items: { $each: { on: true } }, n: 1 }, { items: [{ on: true }, {}], n: "1" }),
    {
      places: "$.items[1].on, $.n",
      at: "$.items[*].on, $.n",
      expected: "$.items[1].on: true; $.n: 1",
      actual: '$.items[1].on: nothing; $.n: "1"',
    },
  );
  const long = "word ".repeat(500);
  assert.match(diff(`${long}old`, `${long}new`).actual, /^….{30}new"$/);
  const value = { a: "is s3cr3t-of-the-run", password: "hunter22", b: "api_key=Zx81kQ0pLm44" };
  for (const pattern of [[], { a: 1, password: 1, b: 1 }]) {
    assert.doesNotMatch(diff(pattern, value).actual, /s3cr3t|hunter22|Zx81/);
  }
});

Deno.test("any answer matches its own snapshot", () => {
  const text = fc.constantFrom("{{x}}", "at 2026-01-02T03:04:05Z (a+b)\n", "$x", "ID: 12", "id");
  const value = fc.oneof(fc.jsonValue({ maxDepth: 3 }), fc.dictionary(text, text), text);
  fc.assert(
    fc.property(value, (any) => {
      const it = JSON.parse(JSON.stringify(any));
      assert.deepEqual(places(patternOf(it, new Secrets()), it, BRACES), []);
    }),
    { seed: 18, numRuns: 300 },
  );
});

Deno.test("a snapshot holds no id, time or secret", () => {
  const answer = (n) => ({
    id: n,
    ownerId: `u${n}`,
    created_at: `day ${n}`,
    seen: `2026-01-0${n}T10:00:00Z`,
    note: `Made ticket #${n} at 10:00:0${n}.`,
    token: `abc${n}def`,
    status: "open",
    priority: 3,
  });
  const pattern = patternOf(answer(1), new Secrets());
  assert.deepEqual(places(pattern, answer(2)), []);
  assert.deepEqual([pattern.id, pattern.token], [{ $type: "number" }, { $type: "string" }]);
  const changed = { ...answer(2), note: "Lost ticket #2 at 10:00:02.", status: "new", priority: 4 };
  assert.deepEqual(places(pattern, changed), ["$.note", "$.status", "$.priority"]);
});
