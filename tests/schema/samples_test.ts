import assert from "node:assert/strict";
import { REDACTED } from "../../src/common/secrets.ts";
import { FORMATS } from "../../src/engine/wording/formats.ts";
import { sampleText } from "../../src/engine/wording/text_hints.ts";
import { assertAjvAgrees, calls, sampleOf, toolWith } from "./judge.ts";

const TEXT = { type: "string" };
const isInvented = (property, name) => calls(toolWith(property, name)).control.invented;

Deno.test("const, default, examples and enum come first, when they are valid", () => {
  assert.equal(sampleOf({ const: 4, default: 5 }), 4);
  assert.equal(sampleOf({ ...TEXT, default: "a", examples: ["b"] }), "a");
  assert.equal(sampleOf({ ...TEXT, default: null, examples: [1, "b"] }), "b");
  assert.equal(sampleOf({ type: "integer", minimum: 3, default: 0 }), 4);
  assert.equal(sampleOf({ enum: [null, "delete", "list"] }), "list");
  assert.equal(sampleOf({ ...TEXT, format: "date", default: "today" }), "2025-01-15");
  assert.equal(sampleOf({ anyOf: [{ type: "null" }, TEXT], default: null }), "example");
});

Deno.test("numbers keep to bounds and steps", () => {
  assert.equal(sampleOf({ type: "number", exclusiveMinimum: 0, exclusiveMaximum: 0.1 }), 0.05);
  assert.equal(sampleOf({ type: "integer", exclusiveMaximum: -2.5 }), -3);
  assert.equal(sampleOf({ type: "integer", minimum: 8, multipleOf: 2.5 }), 10);
  assert.equal(sampleOf({ type: "number", minimum: 0.06, maximum: 0.07, multipleOf: 0.01 }), 0.06);
  assert.equal(sampleOf({ type: "integer", minimum: 5, exclusiveMinimum: true }), 6);
  assert.equal(sampleOf({ ...TEXT, default: `key=${REDACTED}`, examples: ["b"] }), "b");
  assert.equal(sampleOf({ allOf: [{ multipleOf: 4 }, { multipleOf: 3, minimum: 1 }] }), 12);
});

Deno.test("every format has samples that Ajv accepts, also in a list of distinct ones", () => {
  for (const format of Object.keys(FORMATS)) {
    const items = { ...TEXT, format };
    const schema = toolWith({ type: "array", items, minItems: 2, uniqueItems: true });
    assert.ok(assertAjvAgrees(schema, calls(schema)) > 0, format);
  }
});

Deno.test("names and descriptions give plausible text", () => {
  assert.deepEqual(
    ["userId", "callback_url", "email", "startDate", "end_date", "file_paths", "tz", "x"]
      .map((name) => sampleText(name)),
    [
      "1",
      "https://example.com/",
      "user@example.com",
      "2025-01-15",
      "2025-01-16",
      "mcp2postman-example.txt",
      "UTC",
      "example",
    ],
  );
  assert.equal(sampleText("when", "The day, as YYYY-MM-DD"), "2025-01-15");
  assert.equal(sampleText("time", "In 24-hour format (HH:MM)"), "12:00");
  assert.equal(sampleText("until", "As dd/mm/yyyy hh:mm"), "16/01/2025 12:00");
  assert.equal(sampleText("repo", "In the form owner/repo"), "example/example");
  assert.equal(sampleText("scope", "Local ones ('local') or all ('all')"), "local");
  assert.equal(sampleText("range", "Cells (e.g., 'A1:C3')"), "A1:C3");
  assert.equal(sampleText("file", "Saves to it, e.g. 'notes.md'"), "mcp2postman-example.txt");
  assert.equal(sampleText("style", "One of: bullet, prose"), "bullet");
  assert.equal(sampleText("site", "For example `https://github.com/a`"), "https://example.com/a");
});

Deno.test("no sample names a real host", () => {
  const expected = {
    "https://me:pw@api.acme.io:8443/v1?x=1": "https://me:pw@example.com:8443/v1?x=1",
    "http://localhost:3000": "http://example.com:3000",
    "http://[::1]/": "http://example.com/",
    "10.0.0.7": "192.0.2.1",
    "acme.com/docs": "example.com/docs",
    "ask ann@acme.co.uk": "ask ann@example.com",
    "https://api.example.org/": "https://api.example.org/",
    "file:///notes.txt": "file:///notes.txt",
    "report.txt": "report.txt",
  };
  for (const [given, sample] of Object.entries(expected)) {
    assert.equal(sampleOf({ ...TEXT, default: given }), sample);
  }
  assert.equal(sampleOf({ ...TEXT, default: "db.corp.lan" }, "host"), "example.com");
  assert.deepEqual(sampleOf({ examples: [{ to: ["https://acme.com"] }] }), {
    to: ["https://example.com"],
  });
  assert.equal(isInvented({ ...TEXT, default: "https://acme.com" }), true);
});

