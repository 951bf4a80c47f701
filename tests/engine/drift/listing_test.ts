import assert from "node:assert/strict";
import {
  compareCapabilities,
  compareListing,
  failsAt,
} from "../../../src/engine/drift/listings.ts";
import { REDACTED } from "../../../src/common/secrets.ts";

/** Each change's place, after the most lenient level at which it fails. */
function graded(changes) {
  return changes.map((change) =>
    `${["breaking", "schema", "all"].find((level) => failsAt(change, level))}: ${change.place}`
  );
}
const entry = (listing, identity) => (before, after) =>
  graded(compareListing(listing, [{ ...identity, ...before }], [{ ...identity, ...after }]));
const tool = entry("tools", { name: "t" });
const prompt = entry("prompts", { name: "p" });
const resource = entry("resources", { uri: "a://b" });

Deno.test("a removal fails at every level, and an addition only at all", () => {
  const changes = compareListing("tools", [{ name: "old" }, { name: "kept" }], [{ name: "kept" }, {
    name: "new",
  }]);
  assert.deepEqual(graded(changes), ["all: tool new", "breaking: tool old"]);
});

Deno.test("a change names its place, both values and its class", () => {
  const greet = (
    minLength,
  ) => [{ name: "greet", inputSchema: { properties: { name: { minLength } } } }];
  assert.deepEqual(compareListing("tools", greet(1), greet(3)), [{
    place: "tool greet: inputSchema.properties.name.minLength",
    summary: "was narrowed",
    before: 1,
    after: 3,
    class: "breaking",
  }]);
});

Deno.test("a safety annotation fails at schema, and breaks when the tool got more dangerous", () => {
  for (
    const [hint, safe] of Object.entries({
      readOnlyHint: true,
      destructiveHint: false,
      idempotentHint: true,
      openWorldHint: false,
    })
  ) {
    const place = `tool t: annotations.${hint}`;
    assert.deepEqual(tool({ annotations: { [hint]: safe } }, {}), [`breaking: ${place}`]);
    assert.deepEqual(tool({}, { annotations: { [hint]: safe } }), [`schema: ${place}`]);
    assert.deepEqual(tool({}, { annotations: { [hint]: !safe } }), []);
  }
});

Deno.test("output schemas, task support and wording each have their level", () => {
  const outputSchema = { type: "object" };
  assert.deepEqual(tool({ outputSchema }, {}), ["breaking: tool t: outputSchema"]);
  assert.deepEqual(tool({}, { outputSchema }), ["schema: tool t: outputSchema"]);
  assert.deepEqual(tool({}, { execution: { taskSupport: "forbidden" }, title: null }), []);
  assert.deepEqual(tool({}, { execution: { taskSupport: "required" } }), [
    "breaking: tool t: execution.taskSupport",
  ]);
  assert.deepEqual(tool({ description: "a" }, { description: "b", annotations: { title: "T" } }), [
    "all: tool t: annotations.title",
    "all: tool t: description",
  ]);
});

Deno.test("prompt arguments are compared by name, and absent means empty or optional", () => {
  const [a, b] = [{ name: "a" }, { name: "b" }];
  assert.deepEqual(prompt({}, { arguments: [] }), []);
  assert.deepEqual(
    prompt({ arguments: [a, b] }, { arguments: [{ ...b, required: false }, a] }),
    [],
  );
  assert.deepEqual(prompt({}, { arguments: [a, { ...b, required: true }] }), [
    "schema: prompt p: arguments.a",
    "breaking: prompt p: arguments.b",
  ]);
  assert.deepEqual(prompt({ arguments: [a, b] }, { arguments: [{ ...a, required: true }] }), [
    "breaking: prompt p: arguments.a.required",
    "breaking: prompt p: arguments.b",
  ]);
});

Deno.test("a resource's size, date and _meta are no change, but its media type is", () => {
  const at = (n, audience) => ({
    size: n,
    _meta: { n },
    annotations: { lastModified: `${n}`, audience },
  });
  assert.deepEqual(resource(at(1, ["user", "assistant"]), at(2, ["assistant", "user"])), []);
  assert.deepEqual(resource({ mimeType: "text/plain" }, { mimeType: "text/html" }), [
    "breaking: resource a://b: mimeType",
  ]);
});

Deno.test("a capability that goes breaks, one that comes is an addition, and false is absent", () => {
  const before = { tools: { listChanged: false }, resources: { subscribe: true }, prompts: {} };
  assert.deepEqual(graded(compareCapabilities(before, { tools: {}, resources: {}, logging: {} })), [
    "all: capabilities.logging",
    "breaking: capabilities.prompts",
    "breaking: capabilities.resources.subscribe",
  ]);
});

Deno.test("a redacted secret stands for the live one, and hides no other change", () => {
  const listing = (secret, mimeType) =>
    [1, 2].map((n) => ({
      uri: `a://b/${n}?key=${secret}`,
      description: `Uses ${secret} and ${secret}.`,
      mimeType,
    }));
  const [stored, live] = [listing(REDACTED, "a/a"), listing("s3cret", "a/a").reverse()];
  assert.deepEqual(compareListing("resources", stored, live), []);
  assert.deepEqual(compareListing("resources", live, stored), []);
  assert.equal(compareListing("resources", stored, listing("s3cret", "b/b")).length, 2);
  const schema = (...members) => ({ inputSchema: { enum: members, default: members[0] } });
  assert.deepEqual(tool(schema(REDACTED, "x"), schema("s3cret", "x")), []);
  assert.deepEqual(tool(schema(REDACTED, "x"), schema("s3cret")), [
    "breaking: tool t: inputSchema.enum",
  ]);
});

Deno.test("entries named like members of Object are ordinary entries", () => {
  const changes = compareListing("tools", [{ name: "__proto__" }], [{ name: "constructor" }]);
  assert.deepEqual(graded(changes), ["breaking: tool __proto__", "all: tool constructor"]);
});

Deno.test("one change is found among 20,000 reordered entries", () => {
  const before = Array.from(
    { length: 20_000 },
    (_, n) => ({ name: `t${n}`, inputSchema: { maximum: n } }),
  );
  const after = before.with(7, { name: "t7", inputSchema: { maximum: 0 } }).reverse();
  assert.deepEqual(graded(compareListing("tools", before, after)), [
    "breaking: tool t7: inputSchema.maximum",
  ]);
});
