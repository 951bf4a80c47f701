import assert from "node:assert/strict";
import { readDocument } from "../../src/schema/read/document.ts";
import { dataFiles, noData, readData } from "../support/data.ts";
import { assertAjvAgrees, calls } from "./judge.ts";

Deno.test("real tools get calls, and Ajv 8 agrees with every label", { ignore: noData }, () => {
  let [tools, usable, cases] = [0, 0, 0];
  const seen = new Map();
  for (const file of dataFiles("servers")) {
    for (const { name, inputSchema } of readData("servers", file).tools) {
      const text = JSON.stringify(inputSchema);
      if (!seen.has(text)) {
        const made = calls(inputSchema);
        seen.set(text, made.control !== undefined);
        assert.equal(JSON.stringify(inputSchema), text);
        assert.ok(made.control || made.unusable);
        if (!readDocument(inputSchema).problem) cases += assertAjvAgrees(inputSchema, made, name);
      }
      tools++;
      if (seen.get(text)) usable++;
    }
  }
  assert.ok(tools > 2_000 && cases > 10 * tools);
  assert.ok(usable / tools >= 0.999, `${usable} of ${tools}`);
});