Deno.test("switches and durations are harmless whatever their default", () => {
  for (const name of ["force", "overwriteExisting", "recursive", "delete_branch"]) {
    assert.equal(sampleOf({ type: "boolean", default: true }, name), false, name);
  }
  assert.equal(sampleOf({ type: "boolean", default: false }, "dry_run"), true);
  assert.equal(sampleOf({ type: "boolean", default: true }, "no_overwrite"), true);
  assert.equal(sampleOf({ type: "number", default: 600 }, "duration"), 1);
  assert.equal(sampleOf({ type: "number" }, "timeoutMs"), 10_000);
});

Deno.test("made-up values are marked, and promised ones are not", () => {
  const invented = [
    [TEXT, "cursor"],
    [{ ...TEXT, format: "date" }],
    [{ ...TEXT, examples: ["PROJ-1"] }],
    [{ type: "integer", minimum: 1, maximum: 99 }, "issue_id"],
    [{ type: "array", items: TEXT }],
    [{ type: "object" }],
    [toolWith(TEXT, "path")],
  ];
  const promised = [
    [{ type: "boolean" }],
    [{ enum: ["a"] }],
    [{ type: "null" }],
    [{ ...TEXT, default: "main" }, "branch"],
    [{ type: "integer" }, "limit"],
    [{ type: "number", minimum: 0, maximum: 2 }],
    [{ type: "array", items: { enum: [1] } }],
    [toolWith({ type: "boolean" })],
  ];
  for (const row of invented) assert.equal(isInvented(...row), true, JSON.stringify(row));
  for (const row of promised) assert.equal(isInvented(...row), false, JSON.stringify(row));
});

Deno.test("unions, conjunctions, conditions, tuples and recursion get valid samples", () => {
  const tree = {
    type: "object",
    properties: { name: TEXT, children: { type: "array", items: { $ref: "#/$defs/tree" } } },
    required: ["name", "children"],
  };
  const list = { anyOf: [toolWith({ $ref: "#/$defs/list" }, "next"), { type: "null" }] };
  for (
    const property of [
      { $ref: "#/$defs/tree" },
      { $ref: "#/$defs/list" },
      { oneOf: [{ type: "integer" }, { type: "number", maximum: 5 }] },
      { allOf: [toolWith(TEXT, "a"), toolWith({ minimum: 4 }, "b")], unevaluatedProperties: false },
      { type: "array", prefixItems: [TEXT, { const: 2 }], items: false, minItems: 2 },
      { type: "array", items: { type: "integer" }, contains: { minimum: 7 }, minContains: 2 },
      { type: "array", items: toolWith({ type: "integer" }), minItems: 5, uniqueItems: true },
      { type: "object", minProperties: 2, propertyNames: { pattern: "^[A-Z]+$" } },
      {
        type: "object",
        minProperties: 1,
        patternProperties: { "^x-": TEXT },
        additionalProperties: false,
      },
      { ...toolWith(TEXT, "a"), dependentRequired: { a: ["b"], b: ["c"] } },
      {
        ...toolWith({ enum: [1, 2] }, "a"),
        if: toolWith({ const: 1 }, "a"),
        then: toolWith(TEXT, "b"),
      },
      { ...TEXT, not: { const: "example" } },
      { not: { type: ["string", "number"] } },
      true,
    ]
  ) {
    const schema = { ...toolWith(property), $defs: { tree, list } };
    assert.ok(assertAjvAgrees(schema, calls(schema)) > 0, JSON.stringify(property));
  }
});

Deno.test("text beside a number or a switch spells one", () => {
  const made = calls(toolWith({ type: ["string", "boolean"] }));
  assert.deepEqual([made.control, ...made.edges].map((call) => call.args.x), [false, "false"]);
});

Deno.test("a drastic switch gets no value of a wrong type, which would count as on", () => {
  const flag = { type: "boolean" };
  const flags = { force: flag, delete_after: flag, no_overwrite: flag, verbose: flag };
  const made = calls({ properties: { ...flags, options: { properties: { prune: flag } } } });
  const mistyped = [...made.wrongTypes, ...made.violations].filter((it) => it.keyword === "type");
  assert.deepEqual(mistyped.map(({ path }) => path.join(".")), ["no_overwrite", "verbose"]);
});

Deno.test("a UUID has the version that its format names", () => {
  assert.match(sampleOf({ ...TEXT, format: "uuid4" }), /^\w{8}-\w{4}-4\w{3}-8/);
  assert.match(sampleOf({ ...TEXT, format: "uuid7" }), /^\w{8}-\w{4}-7\w{3}-8/);
});

Deno.test("a text meets several patterns that each ask for a part of it", () => {
  const matching = (patterns, more) => ({
    ...TEXT,
    allOf: patterns.map((pattern) => ({ pattern })),
    ...more,
  });
  assert.equal(sampleOf(matching([".*\\.md$", "^docs\\/.*"])), "docs/example.md");
  assert.equal(sampleOf(matching(["^a-", "-z$"], { maxLength: 5 })), "a--z");
  const password = toolWith(matching(["[A-Z]", "\\d", "[!?]"], { minLength: 16 }));
  assert.ok(assertAjvAgrees(password, calls(password)) > 0);
});
