import assert from "node:assert/strict";
import {
  encodeHeaderValue,
  mirroredHeaders,
  readMirrors,
} from "../../src/protocol/mirrored_headers.ts";
import { fc } from "../support/fast_check.ts";

Deno.test("header values are encoded as in the specification's table", () => {
  assert.deepEqual(
    ["us-west1", "Hello, 世界", " padded ", "line1\nline2", "=?base64?literal?="].map(
      encodeHeaderValue,
    ),
    [
      "us-west1",
      "=?base64?SGVsbG8sIOS4lueVjA==?=",
      "=?base64?IHBhZGRlZCA=?=",
      "=?base64?bGluZTEKbGluZTI=?=",
      "=?base64?PT9iYXNlNjQ/bGl0ZXJhbD89?=",
    ],
  );
});

Deno.test("any text survives a header, and Postman finds no variable in it", () => {
  const unit = fc.oneof(
    fc.constantFrom("{{", "}}", " ", "%"),
    fc.string({ unit: "binary", maxLength: 2 }),
  );
  fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      const sent = new Headers({ h: encodeHeaderValue(text) }).get("h")!;
      const base64 = /^=\?base64\?(.*)\?=$/.exec(sent)?.[1];
      const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
      assert.equal(
        base64 === undefined ? sent : decoder.decode(Uint8Array.fromBase64(base64)),
        text,
      );
      assert.ok(!sent.includes("{{"));
    }),
    { seed: 3, numRuns: 500 },
  );
});

const marked = (name: unknown, type: unknown = "string") =>
  ({ type, "x-mcp-header": name }) as never;

Deno.test("nested parameters are mirrored, and null or absent ones are not", () => {
  const { mirrors, problems } = readMirrors({
    properties: {
      a: { properties: { n: marked("N", "integer") } },
      b: marked("B", ["string", "null"]),
      c: marked("C"),
      d: { default: { "x-mcp-header": "only data" } },
    },
  });
  const call = {
    method: "tools/call",
    params: { name: "é", arguments: { a: { n: -7 }, b: null } },
  };
  assert.deepEqual(problems, []);
  assert.deepEqual(mirroredHeaders(call, mirrors), {
    "Mcp-Method": "tools/call",
    "Mcp-Name": "=?base64?w6k=?=",
    "Mcp-Param-N": "-7",
  });
});

Deno.test("each broken rule of x-mcp-header is a problem", () => {
  const broken = [
    [{ a: marked("") }, /not a valid header name/],
    [{ a: marked("A b") }, /not a valid header name/],
    [{ a: marked(1) }, /not a valid header name/],
    [{ a: marked("A"), b: marked("a") }, /used twice/],
    [{ a: marked("A", "number") }, /type number/],
    [{ a: marked("A", "null") }, /type null/],
    [{ a: { items: marked("A") } }, /`properties` alone/],
    [{ a: { anyOf: [{ properties: { b: marked("A") } }] } }, /`properties` alone/],
  ] as const;
  for (const [properties, problem] of broken) {
    assert.match(readMirrors({ properties } as never).problems.join(), problem);
  }
});
