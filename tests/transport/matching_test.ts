import assert from "node:assert/strict";
import { ChannelTransport } from "../../src/transport/channel_transport.ts";
import { LineSplitter } from "../../src/transport/lines.ts";
import { fc } from "../support/fast_check.ts";
import { closing, context, failureOf, outgoing, reply } from "./targets.ts";

/** The exchange of a reply that came alone. */
const only = (id) => ({ messages: [reply(id)], noise: [], replyText: JSON.stringify(reply(id)) });

/** A transport whose server is the test. */
function wired() {
  const written = [];
  let listener;
  const open = (given) => {
    listener = given;
    return { write: (text) => Promise.resolve(void written.push(JSON.parse(text))), close() {} };
  };
  const transport = new ChannelTransport("stdio", open, { timeoutMs: 0, context: context() });
  const say = (...lines) =>
    lines.forEach((it) => listener.received(typeof it === "string" ? it : JSON.stringify(it)));
  return Object.assign(closing(transport), { written, say });
}

Deno.test("replies find their requests in any order, and stray lines are handed out once", async () => {
  await using wire = wired();
  const sent = [wire.send(outgoing(1)), wire.send(outgoing("1"))];
  wire.say("banner", "", '{"level":"error","error":"x"}', "42", reply("1"), reply(1));
  const [first, second] = await Promise.all(sent);
  assert.deepEqual(first, only(1));
  assert.deepEqual(second.noise, ["banner", '{"level":"error","error":"x"}', "42"]);
});

Deno.test("a reply with a null or wrong id belongs to the only request in flight", async () => {
  await using wire = wired();
  for (const id of [null, 77]) {
    const sent = wire.send(outgoing(1));
    wire.say(reply(id));
    assert.deepEqual((await sent).messages, [reply(id)]);
  }
});

Deno.test("among several requests, a stray reply goes to the one that gets no other", async () => {
  await using wire = wired();
  const sent = [1, 2, 3].map((id) => wire.send(outgoing(id)));
  wire.say(reply(null), reply(3));
  const later = wire.send(outgoing(4));
  wire.say(reply(1), reply(4));
  const ids = (await Promise.all([...sent, later])).map(({ messages }) => messages[0].id);
  assert.deepEqual(ids, [1, null, 3, 4]);
});

Deno.test("a second reply is told of once, and answers no other request", async () => {
  await using wire = wired();
  const exchanges = [];
  for (const [id, ...replies] of [[1, 1], [2, 1, 2], [3, 3]]) {
    const sent = wire.send(outgoing(id));
    wire.say(...replies.map((it) => reply(it)));
    exchanges.push(await sent);
  }
  assert.deepEqual(exchanges.slice(1), [
    { ...only(2), unasked: JSON.stringify(reply(1)) },
    only(3),
  ]);
});

Deno.test("an id that every reply carries is a wrong id, and no second reply", async () => {
  await using wire = wired();
  for (const id of [1, 2, 3]) {
    const sent = wire.send(outgoing(id));
    wire.say(reply(1));
    assert.deepEqual(await sent, only(1));
  }
});

Deno.test("a reply that is nested too deep fails its request", async () => {
  await using wire = wired();
  const sent = wire.send(outgoing(1));
  wire.say(`{"jsonrpc":"2.0","id":1,"result":${"[".repeat(1e4)}${"]".repeat(1e4)}}`);
  assert.match((await failureOf(sent)).message, /limit of 128/);
});

Deno.test("a flood of short stray lines is refused by their number", async () => {
  await using wire = wired();
  const sent = wire.send(outgoing(1));
  for (let line = 0; line <= 100_000; line++) wire.say("");
  assert.match((await failureOf(sent)).message, /100000 lines/);
});

Deno.test("a reply that is not JSON ends the wait, as noise", async () => {
  await using wire = wired();
  const sent = wire.send(outgoing(1));
  const line = '{"jsonrpc":"2.0","id":1,"result":{"mean":NaN}}';
  wire.say(line);
  assert.deepEqual(await sent, { messages: [], noise: [line] });
});

Deno.test("a request that timed out is cancelled, and its late reply goes to nobody", async () => {
  await using wire = wired();
  assert.equal((await failureOf(wire.send(outgoing(1), { timeoutMs: 1 }))).reason, "timeout");
  assert.deepEqual([wire.written[1].method, wire.written[1].params.requestId], [
    "notifications/cancelled",
    1,
  ]);
  const sent = wire.send(outgoing(2));
  wire.say(reply(1), reply(2));
  assert.deepEqual((await sent).messages, [reply(2)]);
});

Deno.test("initialize is never cancelled", async () => {
  await using wire = wired();
  await failureOf(wire.send(outgoing(1, "initialize"), { timeoutMs: 1 }));
  assert.equal(wire.written.length, 1);
});

Deno.test("progress goes to the request that has its token", async () => {
  await using wire = wired();
  const sent = [1, 2].map((id) =>
    wire.send(outgoing(id, "m", { _meta: { progressToken: `t${id}` } }))
  );
  const progress = {
    jsonrpc: "2.0",
    method: "notifications/progress",
    params: { progressToken: "t2" },
  };
  wire.say(progress, reply(1), reply(2));
  assert.deepEqual((await Promise.all(sent)).map(({ messages }) => messages.length), [1, 2]);
});

Deno.test("endless stray output or notifications are refused at the limit", async () => {
  const padding = "x".repeat(2 ** 20);
  for (const line of [padding, JSON.stringify({ jsonrpc: "2.0", method: "n", padding })]) {
    await using wire = wired();
    const sent = wire.send(outgoing(1));
    wire.say(...Array(65).fill(line));
    assert.match((await failureOf(sent)).message, /64 MiB/);
  }
});

Deno.test("no line from a server keeps the reply from its request", async () => {
  const junk = fc.oneof(fc.string({ unit: "binary" }), fc.json());
  await fc.assert(
    fc.asyncProperty(fc.array(junk), async (lines) => {
      await using wire = wired();
      const sent = wire.send(outgoing(1));
      wire.say(...lines, reply(1));
      assert.deepEqual((await sent).messages.at(-1), reply(1));
    }),
    { seed: 1 },
  );
});

Deno.test("lines come out the same however the text is cut", async () => {
  const line = fc.string({ unit: fc.constantFrom("a", "\u2028", "\u0085", " ", "😀") });
  const cuts = fc.array(fc.integer({ min: 0, max: 9 }));
  await fc.assert(
    fc.property(fc.array(line), fc.constantFrom("\n", "\r\n"), cuts, (lines, ending, cuts) => {
      const text = lines.map((it) => it + ending).join("");
      let at = 0;
      const pieces = [...cuts, text.length].map((length) => text.slice(at, at += length));
      const splitter = new LineSplitter();
      assert.deepEqual(pieces.flatMap((piece) => splitter.push(piece)), lines);
    }),
    { seed: 1 },
  );
});
