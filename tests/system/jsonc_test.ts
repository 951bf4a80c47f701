import assert from "node:assert/strict";
import { parseJsonc } from "../../src/system/jsonc.ts";
import { fc } from "../support/fast_check.ts";

Deno.test("JSONC takes comments and trailing commas, and leaves them alone in text", async () => {
  const text = '// a\n{ "url": "http://x/*y*/", /* b */ "list": [1, ",]",], }';
  assert.deepEqual(await parseJsonc(text, "f"), { url: "http://x/*y*/", list: [1, ",]"] });
});

Deno.test("JSONC reads all JSON as JSON.parse does", async () => {
  await fc.assert(
    fc.property(fc.json(), async (text) => {
      assert.equal(JSON.stringify(await parseJsonc(text, "f")), JSON.stringify(JSON.parse(text)));
    }),
    { seed: 1 },
  );
});

Deno.test("JSONC keeps large integers exact and __proto__ a plain key", async () => {
  const text = '{"id":12345678901234567891,"__proto__":{"polluted":true}}';
  const value = await parseJsonc(text, "f");
  assert.equal(JSON.stringify(value), text);
  assert.equal(value.polluted, undefined);
});

Deno.test("a JSONC error gives the line and column, and quotes nothing", async () => {
  for (
    const [text, message] of [
      [
        '{\r\n  "a": 1\r\n  "b": 2\r\n}',
        "f.json, line 3, column 3: a comma is missing before this.",
      ],
      ['{"a": hunter2}', /line 1, column 7: this is not JSON; .* double quotes\.$/],
      ['{"a": "C:\\Users"}', /line 1, column 7: .*write a backslash as \\\\/],
      ["", /line 1, column 1: the file is empty/],
      ["[".repeat(100_000), /column 129: values are nested deeper than the limit of 128/],
    ]
  ) await assert.rejects(parseJsonc(text, "f.json"), { kind: "usage", message });
});
