import assert from "node:assert/strict";
import { answerForm } from "../../src/cli/by_hand/form.ts";

function typing(form, ...keys) {
  const shown = [];
  const result = answerForm(form, "shop", {
    say: (line) => shown.push(line),
    ask: (
      { text },
    ) => (shown.push(text), keys.shift() ?? assert.fail(`nothing to type at ${text}`)),
  });
  assert.deepEqual(keys, []);
  return { result: JSON.parse(JSON.stringify(result)), shown: shown.join("\n") };
}

const FORM = {
  message: "Book a table\x1b[2J",
  requestedSchema: {
    type: "object",
    properties: {
      name: { type: "string" },
      seats: { type: "integer", maximum: 8 },
      inside: { type: "boolean", default: true },
      menu: {
        type: "string",
        oneOf: [{ const: "a", title: "Fish" }, { const: "b", title: "Greens" }],
      },
      extras: { type: "array", items: { type: "string", enum: ["cake", "wine"] } },
      note: { type: "string" },
    },
    required: ["name", "seats"],
  },
};

Deno.test("each field is asked for until it fits, with its type, choices and default", () => {
  const { result, shown } = typing(FORM, "y", "", "007", "12", "3", "", "2", "wine, 1", "", "y");
  const content = { name: "007", seats: 3, inside: true, menu: "b", extras: ["wine", "cake"] };
  assert.deepEqual(result, { action: "accept", content });
  assert.match(shown, /^shop asks: Book a table/);
  assert.match(shown, /2\. Greens/);
  assert.ok(!shown.includes("\x1b"));
});

Deno.test("nothing is accepted by pressing Enter, and a URL is only shown", () => {
  assert.deepEqual(typing(FORM, "", "n").result, { action: "decline" });
  assert.deepEqual(typing({ message: "Sure?" }, "c").result, { action: "cancel" });
  const { result, shown } = typing({
    mode: "url",
    message: "Sign in",
    url: "https://example.com/a",
  }, "y");
  assert.deepEqual(result, { action: "accept" });
  assert.match(shown, /https:\/\/example\.com\/a/);
});
