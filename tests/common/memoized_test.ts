import assert from "node:assert/strict";
import { memoized } from "../../src/common/memoized.ts";
import { wordsOf } from "../../src/common/text.ts";

Deno.test("an answer is worked out once, even undefined, but not kept for ever or for a long text", () => {
  let calls = 0;
  const ask = memoized(() => void calls++);
  const callsFor = (...names) => (calls = 0, names.forEach((name) => ask(name)), calls);
  assert.equal(callsFor("a", "a"), 1);
  assert.equal(callsFor("x".repeat(500), "x".repeat(500)), 2);
  for (let index = 0; index < 30_000; index++) ask(String(index));
  assert.equal(callsFor("a"), 1);
});

Deno.test("a caller may change the words of a name", () => {
  wordsOf("getUser").pop();
  assert.deepEqual(wordsOf("getUser"), ["get", "user"]);
});
