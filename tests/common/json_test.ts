import assert from "node:assert/strict";
import { parseJson } from "../../src/common/json.ts";

Deno.test("deep nesting is refused before it is parsed, and brackets in text do not count", () => {
  const brackets = "[".repeat(1000);
  assert.throws(() => parseJson(brackets), /nested deeper than the limit of 128/);
  assert.deepEqual(parseJson(JSON.stringify([`"${brackets}`])), [`"${brackets}`]);
});

Deno.test("a string ends at the first quote that no backslash escapes", () => {
  const deep = `${"[".repeat(200)}${"]".repeat(200)}`;
  for (const text of ["", "\\", "\\\\", '\\"', '"\\']) {
    assert.throws(() => parseJson(`[${JSON.stringify(text)},${deep}]`), /nested deeper/);
    assert.deepEqual(parseJson(JSON.stringify([text + deep])), [text + deep]);
  }
  assert.throws(() => parseJson(`["${deep}`), SyntaxError);
});
