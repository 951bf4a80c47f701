import assert from "node:assert/strict";
import { textsMatching } from "../../src/schema/pattern/generate.ts";
import { matchesWithoutBacktracking } from "../../src/schema/pattern/match.ts";
import { readPattern } from "../../src/schema/pattern/pattern.ts";
import { fc } from "../support/fast_check.ts";
import { sampleOf } from "./judge.ts";

const CHARACTERS = ["a", "b", "-", "\\d", "\\w", ".", "[^a]", "[a-c1]", "\\p{Lu}", "😀", "\\."];
const QUANTIFIERS = ["", "", "", "?", "*", "+", "{2}", "{1,3}", "{2,}", "*?"];

function patterns(assertions) {
  const { pattern } = fc.letrec((tie) => ({
    atom: fc.oneof(
      { maxDepth: 2 },
      fc.constantFrom(...CHARACTERS),
      fc.tuple(fc.constantFrom("(", "(?:"), tie("pattern")).map(([open, body]) =>
        `${open}${body})`
      ),
    ),
    term: fc.tuple(fc.constantFrom(...assertions), tie("atom"), fc.constantFrom(...QUANTIFIERS))
      .map((parts) => parts.join("")),
    pattern: fc.array(fc.array(tie("term"), { maxLength: 3 }), { minLength: 1, maxLength: 2 })
      .map((options) => options.map((terms) => terms.join("")).join("|")),
  }));
  return pattern;
}

Deno.test("text made from a random pattern matches it", async () => {
  const property = fc.property(patterns([""]), fc.nat(8), (source, length) => {
    const pattern = readPattern(`^(?:${source})$`);
    const texts = textsMatching(pattern.term, length).take(5).toArray();
    assert.ok(texts.length > 0 && texts.every(pattern.test), JSON.stringify(texts));
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

Deno.test("matching without backtracking agrees with JavaScript", async () => {
  const assertions = ["", "", "", "", "^", "$", "\\b", "(?=a)", "(?!\\d+)", "(?<=b)", "(?<!a.)"];
  const text = fc.string({ unit: fc.constantFrom(..."ab1-A."), maxLength: 6 });
  const property = fc.property(patterns(assertions), text, (source, text) => {
    const expected = new RegExp(`^(?:${source})$`, "u").test(text);
    assert.equal(matchesWithoutBacktracking(readPattern(`^(?:${source})$`).term, text), expected);
  });
  await fc.assert(property, { seed: 1, numRuns: 1_000 });
});

Deno.test("any text is read as a pattern or set aside", async () => {
  const source = fc.string({
    unit: fc.constantFrom(..."()[]{}\\|?*+^$.,-<>=!:1pkcuxa"),
    maxLength: 9,
  });
  const property = fc.property(source, (source) => {
    const pattern = readPattern(source);
    if (!pattern) return;
    for (const text of textsMatching(pattern.term, 3).take(3)) {
      assert.equal(typeof pattern.test(text), "boolean");
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 2_000 });
});

Deno.test("patterns as people write them get samples", () => {
  for (
    const property of [
      { pattern: "^[A-Z]{3}-\\d{4}$" },
      { pattern: "^(?=.*[a-z])(?=.*[A-Z])(?=.*\\d)(?=.*[!@#$%]).{12,}$" },
      { pattern: "^(?!example)(\\w+)-\\1$" },
      { pattern: "^(?<quote>['\"])\\w+\\k<quote>$" },
      { pattern: "^\\p{Script=Han}{2}$" },
      { pattern: "^[\\u{1F600}-\\u{1F64F}]+$" },
      { pattern: "^(ab)+$", minLength: 9, maxLength: 10 },
      { pattern: "^v\\d+\\.\\d+$", maxLength: 4 },
      { pattern: "\\.csv$", minLength: 12 },
      { pattern: "@corp\\.example$", format: "email" },
    ]
  ) {
    assert.match(sampleOf({ type: "string", ...property }), new RegExp(property.pattern, "u"));
  }
});

Deno.test("other dialects are respelled where that is certain, and otherwise not enforced", () => {
  assert.match(sampleOf({ type: "string", pattern: "^[\\w-.]+\\@\\d$" }), /^[\w.-]+@\d$/);
  assert.match(sampleOf({ type: "string", pattern: "\\A(?P<n>\\d{3})\\Z" }), /^\d{3}$/);
  for (const source of ["(?i)^abc$", "^[[:alpha:]]+$", "^a++$", "\\p{Alpha-}", "^a{,3}$", "("]) {
    assert.equal(readPattern(source), undefined, source);
  }
});

Deno.test("only patterns that can backtrack are kept from long text", () => {
  for (const source of ["^[a-z]+$", "^\\d+(\\.\\d+)*$", "^(a|b)*c$", "^[^,]+(,[^,]+)*$", "abc"]) {
    assert.equal(readPattern(source).safeLength, Infinity, source);
  }
  for (const source of ["^(a+)+$", "^(a|a)*$", "^(\\w+\\s?)*$", "^(a*)*$", "^(?=(a+)+b)"]) {
    assert.ok(readPattern(source).safeLength <= 16, source);
    assert.equal(readPattern(source).test(`${"a".repeat(200)}!`), false);
  }
  assert.ok(readPattern("^.*a.*a.*a.*a.*b$").safeLength <= 32);
  assert.equal(readPattern("^(a+)+$").test("a".repeat(200)), true);
});
