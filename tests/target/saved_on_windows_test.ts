import assert from "node:assert/strict";
import { cli, scratch } from "../support/cli.ts";
import { savedOnWindows } from "./helpers.ts";

const SNAPSHOT = {
  protocol_version: "2025-11-25",
  server_info: { name: "Café" },
  capabilities: { tools: {} },
  tools: [{
    name: "get_city",
    description: "Stadt, 都市",
    inputSchema: { type: "object", properties: { name: { type: "string" } }, required: ["name"] },
  }],
};

Deno.test("a snapshot and a values file with a BOM and CRLF give the same collection", async () => {
  using dir = scratch();
  const generate = (name, save) => {
    const write = (kind, json) => dir.write(`${name}.${kind}`, save(JSON.stringify(json, null, 2)));
    return cli([
      ...["generate", "-o", "-", "--environment-out", dir.file(`${name}.environment.json`)],
      ...["--from-snapshot", write("snapshot.json", SNAPSHOT)],
      ...["--values", write("values.json", { get_city: { name: "Zürich" } })],
    ]);
  };
  const clean = await generate("clean", (text) => text);
  const windows = await generate("windows", savedOnWindows);
  assert.deepEqual([clean.code, windows.code], [0, 0], clean.stderr + windows.stderr);
  assert.equal(windows.stdout, clean.stdout);
  for (const text of ["Café", "Stadt, 都市", "Zürich"]) assert(clean.stdout.includes(text), text);
});
