import assert from "node:assert/strict";
import { Secrets } from "../../src/common/secrets.ts";
import { casesIn } from "../../src/engine/model/case.ts";
import { PARTS } from "../../src/engine/parts.ts";
import { prepare } from "../../src/engine/run/prepare.ts";
import { RunState } from "../../src/engine/run/run_state.ts";
import { compile } from "../../src/schema/validate/validator.ts";
import { parseValues } from "../../src/values/values.ts";
import { contractWith, plan } from "../plan/planning.ts";

const TEXT = { type: "string" };
const tool = (name, properties) => ({ name, inputSchema: { type: "object", properties } });
const CONTRACT = contractWith({
  tools: [
    tool("get_log", { repo: TEXT, depth: { type: "integer" }, id: TEXT }),
    tool("get_blame", { repo: TEXT, id: { type: "integer" } }),
    tool("get_time", {}),
    tool("get_quiz", { $answer: TEXT }),
  ],
  prompts: [{ name: "greet", arguments: [{ name: "who", required: true }] }],
  resource_templates: [{ name: "doc", uriTemplate: "doc://{name}/{+rest}" }],
});

function read(documents, scope = {}, contract = CONTRACT) {
  const warnings = [];
  const files = documents.map((document, index) => ({ path: `${index}.json`, document }));
  const values = parseValues(files, contract, compile, {
    resolve: () => "a b/c",
    has: () => true,
    inPlay: true,
    isDeferred: false,
    secrets: new Secrets(),
    warn: (message) => warnings.push(message),
    ...scope,
  });
  const cases = casesIn(plan(contract, { values }).folders);
  return { ...values, warnings, named: (name) => cases.find((it) => it.name === name), values };
}

/** What the engine would send for a case, and what it would answer. */
function prepared({ body, delivery }, { variables }, slots = {}) {
  const run = new RunState({ version: "2026-07-28", variable: (name) => variables[name] }, PARTS);
  for (const [slot, value] of Object.entries(slots)) run.slots.set(slot, { value });
  const { value } = prepare(
    JSON.stringify(body),
    { ...delivery, tool: undefined, session: "own" },
    run,
  ).next();
  return { ...JSON.parse(value.outgoing.body).params, answer: value.delivery.answer };
}

Deno.test('"*" goes to each tool that has the argument and can take the value', () => {
  const { tools, warnings } = read([{ "*": { repo: "/r", id: "x" }, get_log: { repo: "/own" } }]);
  assert.deepEqual(tools, { get_log: { repo: "/own", id: "x" }, get_blame: { repo: "/r" } });
  assert.match(warnings.join(), /"id" under "\*" does not fit 1 tool, such as get_blame/);
  const starred = contractWith({ tools: [tool("*", { a: TEXT }), tool("b", { a: TEXT })] });
  assert.deepEqual(read([{ "*": { a: "1" } }], {}, starred).tools, { "*": { a: "1" } });
});

Deno.test("each further example is one valid case, with its own answer", () => {
  const { named } = read([{
    "*": { repo: "/r", $answer: "decline" },
    get_log: [{ depth: 1 }, { depth: 1, $answer: "accept" }, { id: "7", $answer: { name: "Ann" } }],
    get_quiz: { $answer: "42" },
  }]);
  const shown = ({ body, delivery }) => [body.params.arguments, delivery.answer];
  assert.deepEqual(
    ["required + optional 'repo', 'depth'", "example 2", "example 3"]
      .map((what) => shown(named(`get_log - valid, ${what}`))),
    [
      [{ repo: "/r", depth: 1 }, "decline"],
      [{ repo: "/r", depth: 1 }, "accept"],
      [{ repo: "/r", id: "7" }, { name: "Ann" }],
    ],
  );
  assert.deepEqual(shown(named("get_time - valid, all attributes")), [{}, "decline"]);
  assert.deepEqual(shown(named("get_quiz - valid, all attributes"))[0], {
    $answer: "42",
  });
});

Deno.test("files are merged, and a later one wins argument by argument", () => {
  const { calls, prompts } = read([
    {
      get_log: [{ repo: "a", depth: 1 }, { depth: 2 }],
      get_blame: { id: 1 },
      $prompts: { greet: { who: "A" } },
    },
    { get_log: { repo: "b" }, $prompts: {} },
    { get_log: [{ depth: 3 }, { depth: 4 }] },
  ]);
  assert.deepEqual(calls.get_log.map(({ args }) => args), [
    { repo: "b", depth: 1 },
    { repo: "b", depth: 2 },
    { depth: 3 },
    { depth: 4 },
  ]);
  assert.deepEqual([calls.get_blame[0].args, prompts], [{ id: 1 }, { greet: { who: "A" } }]);
});

Deno.test("what does not fit is named with its file", () => {
  for (
    const [document, message] of [
      [{ "*": { rep: "x" } }, /no tool has an attribute "rep"\. Did you mean "repo"/],
      [{ "*": { depth: "x" } }, /"\*": "depth" must be integer/],
      [{ get_log: [{}, { depth: "x" }] }, /tool get_log: example 2: "depth" must be integer/],
      [{ get_log: [] }, /or a list of them/],
      [{ get_log: { $answer: "acept" } }, /Did you mean "accept"/],
      [{ get_log: { dept: "{{v}}" } }, /no attribute "dept"/],
    ]
  ) {
    assert.throws(() => read([{}, document]), message);
    assert.throws(() => read([{}, document]), /values file 1\.json/);
  }
});

Deno.test("prompts, templates and answers take variables, each in its own form", () => {
  const { named, values } = read([{
    $prompts: { greet: { who: "Dr {{v}}" } },
    $templates: { doc: { name: "{{v}}", rest: "x/{{v}}" } },
    get_time: { $answer: { password: "swordfish", city: "{{v}}" } },
  }]);
  assert.deepEqual(prepared(named("prompts/get greet - all arguments"), values).arguments, {
    who: "Dr a b/c",
  });
  const template = named("resources/read template doc");
  assert.equal(template.body.params.uri, "doc://{{v}}/x/{{v}}");
  assert.equal(prepared(template, values).uri, "doc://a%20b%2Fc/x/a%20b/c");
  const asking = named("get_time - valid, all attributes");
  assert.doesNotMatch(JSON.stringify(asking), /swordfish/);
  assert.deepEqual(prepared(asking, values).answer, { password: "swordfish", city: "a b/c" });
});

Deno.test("what a setup saved keeps its type, and becomes text only where the schema asks", () => {
  const saved = new Map([["made", { kind: "slot", slot: "setup made" }]]);
  const { named, values, warnings } = read([{ "*": { id: "{{made}}" } }], { saved, inPlay: false });
  const sent = ["get_log", "get_blame"].map((name) =>
    prepared(named(`${name} - valid, required + optional 'id'`), values, { "setup made": 12 })
      .arguments
  );
  assert.deepEqual([sent, warnings], [[{ id: "12" }, { id: 12 }], []]);
});
