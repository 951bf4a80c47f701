import assert from "node:assert/strict";
import { answerTo } from "../../../src/engine/answering/answers.ts";
import { clientCapabilities } from "../../../src/protocol/capabilities.ts";
import { Ajv2020 } from "../../support/ajv.ts";
import { fc } from "../../support/fast_check.ts";

const capabilities = clientCapabilities("2025-11-25");
const TEXT = { type: "string" };

function answer(
  properties,
  { message = "Tell us.", wish = undefined, writes = false, required = Object.keys(properties) } =
    {},
) {
  const params = { message, requestedSchema: { type: "object", properties, required } };
  return answerTo({ method: "elicitation/create", params }, { capabilities, answer: wish }, writes)
    .result;
}

Deno.test("a confirmation in any of its forms is accepted only on the user's word", () => {
  const confirmations = [
    [{}, {}],
    [{ ok: { type: "boolean", default: true } }, { ok: true }],
    [{ value: { type: "string", enum: ["no", "yes"] } }, { value: "yes" }],
    [{ confirm: { type: "boolean" }, reason: TEXT }, { confirm: true, reason: "example" }],
    [{ reason: TEXT }, { reason: "example" }, "Delete all 40 notes?"],
  ];
  for (const [fields, content, message] of confirmations) {
    assert.deepEqual(answer(fields, { message }), { action: "decline" });
    assert.deepEqual(answer(fields, { message, wish: "accept" }), { action: "accept", content });
  }
});

Deno.test("accepting a confirmation does not also switch on what goes further", () => {
  const fields = { confirm: { type: "boolean" }, delete_backups: { type: "boolean" } };
  assert.deepEqual(answer(fields, { wish: "accept" }).content, {
    confirm: true,
    delete_backups: false,
  });
});

Deno.test("a form gets no secret, no real host, no harmful choice, and no key for a writer", () => {
  assert.equal(answer({ api_key: TEXT }).action, "decline");
  assert.equal(answer({ note_id: TEXT }, { writes: true }).action, "decline");
  assert.equal(answer({ note_id: TEXT }).action, "accept");
  const { content } = answer({
    email: { ...TEXT, format: "email", default: "boss@real-firm.com" },
    action: { ...TEXT, enum: ["delete", "list"] },
  });
  assert.match(content.email, /@example\.com$/);
  assert.equal(content.action, "list");
});

Deno.test("a URL is never accepted, and what is not declared is an error", () => {
  const visit = {
    method: "elicitation/create",
    params: { mode: "url", url: "https://example.com" },
  };
  assert.deepEqual(answerTo(visit, { capabilities, answer: "accept" }).result, {
    action: "decline",
  });
  assert.equal(answerTo(visit, { capabilities: { elicitation: {} } }).error.code, -32602);
  assert.equal(
    answerTo({ ...visit, params: { mode: "voice" } }, { capabilities }).error.code,
    -32602,
  );
  assert.equal(answerTo({ method: "roots/list" }, { capabilities: {} }).error.code, -32601);
  assert.deepEqual(answerTo({ method: "roots/list" }, { capabilities }).result, { roots: [] });
});

Deno.test("whatever is filled in fits the form's schema", () => {
  const range = fc.tuple(fc.integer({ min: 0, max: 40 }), fc.nat(20));
  const members = fc.uniqueArray(fc.constantFrom("red", "green", "blue"), { minLength: 1 });
  const field = fc.oneof(
    range.map(([least, more]) => ({ ...TEXT, minLength: least, maxLength: least + more })),
    range.map(([least, more]) => ({
      type: "integer",
      minimum: least - 20.5,
      maximum: least - 19 + more,
    })),
    range.map(([least, more]) => ({
      type: "number",
      minimum: least / 7,
      maximum: least / 7 + more,
    })),
    members.map((all) => ({ ...TEXT, oneOf: all.map((it) => ({ const: it, title: it })) })),
    members.map((all) => ({ type: "array", minItems: all.length, items: { ...TEXT, enum: all } })),
  );
  const ajv = new Ajv2020({ strict: false });
  const fields = fc.dictionary(fc.constantFrom("title", "count", "city", "size"), field, {
    minKeys: 1,
  });
  fc.assert(
    fc.property(fields, (properties) => {
      const schema = { type: "object", properties, required: Object.keys(properties) };
      assert.ok(ajv.validate(schema, answer(properties).content), ajv.errorsText());
    }),
    { seed: 16, numRuns: 60 },
  );
});

Deno.test("a writer's form that may ask for leave is declined, and one for data is filled", () => {
  const choice = (...members) => ({ choice: { ...TEXT, enum: members } });
  const send = [{ send: { type: "boolean" }, note: TEXT }, "Newsletter", ["send"]];
  const confirmations = [
    send,
    [{ name: TEXT }, "Type the name of the project to continue"],
    [{ answer: TEXT }, "Charge $500 to the card on file?"],
    [choice("ja", "nein"), "Wirklich an alle senden?"],
    [{ comment: TEXT }, "What a release. Publish it? Add a comment.", []],
  ];
  for (const [fields, message, required] of confirmations) {
    assert.equal(answer(fields, { message, required, writes: true }).action, "decline", message);
  }
  const [fields, message, required] = send;
  assert.deepEqual(answer(fields, { message, required, writes: true, wish: "accept" }).content, {
    send: true,
  });
  for (const message of ["Your name?", "We are full. On which day?", "Enter a name to continue"]) {
    assert.equal(answer({ name: TEXT }, { message, writes: true }).action, "accept", message);
  }
});
