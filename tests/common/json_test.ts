import assert from "node:assert/strict";
import { exactText, parseExactJson } from "../../src/common/exact_json.ts";
import { fc } from "../support/fast_check.ts";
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

Deno.test("exact JSON reads and writes back any value digit for digit", () => {
  const digits = fc.bigInt({ min: -(10n ** 24n), max: 10n ** 24n }).map(String);
  fc.assert(
    fc.property(fc.jsonValue(), digits, fc.string(), (value, integer, text) => {
      const quoted = JSON.stringify(`${text} ${integer}`);
      const json = `[${JSON.stringify(value)},${quoted},${integer},0.12345678901234566]`;
      assert.equal(exactText(parseExactJson(json)), json);
    }),
    { seed: 1, numRuns: 200 },
  );
});
