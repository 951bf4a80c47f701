import assert from "node:assert/strict";
import { snapshotFrom } from "../../src/client/snapshot_shape.ts";
import { costChange } from "../../src/lint/cost.ts";
import { lint } from "../../src/lint/lint.ts";
import { dataFiles, noData, readData } from "../support/data.ts";
import { contract, found, lintOf, tool, toolWith } from "./listings.ts";

const A = "inputSchema.properties.a";

Deno.test("an invalid schema is one failure, which names the hosts that it breaks", () => {
  const rows = [
    [{ exclusiveMinimum: true }, `schema ${A}.exclusiveMinimum: claude=refuses claude-code=loses`],
    [{ required: true }, `schema ${A}.required: claude=refuses claude-code=loses vscode=refuses`],
    [true, `schema ${A}: typescript-sdk=refuses`],
    [{ $ref: "#/$defs/gone" }, `schema ${A}.$ref:`],
    [{ $ref: "#/properties/a" }, "schema inputSchema:"],
    [
      "string",
      `shape ${A}: claude=refuses claude-code=loses vscode=refuses typescript-sdk=refuses`,
    ],
  ];
  for (const [a, line] of rows) assert.deepEqual(found([tool({ a })]), [`failure ${line}`]);
  assert.deepEqual(found([toolWith({ outputSchema: { type: "object", not: { $ref: "#/x" } } })]), [
    "failure schema outputSchema.not.$ref: typescript-sdk=refuses",
  ]);
});

Deno.test("a schema is held to the dialect that it declares, or that its revision has", () => {
  const fails = (root, protocol_version = "2025-11-25") =>
    !lintOf([tool({ a: { minimum: 0, exclusiveMinimum: true } }, root)], { protocol_version }).ok;
  assert.ok(fails({}));
  assert.ok(fails({ $schema: "https://json-schema.org/draft-07/schema" }, "2025-06-18"));
  assert.ok(fails({ required: "a" }, "2025-06-18"));
  assert.ok(!fails({}, "2025-06-18"));
  assert.ok(!fails({ $schema: "http://json-schema.org/draft-04/schema#" }));
  assert.ok(!fails({ $schema: "https://example.com/own-dialect" }));
});

Deno.test("a malformed entry, a missing listing and a repeated name are findings", () => {
  assert.deepEqual(
    found([toolWith({ inputSchema: undefined }), tool()], {
      resources: [{ uri: 'a://"]' }],
      unsupported: ["prompts"],
    }),
    [
      'failure shape resources.a://"].name: typescript-sdk=limits',
      "failure missing-listing prompts: typescript-sdk=limits",
      "failure shape inputSchema: typescript-sdk=refuses",
      "warning discovery listing:",
    ],
  );
});

Deno.test("a missing description and hints that contradict are advice", () => {
  const rules = (name, annotations, description = "Does it.") =>
    lintOf([toolWith({ name, annotations, description })]).findings.map((it) => it.rule).join();
  assert.equal(rules("get_item", undefined, " "), "no-description");
  assert.equal(rules("get_item", { readOnlyHint: true, destructiveHint: true }), "hints-conflict");
  for (const name of ["delete_user", "mail_send_draft", "teamUserUpsert"]) {
    assert.equal(rules(name, { readOnlyHint: true }), "hint-against-name", name);
  }
  assert.equal(rules("db_delete_row", { destructiveHint: false }), "hint-against-name");
  assert.equal(rules("list_rows", { destructiveHint: true }), "hint-against-name");
  for (const name of ["add", "git_commit_comments", "project_upload_list", "get_delete_log"]) {
    assert.equal(rules(name, { readOnlyHint: true, destructiveHint: false }), "", name);
  }
  assert.equal(rules("create_row", { destructiveHint: false }), "");
});

Deno.test("the cost counts the bytes that a model is shown", () => {
  const small = { name: "a", description: "é".repeat(50), inputSchema: {} };
  const large = { ...small, name: "b", description: "x".repeat(500), outputSchema: { a: "x" } };
  const { tokens, heaviest } = lintOf([small, large], { instructions: "x".repeat(40) }).cost;
  assert.deepEqual(heaviest, [{ tool: "b", tokens: 137 }, { tool: "a", tokens: 37 }]);
  assert.equal(tokens, 184);
  const [before, after] = [[small], [large]].map((tools) => snapshotFrom(contract(tools), "test"));
  assert.deepEqual(costChange(before, after).tools, [
    { tool: "b", change: 137 },
    { tool: "a", change: -37 },
  ]);
});

Deno.test("no real server fails, and at most 5% of real tools have a finding", {
  ignore: noData,
}, () => {
  let [tools, flagged] = [0, 0];
  for (const file of dataFiles("servers")) {
    const judged = lint(snapshotFrom(readData("servers", file), file));
    assert.ok(judged.ok, file);
    tools += judged.tools;
    flagged += new Set(judged.findings.flatMap((it) => it.tool ?? [])).size;
  }
  assert.ok(flagged > 0 && flagged <= tools * 0.05, `${flagged} of ${tools}`);
});
