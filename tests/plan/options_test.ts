import assert from "node:assert/strict";
import { generateFrom, paramsOf, requestsOf, SHOP, tool } from "../postman/contracts.ts";
import { scratch } from "../support/cli.ts";

async function requestsWith(contract: object, ...args: string[]) {
  using dir = scratch();
  const { code, stderr } = await generateFrom(dir, contract, ...args);
  assert.equal(code, 0, stderr);
  return requestsOf(dir.json("c.json"));
}

Deno.test("each option leaves out its own requests and no others", async () => {
  const all = [...(await requestsWith(SHOP)).keys()];
  const leftOut: [string[], RegExp][] = [
    [["--no-negative-tests"], /(^get_item|missing required|missing 'uri').* -> error/],
    [["--no-wrong-type-tests"], /wrong type/],
    [["--no-constraint-tests"], /^get_item - (valid, )?'|without arguments/],
    [
      ["--no-protocol-tests"],
      /unknown|not declared|with 20|JSON|invalid request|Origin|header|session.*error/,
    ],
    [["--protocol-versions", "none"], /^(initialize|server\/discover) with/],
    [["--protocol-versions", "2025-11-25"], /with (2026-07-28|2025-06-18)/],
    [["--no-resources"], /^resources/],
    [["--no-prompts"], /^prompts/],
    [["--no-teardown"], /DELETE/],
    [["--include-tool", "[f-h]e?_*"], /^list_items|the record that is asked for/],
    [["--exclude-tool", "*item"], /^get_item/],
  ];
  for (const [args, pattern] of leftOut) {
    const kept = all.filter((name) => !pattern.test(name));
    assert.ok(kept.length < all.length, args[0]);
    assert.deepEqual([...(await requestsWith(SHOP, ...args)).keys()], kept, args[0]);
  }
});

Deno.test("--no-optional-variants keeps the simplest and the fullest call", async () => {
  const tools = [tool("get", { a: { type: "boolean" }, b: { type: "boolean" } })];
  const names = [
    ...(await requestsWith({ ...SHOP, tools }, "--no-optional-variants", "--no-constraint-tests"))
      .keys(),
  ];
  assert.deepEqual(names.filter((name) => name.includes("- valid")), [
    "get - valid, required attributes only",
    "get - valid, all attributes",
  ]);
});

Deno.test("a glob that matches no tool, or an unknown version, is an error with a suggestion", async () => {
  using dir = scratch();
  for (const flag of ["--include-tool", "--exclude-tool", "--allow-tool"]) {
    const { code, stderr } = await generateFrom(dir, SHOP, flag, "get_itme");
    assert.equal(code, 2);
    assert.match(stderr, /matches no tool[^]*Did you mean "get_item"/);
  }
  const { stderr } = await generateFrom(dir, SHOP, "--protocol-versions", "2025-06-81");
  assert.match(stderr, /Did you mean "2025-06-18"/);
});

Deno.test("values reach tools, prompts and templates, and large integers keep their digits", async () => {
  using dir = scratch();
  const values = dir.write(
    "values.jsonc",
    `\ufeff{ // real data\r\n "get_item": { "id": 9007199254740993, },
      "$prompts": { "pitch": { "item": "lámpara" } }, "$templates": { "item": { "id": "a/b" } } }`,
  );
  const completions = { prompts: { pitch: { item: "offered" } } };
  const requests = await requestsWith({ ...SHOP, completions }, "--values", values);
  assert.match(
    requests.get("get_item - valid, all attributes").request.body.raw,
    /"id": 9007199254740993/,
  );
  assert.deepEqual(paramsOf(requests.get("prompts/get pitch - all arguments")).arguments, {
    item: "lámpara",
  });
  assert.equal(paramsOf(requests.get("resources/read template item")).uri, "shop://items/a%2Fb");
});

Deno.test("everything in a values file that does not fit is named at once", async () => {
  using dir = scratch();
  const values = dir.write("values.json", {
    get_itme: {},
    get_item: { id: "seven", nite: "x" },
    list_items: 3,
    prompts: {},
    $prompts: { pitch: { item: 1, itme: "x" } },
    $templates: { "shop://item/{id}": {} },
  });
  const { code, stderr } = await generateFrom(dir, SHOP, "--values", values);
  assert.equal(code, 2);
  for (const suggested of ["get_item", "note", "$prompts", "item", "shop://items/{id}"]) {
    assert.ok(stderr.includes(`Did you mean "${suggested}"`), `${suggested} in ${stderr}`);
  }
  assert.match(stderr, /get_item: .*id.*integer[^]*list_items: expected an object[^]*"item" is 1/);
});

Deno.test("a tool that cannot be called keeps a request that says why, and names no tool", async () => {
  const tools = [
    tool("get_bare", {}, [], { inputSchema: undefined }),
    tool("get_dangling", { a: { $ref: "#/$defs/gone" } }, ["a"]),
  ];
  const requests = [...await requestsWith({ ...SHOP, tools })].filter(([name]) =>
    name.startsWith("get_")
  );
  const texts = requests.map(([, item]) => JSON.stringify(item.request));
  assert.equal(texts.length, 2);
  assert.match(texts[0]!, /no inputSchema.*guardedTool/);
  assert.match(texts[1]!, /no valid call can be made.*gone.*guardedTool/);
});

Deno.test("large integers that round to one number stay apart, and none is sent rounded", async () => {
  using dir = scratch();
  const [first, second] = ["1234567890123456781", "1234567890123456789"];
  const id = { type: "integer" };
  const properties = { from: id, to: id, guild: { ...id, enum: [JSON.rawJSON(second)] } };
  const inputSchema = { type: "object", properties, required: ["from", "to"] };
  const contract = { ...SHOP, tools: [{ name: "get_range", inputSchema }] };
  const values = dir.write("v.json", `{"get_range": {"from": ${first}, "to": ${second}}}`);
  const requests = await requestsWith(contract, "--values", values);
  const { raw } = requests.get("get_range - valid, all attributes").request.body;
  assert.match(raw, new RegExp(`"from": ${first},\\s+"to": ${second}\\s+}`));
  const valid = [...requests].filter(([name]) => name.startsWith("get_range - valid"));
  assert.doesNotMatch(valid.map(([, it]) => it.request.body.raw).join(), /guild/);
});
