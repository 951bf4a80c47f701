import assert from "node:assert/strict";
import { LISTINGS, Pager } from "../../src/protocol/listings.ts";

/** Reads a listing whose pages are given by cursor; "first" is the one without. */
function read(pages: (cursor: string) => [string[], unknown?] | undefined, legacy = false) {
  const pager = new Pager(LISTINGS.tools, legacy);
  while (pager.more) {
    const page = pages(String(pager.params?.cursor ?? "first"));
    if (!page) pager.refused("bad cursor");
    else pager.add({ tools: page[0].map((name) => ({ name })), nextCursor: page[1] as string });
  }
  const names = (entries: typeof pager.entries) => entries.map(({ name }) => name).join("");
  return [names(pager.entries), names(pager.duplicates), pager.repeatedCursor, pager.incomplete];
}

Deno.test("an empty cursor is followed, and null ends a listing", () => {
  assert.deepEqual(read((at) => at === "first" ? [["a"], ""] : [["b"], null]), [
    "ab",
    "",
    undefined,
    undefined,
  ]);
});

Deno.test('a legacy server that means "done" by an empty cursor has no fault', () => {
  const whole = ["a", "", undefined, undefined];
  assert.deepEqual(read(() => [["a"], ""], true), whole);
  assert.deepEqual(read((at) => at === "first" ? [["a"], ""] : undefined, true), whole);
});

Deno.test("a cursor that comes again is a loop, and its page holds no duplicates", () => {
  assert.deepEqual(read(() => [["a"], "x"]), ["a", "", "x", undefined]);
});

Deno.test("a name that comes again, on any page, is a duplicate", () => {
  assert.deepEqual(read((at) => at === "first" ? [["a", "a", "b"], "x"] : [["b"]]), [
    "ab",
    "ab",
    undefined,
    undefined,
  ]);
});

Deno.test("a refused page, a cursor that is no string, and each limit leave a listing incomplete", () => {
  assert.equal(read((at) => at === "first" ? [["a"], "x"] : undefined)[3], "bad cursor");
  assert.match(read(() => [["a"], 2])[3]!, /not a string/);
  assert.match(read((at) => [[], `${at}.`])[3]!, /limit of 1000 pages/);
  assert.match(read((at) => [Array(5000).fill("a"), `${at}.`])[3]!, /limit of 20000 entries/);
});
