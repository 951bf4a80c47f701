import assert from "node:assert/strict";
import { judgeMeta } from "../../../src/engine/checks/conventions.ts";
import { judgeProgress } from "../../../src/engine/checks/progress.ts";
import { Conversation } from "../../../src/engine/conversation/conversation.ts";
import { modernEra } from "../../../src/protocol/era.ts";
import { tokenFor } from "../../../src/protocol/progress_token.ts";
import { fc } from "../../support/fast_check.ts";

const ERA = modernEra("2026-07-28");
const call = (id, more) => {
  const request = ERA.request(id, "tools/call", { name: "a", ...more });
  return { ...request, params: { ...request.params, _meta: { progressToken: tokenFor(request) } } };
};
const progress = (request, progress) => ({
  jsonrpc: "2.0",
  method: "notifications/progress",
  params: { progressToken: request.params._meta.progressToken, progress },
});
const judged = (request, messages, outside) =>
  judgeProgress({
    sent: { body: JSON.stringify(request), id: request.id },
    got: { messages, outside, noise: [] },
  })
    .map(({ check }) => check);

Deno.test("progress is faulted exactly when some value is no more than the one before", () => {
  fc.assert(
    fc.property(fc.array(fc.integer({ min: -2, max: 9 }), { maxLength: 4 }), (values) => {
      const rises = values.every((it, at) => at === 0 || it > values[at - 1]);
      const found = judged(call(1), values.map((it) => progress(call(1), it)));
      assert.deepEqual([...new Set(found)], rises ? [] : ["progress.order"]);
    }),
    { seed: 16 },
  );
});

Deno.test("only a task's token may be used outside its call", () => {
  assert.deepEqual(judged(call(2), [progress(call(1), 1)]), ["progress.token"]);
  assert.deepEqual(judged(call(2), [], [progress(call(1), 1)]), ["progress.token"]);
  assert.deepEqual(judged(call(2), [progress(call(1, { task: {} }), 1)]), []);
});

Deno.test("a request that is sent again has a new token, unless it is the user's own", () => {
  const talk = new Conversation(ERA.version, { idPrefix: "again-" });
  const tokenAgain = (request) =>
    JSON.parse(talk.renewed(talk.outgoing(request)).body).params._meta.progressToken;
  assert.equal(new Set([tokenFor(call(1)), tokenAgain(call(1)), tokenAgain(call(1))]).size, 3);
  assert.equal(tokenAgain(ERA.request(1, "tools/call", { _meta: { progressToken: 7 } })), 7);
});

Deno.test("the keys of _meta are held to the specification's syntax, in linear time", () => {
  const isTaken = (key) => judgeMeta({ [key]: 1 }, ERA).length === 0;
  const good = [
    "a",
    "progressToken",
    "trace",
    "io.modelcontextprotocol/related-task",
    "openai/outputTemplate",
    "a-1.b/x_y.z",
    "a/",
  ];
  const bad = [
    "_a",
    "a-",
    "1a/b",
    "a-/b",
    "a..b/c",
    "a/b/c",
    "a b",
    "/a",
    "é",
    `${"a1.".repeat(20_000)}!`,
  ];
  assert.deepEqual(good.filter((it) => !isTaken(it)), []);
  assert.deepEqual(bad.filter(isTaken), []);
});
