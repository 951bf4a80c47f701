import assert from "node:assert/strict";
import { checkArguments } from "../../src/cli/by_hand/arguments.ts";
import { attributesOf } from "../../src/schema/read/attributes.ts";
import { cli, scratch } from "../support/cli.ts";
import { mock, mockTool, textResult } from "./mock.ts";

function viaArg(schema: object, text: string) {
  const attributes = attributesOf({
    properties: { x: schema },
    $defs: { count: { type: "integer" } },
  });
  return checkArguments({ flag: "--arg", values: { x: text } }, { attributes, open: true });
}

Deno.test("--arg takes the type that the schema declares", () => {
  const union = { anyOf: [{ type: "string" }, { type: "number" }] };
  const rows: [schema: object, text: string, sent: string][] = [
    [{ type: "string" }, "007", '"007"'],
    [{ type: "string" }, "true", '"true"'],
    [{ type: "string" }, "null", '"null"'],
    [{ type: "string" }, '"quoted"', '"\\"quoted\\""'],
    [{ type: "string" }, "", '""'],
    [{ type: "integer" }, "-7", "-7"],
    [{ type: "integer" }, "9007199254740993", "9007199254740993"],
    [{ type: "number" }, "1.50", "1.5"],
    [{ type: "boolean" }, "false", "false"],
    [{ type: "array" }, '["a",1]', '["a",1]'],
    [{ type: "object" }, '{"__proto__":1}', '{"__proto__":1}'],
    [{ $ref: "#/$defs/count" }, "3", "3"],
    [{ type: ["string", "null"] }, "null", "null"],
    [{ type: ["string", "null"] }, "3", '"3"'],
    [union, "3", "3"],
    [union, "007", '"007"'],
    [union, "1.10", '"1.10"'],
    [{ enum: ["1", 2] }, "1", '"1"'],
    [{ enum: ["1", 2] }, "2", "2"],
    [{ enum: [1.5, "a"] }, "1.5", "1.5"],
    [{}, "[1]", "[1]"],
    [{}, "hello", '"hello"'],
  ];
  for (const [schema, text, sent] of rows) {
    const { values, problems } = viaArg(schema, text);
    assert.deepEqual([JSON.stringify(values.x), problems], [sent, []], JSON.stringify(schema));
  }
});

Deno.test("an --arg that fits no declared type is a problem", () => {
  const rows: [object, string][] = [
    [{ type: "integer" }, "1.5"],
    [{ type: "integer" }, ""],
    [{ type: "number" }, "1e999"],
    [{ type: "number" }, "0x10"],
    [{ type: "boolean" }, "yes"],
    [{ type: "array" }, "a,b"],
    [{ type: "object" }, "null"],
    [{ type: "object" }, "9007199254740993"],
    [{ const: "a" }, "b"],
  ];
  for (const [schema, text] of rows) assert.equal(viaArg(schema, text).problems.length, 1, text);
});

const SCHEMA = {
  type: "object",
  properties: {
    query: { type: "string" },
    limit: { type: "integer", maximum: 5 },
    unit: { enum: ["kg", "lb"] },
  },
  required: ["query"],
  additionalProperties: false,
};

Deno.test("every problem is named at once and nothing is sent, unless --unchecked", async () => {
  await using server = mockTool(textResult("ok"), SCHEMA);
  const args = ["tools", "call", "t", "--args", '{"qeury":"a","limit":null,"unit":"g"}'];
  const { code, stdout, stderr } = await cli([...args, ...server.target]);
  assert.deepEqual([code, stdout, server.calls()], [2, "", []]);
  assert.match(stderr, /"qeury" is not one of its arguments. Did you mean "query"\?/);
  assert.match(stderr, /"limit" must be of type integer, not null/);
  assert.match(stderr, /"unit" must be one of "kg", "lb", not "g"/);
  assert.match(stderr, /"query" is required/);

  assert.equal((await cli([...args, "--unchecked", ...server.target])).code, 0);
  assert.deepEqual(server.calls()[0].params.arguments, { qeury: "a", limit: null, unit: "g" });
});

Deno.test("--args comes inline, from a file or from stdin, and the server judges the rest", async () => {
  await using server = mockTool(textResult("ok"), SCHEMA);
  using folder = scratch();
  const values = { query: "né", limit: "far too many" };
  const file = folder.write("a.json", `\ufeff${JSON.stringify(values, null, 1)} // why\r\n`);
  const call = (source: string) =>
    cli(["tools", "call", "t", "--args", source, ...server.target], {
      stdin: JSON.stringify(values),
    });
  await Promise.all([JSON.stringify(values), `@${file}`, "-"].map(call));
  assert.deepEqual(server.calls().map(({ params }) => params.arguments), [values, values, values]);
});

Deno.test("a repeated --arg keeps the last value, and variables resolve when given", async () => {
  await using server = mockTool(textResult("ok"));
  const call = (...args: string[]) => cli(["tools", "call", "t", ...args, ...server.target]);
  await call("--arg", "a=1", "--arg", "a=x={{v}}", "--arg", "__proto__=p");
  await call("--args", '{"a":["{{v}}"]}', "--env-var", 'v=say "hi"');
  await call("--args", '{"a":"{{v}}"}', "--env-var", "v=1", "--unchecked");
  assert.deepEqual(server.calls().map(({ params }) => JSON.stringify(params.arguments)), [
    '{"a":"x={{v}}","__proto__":"p"}',
    '{"a":["say \\"hi\\""]}',
    '{"a":"{{v}}"}',
  ]);
});

Deno.test("arguments that cannot be read are refused before connecting", async () => {
  await using server = mockTool(textResult("ok"));
  const rows: [string[], RegExp][] = [
    [["--args", "[1]"], /not a JSON object/],
    [["--args", "{a:1}"], /line 1, column 2/],
    [["--args", '{"a":1e999}'], /too large/],
    [["--args", "@missing.json"], /missing.json does not exist/],
    [["--args", "{}", "--arg", "a=1"], /cannot be combined/],
    [["--arg", "a"], /--arg NAME=VALUE/],
  ];
  await Promise.all(rows.map(async ([args, expected]) => {
    const { code, stderr } = await cli(["tools", "call", "t", ...args, ...server.target]);
    assert.equal(code, 2, stderr);
    assert.match(stderr, expected);
  }));
  assert.deepEqual(server.seen, []);
});

Deno.test("prompt arguments are strings, and required ones must be there", async () => {
  await using server = mock({
    "prompts/list": { prompts: [{ name: "p", arguments: [{ name: "city", required: true }] }] },
    "prompts/get": { messages: [] },
  });
  const get = (...args: string[]) => cli(["prompts", "get", "p", ...args, ...server.target]);
  const refused = await get("--args", '{"cyti":"a","n":1}');
  assert.equal(refused.code, 2);
  assert.match(refused.stderr, /"n" must be of type string[^]*"city" is required[^]*mean "city"/);
  assert.equal((await get("--arg", "city=1", "--arg", "n=true")).code, 0);
  const sent = server.seen.filter(({ method }) => method === "prompts/get");
  assert.deepEqual(sent.map(({ params }) => params.arguments), [{ city: "1", n: "true" }]);
});
