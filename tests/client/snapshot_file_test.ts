import assert from "node:assert/strict";
import { readSnapshot, snapshotDocument } from "../../src/client/snapshot_file.ts";
import { scratch } from "../support/cli.ts";
import { dataFiles, dataPath, noData } from "../support/data.ts";
import { failureOf } from "../transport/targets.ts";

const LEAST = { protocol_version: "2025-06-18" };

async function read(content) {
  using folder = scratch();
  return await readSnapshot(folder.write("s.json", content));
}

Deno.test("only the protocol version is required, and unknown keys are ignored", async () => {
  assert.deepEqual(
    snapshotDocument(
      await read({ ...LEAST, capabilities: { tools: {} }, prompts: null, other: 1 }),
    ),
    {
      ...LEAST,
      server_info: {},
      capabilities: { tools: {} },
      instructions: null,
      tools: [],
      resources: [],
      resource_templates: [],
      prompts: [],
      source: {},
      warnings: [],
      era: "legacy",
      counts: { tools: 0, resources: null, resource_templates: null, prompts: null },
      format: "mcp2postman/snapshot@1",
    },
  );
});

Deno.test("what is written reads back the same, also with a BOM, CRLF, comments and trailing commas", async () => {
  const snapshot = await read({
    protocol_version: "2026-07-28",
    supported_versions: ["2026-07-28"],
    tools: [{ name: "t", inputSchema: { maximum: 2 ** 63 } }],
    completions: { prompts: { p: { a: "1" } } },
    unsupported: ["resource_templates"],
    protection: { issuer: "https://a.example" },
    source: { url: "https://a.example/?k={{query_k}}", transport: "sse", headers: ["X"] },
  });
  const text = JSON.stringify(snapshotDocument(snapshot), null, 2);
  assert.deepEqual(await read(text), snapshot);
  assert.deepEqual(
    await read(`\ufeff// ours\n${text.replace(/\n}$/, ",\n}")}`.replaceAll("\n", "\r\n")),
    snapshot,
  );
});

Deno.test("the secrets in the source of an older snapshot are dropped", async () => {
  const sourceOf = async (source) => (await read({ ...LEAST, source })).source;
  assert.deepEqual(await sourceOf({ url: "https://me:pw@a.example/mcp?key=sesame" }), {
    url: "https://a.example/mcp?key={{query_key}}",
  });
  assert.deepEqual(await sourceOf({ stdio: "KEY='a b' npx server --key sesame" }), {
    stdio: "npx",
  });
  assert.deepEqual(await sourceOf({ stdio: "'/My Tools/run' sesame" }), {
    stdio: "'/My Tools/run'",
  });
});

Deno.test("a file of the wrong shape is refused, naming the place", async () => {
  for (
    const [content, expected] of [
      ['{\n  "a": }', /s\.json, line 2, column 8/],
      [[], /not a JSON object/],
      [{ info: {}, item: [] }, /a Postman collection/],
      [{ protocol_version: "latest" }, /must be a date/],
      [{ ...LEAST, format: "mcp2postman/snapshot@2" }, /its format is "mcp2postman\/snapshot@2"/],
      [{ ...LEAST, tools: {} }, /"tools" must be a list/],
      [
        { ...LEAST, resources: [{ uri: "a:" }, 5] },
        /resources\[1\] must be an object with a string "uri"/,
      ],
      [{ ...LEAST, partial: { constructor: "x" } }, /"partial" must be/],
    ]
  ) {
    const { kind, message } = await failureOf(read(content));
    assert.match(message, expected);
    assert.equal(kind, "usage");
  }
});

Deno.test("a partial snapshot is refused with its reasons", async () => {
  const { kind, message } = await failureOf(
    read({ ...LEAST, partial: { tools: "database down" } }),
  );
  assert.equal(kind, "partial");
  assert.match(message, /tools\/list: database down/);
});

Deno.test(
  "the original's snapshot and those of real servers open",
  { ignore: noData },
  async () => {
    const original = await readSnapshot(dataPath("original-demo.snapshot.json"));
    assert.deepEqual([original.tools[0].name, original.source], ["add", {
      url: "http://localhost:8765/mcp",
    }]);
    for (const name of dataFiles("servers")) {
      assert.ok(
        (await readSnapshot(dataPath("servers", name))).tools.length > 0,
        name,
      );
    }
  },
);
