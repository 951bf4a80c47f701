import assert from "node:assert/strict";
import { Secrets } from "../../src/common/secrets.ts";
import { compile } from "../../src/schema/validate/validator.ts";
import { parseScenarios, readScenarioFiles } from "../../src/scenarios/files.ts";
import { Fitter } from "../../src/scenarios/fit.ts";
import { StepNames } from "../../src/scenarios/names.ts";
import { scenarioSchema } from "../../src/scenarios/schema.ts";
import { yamlDocuments } from "../../src/target/yaml.ts";
import { projectPath, scratch } from "../support/cli.ts";

const properties = { id: { type: "integer" }, title: { type: "string" }, password: {} };
const SNAPSHOT = {
  capabilities: { tools: {}, prompts: {} },
  tools: [{ name: "get_note", inputSchema: { type: "object", properties, required: ["id"] } }],
  prompts: [{ name: "triage", arguments: [{ name: "topic", required: true }] }],
  resources: [],
  resource_templates: [],
};

function fitted(text) {
  const variables = { tenant: "acme" };
  const scope = {
    has: (it) => it in variables,
    resolve: (it) => variables[it],
    secrets: new Secrets(),
  };
  const names = new StepNames(scope, Object.keys(variables));
  return new Fitter(SNAPSHOT, names).fit(parseScenarios(text, "a.mcp.yaml")[0]);
}

/** A scenario whose second step starts on line 5. */
const withStep = (lines) =>
  `steps:\n  - call: get_note\n    args: { id: 1 }\n    save: { note: $.id }\n  - ${
    lines.replaceAll("\n", "\n    ")
  }\n`;
const GET = "call: get_note\nargs: { id: 1 }\n";

function refusalOf(work) {
  try {
    work();
  } catch (error) {
    assert.equal(error.kind, "usage", error.stack);
    return `${error.message} ${error.hint}`;
  }
  assert.fail("it was accepted");
}

const fitsSchema = (text) =>
  compile(JSON.parse(JSON.stringify(scenarioSchema())))(yamlDocuments(text, "a")[0].root.value)
    .length === 0;

Deno.test("a mistake in a step has its line and a remedy, and the JSON Schema refuses it too", () => {
  for (
    const [step, line, words] of [
      [`${GET}expcet:\n  a: 1`, 7, /no key "expcet".*Did you mean "expect"/],
      [`${GET}expect:\n  a:\n    - { $contain: x }`, 9, /no matcher.*Did you mean "\$contains"/],
      [`${GET}expect: { $ref: x }`, 7, /as "\$\$ref"/],
      [`${GET}expect: { $type: strng }`, 7, /Did you mean "string"/],
      [`${GET}within: 500`, 7, /such as 500ms/],
      [`${GET}retry: { tiems: 2 }`, 7, /Did you mean "times"/],
      [`${GET}retry: { every: 1s }`, 7, /"retry" must be/],
      [`${GET}answer: acept`, 7, /Did you mean "accept"/],
      [`${GET}save: { a: id }`, 7, /Did you mean "\$.id"/],
      [`${GET}save: { a: { $match: x } }`, 7, /Did you mean "\$matches"/],
      [`${GET}error: true\nexpect: 1`, 8, /cannot have "expect"/],
      [`${GET}read: x://y`, 7, /both "call" and "read"/],
      ["args: { id: 1 }", 5, /take away the "-"/],
    ]
  ) {
    const text = withStep(step);
    const refusal = refusalOf(() => fitted(text));
    assert.match(refusal, new RegExp(`^a.mcp.yaml, line ${line},`));
    assert.match(refusal, words);
    assert.ok(!fitsSchema(text), step);
  }
});

