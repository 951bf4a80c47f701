import assert from "node:assert/strict";
import { exactText, parseExactJson } from "../../src/common/exact_json.ts";
import { Secrets } from "../../src/common/secrets.ts";
import { compare } from "../../src/engine/steps/pattern.ts";
import { withStep } from "../../src/scenarios/append.ts";
import { parseScenarios } from "../../src/scenarios/files.ts";
import { withChanges } from "../../src/scenarios/update.ts";
import { fc } from "../support/fast_check.ts";

const PATH = "a.mcp.yaml";
const NAMES = new Map([["$braces", { value: "{{" }]]);
const stepsIn = (text) => parseScenarios(text, PATH).at(-1).steps;
const differencesIn = (text, answer) =>
  compare(stepsIn(text)[0].fields.expect.value, answer, exactText(answer), NAMES);

function updated(text, answer) {
  const file = { path: PATH, text, scenarios: parseScenarios(text, PATH) };
  const change = { scenario: "a", index: 0, differences: differencesIn(text, answer) };
  return withChanges(file, [change], new Secrets()).text;
}

const COMMENTED = `# Head
steps:
- call: get   # Beside
  expect:
    status: open # Why
    size: { $type: string }
    tags:
    # First
    - a # Inner
    - '#b' # Last
    items: {$length: 1}
    gone: |
      Two
      lines
    same:   'x'
  within: 1s
`;

Deno.test("an update changes only what differs, and keeps comments and line endings", () => {
  const answer = { status: "true", size: 3, tags: ["c"], items: [], same: "x", other: 1 };
  const wanted = `# Head
steps:
- call: get   # Beside
  expect:
    status: "true" # Why
    size: { $type: number }
    # First
    # Inner
    tags: [ c ] # Last
    items: {$length: 0}
    gone: { $absent: true }
    same:   'x'
  within: 1s
`;
  for (const end of ["\n", "\r\n"]) {
    assert.equal(updated(COMMENTED.replaceAll("\n", end), answer), wanted.replaceAll("\n", end));
  }
});

Deno.test("an update leaves a rule, a saved value and an anchor as they are", () => {
  for (const pattern of ["{ a: { $gt: 5 }, b: 1 }", '{ a: "{{id}}" }', "&x { a: 1 }", "[&y 1]"]) {
    const text = `steps:\n  - call: get\n    expect: ${pattern}\n`;
    assert.equal(updated(text, { a: 2, b: 2 }), text);
  }
});

const json = fc.jsonValue({ maxDepth: 3, stringUnit: "binary" })
  .map((it) => JSON.parse(JSON.stringify(it)));

Deno.test("after an update, any answer matches", () => {
  const flow =
    "steps: [{ call: get, expect: { status: 1, tags: [a, b], size: { $type: array } } }]";
  fc.assert(
    fc.property(fc.constantFrom(COMMENTED, flow), json, json, json, (text, status, tags, size) => {
      const answer = { status, tags, size, items: status };
      const result = updated(text, answer);
      assert.deepEqual(differencesIn(result, answer), []);
      assert.deepEqual(text.match(/# \w+/g)?.filter((it) => !result.includes(it)) ?? [], []);
    }),
    { seed: 18, numRuns: 60 },
  );
});

Deno.test("a step is appended in the file's own layout, before its clean-up", () => {
  const step = { call: "get", args: { id: parseExactJson("9007199254740993") } };
  const added = "- call: get\n  args: { id: 9007199254740993 }\n";
  assert.equal(withStep("", PATH, step), `name: a\nsteps:\n${added.replace(/^(?=.)/gm, "  ")}`);
  const [head, tail] = ["steps:\n- call: first # Note\n", "# Tidy\ncleanup:\n- call: last"];
  assert.equal(
    withStep((head + tail).replaceAll("\n", "\r\n"), PATH, step),
    (head + added + tail).replaceAll("\n", "\r\n"),
  );
  assert.throws(() => withStep("services: {}\n", PATH, step), /line 1.*no scenario/);
});

Deno.test("any step that is appended is read back the same", () => {
  const files = fc.constantFrom(
    COMMENTED,
    "# Only a comment",
    "name: x\nsteps:\n",
    "steps: []",
    '{"steps": [{"call": "a"}]}',
    "steps:\n  - call: a\n---\nsteps:\n  - call: b\n    expect: |\n      text\n---\n",
  );
  fc.assert(
    fc.property(files, json, (text, value) => {
      const step = { call: "get", args: { value } };
      assert.deepEqual(stepsIn(withStep(text, PATH, step)).at(-1).whole.value, step);
    }),
    { seed: 18, numRuns: 80 },
  );
});
