import assert from "node:assert/strict";
import { parse } from "yaml";
import { readProjectFile } from "../../src/project/file/read.ts";
import { projectSchema } from "../../src/project/file/schema.ts";
import { readSteps } from "../../src/scenarios/steps.ts";
import { Ajv } from "../support/ajv.ts";
import { projectPath, scratch } from "../support/cli.ts";

const read = (path) => Deno.readTextFileSync(projectPath(path));
const schema = JSON.parse(JSON.stringify(projectSchema()));

function readOf(text) {
  using dir = scratch();
  const file = readProjectFile(dir.write("p.yaml", text), { warn() {} });
  return { ...file, setup: readSteps(file.steps.setup), teardown: readSteps(file.steps.teardown) };
}

Deno.test("the shipped JSON Schema is that of the option table", () => {
  assert.deepEqual(
    JSON.parse(read("docs/schemas/project.schema.json")),
    schema,
    "Run `deno task schemas`.",
  );
});

Deno.test("an editor and the reader take the manual's examples, and refuse the same mistakes", () => {
  const fits = new Ajv({ strict: false }).compile(schema);
  const examples = [...read("docs/project.md").matchAll(/```yaml\n([^`]*)/g)]
    .map(([, text]) => text.includes("url:") ? text : `url: x\n${text}`);
  assert.equal(examples.length, 3);
  for (const text of [...examples, "url: x\nheader:\nenv: [A, { B: 1 }]\nhost: claude"]) {
    assert.ok(fits(parse(text)), JSON.stringify(fits.errors));
    assert.doesNotThrow(() => readOf(text));
  }
  for (
    const mistake of [
      "ulr: x",
      "case: a",
      "drift: none",
      "host: [nobody]",
      "concurrency: 1.5",
      "min-coverage: 101",
      "strict: 1",
      "strict:",
      "baseline: [a]",
      "exclude-tool: { a: b }",
      "setup: [{ cal: a }]",
    ]
  ) {
    assert.equal(fits(parse(`url: x\n${mistake}`)), false, mistake);
    assert.throws(() => readOf(`url: x\n${mistake}`), /p.yaml, line 2/, mistake);
  }
});

Deno.test("a number is text as it was typed in an option, and a number in a step", () => {
  const { layer, setup } = readOf(
    "url: x\nenv: { V: 1.10 }\nsetup: [{ call: a, args: { price: 19.90 } }]",
  );
  assert.deepEqual([layer.env, setup[0].fields.args.value], [["V=1.10"], { price: 19.9 }]);
});
