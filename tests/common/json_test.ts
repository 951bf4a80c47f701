import assert from "node:assert/strict";
import { parseJson } from "../../src/common/json.ts";

Deno.test("deep nesting is refused before it is parsed, and brackets in text do not count", () => {
  const brackets = "[".repeat(1000);
  assert.throws(() => parseJson(brackets), /nested deeper than the limit of 128/);
  assert.deepEqual(parseJson(JSON.stringify([`"${brackets}`])), [`"${brackets}`]);
});