Deno.test("so has a step that does not fit the server, or that YAML reads another way", () => {
  for (
    const [step, line, words] of [
      ["call: get_notes", 5, /no tool "get_notes".*Did you mean "get_note"/],
      ["call: get_notes\nerror: true", 5, /no tool/],
      ["call: get_note", 5, /id.*"error: true"/],
      ["call: get_note\nargs:\n  id: 1\n  titel: x", 8, /Did you mean "title"/],
      ['call: get_note\nargs: { id: "7" }', 6, /without quotes/],
      ['call: get_note\nargs: { id: "{{tenant}}" }', 6, /^(?!.*acme).*given as \{\{tenant\}\}/],
      ['call: get_note\nargs: { id: "{{nots}}" }', 6, /Did you mean "note"/],
      ['call: get_note\nargs: { id: "{{x}}" }\nsave: { x: $.a }', 6, /before it is saved/],
      [`${GET}expect: "{{$unique}}"`, 7, /\$args/],
      [`${GET}expect: { $matches: "(" }`, 7, /no regular expression/],
      [`${GET}expect: {a:1}`, 7, /space after the colon/],
      [`${GET}expect:`, 7, /is empty/],
      [`${GET}save: { a: $.items[0] }`, 7, /a bracket/],
      [`${GET}save: { a: $..id }`, 7, /no wildcards/],
      ["call: get_note\nargs:\n  id: {{note}}", 7, /without quotes/],
      ["prompt: triage\nargs: { topic: 7 }", 6, /in quotes/],
      [`${GET}expect: { $matches: "\\d+" }`, 7, /single quotes/],
      ["call:\u00a0get_note\nargs: {}", 5, /no-break space/],
      ["read: x://y", 5, /no resources/],
    ]
  ) {
    const refusal = refusalOf(() => fitted(withStep(step)));
    assert.match(refusal, new RegExp(`^a.mcp.yaml, line ${line},`));
    assert.match(refusal, words);
  }
  const both = refusalOf(() => fitted(withStep("call: a") + "  - call: b\n"));
  assert.match(both, /line 5.*"a".*\n.*line 6.*"b"/);
});

Deno.test("a step that expects an error may break the schema, and data keeps its meaning", () => {
  const args = "{ id: nope, a: 1.50, b: 007, c: no, d: 2026-01-01, e: 9007199254740993 }";
  const { steps } = fitted(withStep(`call: get_note\nargs: ${args}\nerror: true`));
  assert.equal(
    JSON.stringify(steps[1].params.arguments),
    '{"id":"nope","a":1.5,"b":"007","c":"no","d":"2026-01-01","e":9007199254740993}',
  );
  assert.equal(steps[1].expect.place, "a.mcp.yaml:5");
});

Deno.test("a password that a step writes out becomes a variable", () => {
  const scenario = fitted(withStep("call: get_note\nargs: { id: 1, password: hunter22 }"));
  assert.doesNotMatch(JSON.stringify(scenario), /hunter22/);
  assert.equal(scenario.steps[1].delivery.bind[0].from.kind, "variable");
});

Deno.test("a folder's files are read in order and once, however they were saved", () => {
  using folder = scratch();
  const one = folder.write("b.mcp.yaml", "\ufeff---\r\nsteps:\r\n  - call: x\r\n---\r\n");
  folder.write("a/deep.mcp.yml", "steps: [call: x]\n---\nsteps: [call: y]");
  folder.write("other.yaml", "not: ours");
  folder.write("._b.mcp.yaml", new Uint8Array([0, 255]));
  const names = readScenarioFiles([folder.path, one]).flatMap((it) =>
    it.scenarios.map((s) => s.name)
  );
  assert.deepEqual(names, ["deep", "deep 2", "b"]);

  const twin = folder.write("twin.yaml", "name: b\nsteps: [call: x]");
  assert.match(refusalOf(() => readScenarioFiles([one, twin])), /"b" is taken by .*b.mcp.yaml:2/);
  const empty = folder.write("none/empty.yaml", "# Nothing yet\n");
  assert.match(refusalOf(() => readScenarioFiles([empty])), /holds no scenario/);
  assert.match(refusalOf(() => readScenarioFiles([folder.file("none")])), /end in .mcp.yaml/);
});

Deno.test("the shipped JSON Schema is that of the definitions, and takes the manual's example", () => {
  const read = (path) => Deno.readTextFileSync(projectPath(path));
  assert.deepEqual(
    JSON.parse(read("docs/schemas/scenario.schema.json")),
    JSON.parse(JSON.stringify(scenarioSchema())),
    "Run `deno task schemas`.",
  );
  const example = /```yaml\n([^`]*)/.exec(read("docs/scenarios.md"))[1];
  assert.ok(fitsSchema(example));
  assert.equal(parseScenarios(example, "a")[0].steps.length, 4);
});
