import assert from "node:assert/strict";
import { exactNumber } from "../../src/common/exact_json.ts";
import { Failure } from "../../src/common/failure.ts";
import { expandTemplate, templateVariables } from "../../src/protocol/uri_template.ts";
import { fc } from "../support/fast_check.ts";

const VALUES = {
  word: "two words!",
  dir: "/a/b",
  n: 7,
  blank: "",
  list: ["x", "y z"],
  map: { k: "1,2", j: "" },
  none: [],
};

Deno.test("each operator and modifier expands as RFC 6570 says", () => {
  const expected = {
    "{word}": "two%20words%21",
    "{+word}{+dir}": "two%20words!/a/b",
    "{dir}": "%2Fa%2Fb",
    "{#dir,n}": "#/a/b,7",
    "x{.n,blank}": "x.7.",
    "{/list*,dir:2}": "/x/y%20z/%2Fa",
    "{;n,blank,absent}": ";n=7;blank",
    "{?n,blank,absent}{&list}": "?n=7&blank=&list=x,y%20z",
    "{?list*}": "?list=x&list=y%20z",
    "{map}|{map*}": "k,1%2C2,j,%7Ck=1%2C2,j=",
    "{;map*}{?map*}": ";k=1%2C2;j?k=1%2C2&j=",
    "a{?absent,none}{/none*}": "a",
    "file:///é%20{n}": "file:///%C3%A9%207",
  };
  for (const [template, uri] of Object.entries(expected)) {
    assert.equal(expandTemplate(template, VALUES), uri, template);
  }
});

Deno.test("odd names and values stay data", () => {
  assert.equal(expandTemplate("{constructor}{__proto__}", {}), "");
  assert.equal(expandTemplate("{a:1}{b}", { a: "😀😀", b: "\ud800" }), "%F0%9F%98%80%EF%BF%BD");
  assert.equal(expandTemplate("{a}", { a: exactNumber("9007199254740993") }), "9007199254740993");
});

Deno.test("variables are listed once, and parameters are optional", () => {
  assert.deepEqual(templateVariables("db://{user-id}{/path*}{?q,user-id}{#part}"), [
    { name: "user-id", required: true },
    { name: "path", required: true },
    { name: "q", required: false },
    { name: "part", required: false },
  ]);
});

Deno.test("a malformed template is refused by name", () => {
  for (const template of ["a{b", "a}b", "{}", "{{a}}", "{a,}", "{a:0}", "{=a}", "{a b}"]) {
    assert.throws(() => templateVariables(template), Failure, template);
    assert.throws(() => expandTemplate(template, {}), /The URI template/);
  }
});

Deno.test("any text survives expansion, and any template gives a URI or a Failure", async () => {
  const piece = fc.constantFrom(..."{}{}+#./;?&,*:3ab% é", "{a}", "{?b*}");
  const template = fc.array(piece).map((pieces) => pieces.join(""));
  const property = fc.property(template, fc.string({ unit: "grapheme" }), (template, text) => {
    assert.equal(decodeURIComponent(expandTemplate("{a}", { a: text })), text);
    try {
      const uri = expandTemplate(template, { a: text, b: [text] });
      assert.match(uri, /^(?:[\w.~:/?#[\]@!$&'()*+,;=-]|%[\dA-Fa-f]{2})*$/);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
