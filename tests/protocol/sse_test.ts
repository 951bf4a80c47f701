import assert from "node:assert/strict";
import { SseParser } from "../../src/protocol/sse.ts";
import { fc } from "../support/fast_check.ts";

function parse(...pieces: string[]) {
  const parser = new SseParser();
  return { events: pieces.flatMap((piece) => parser.push(piece)), parser };
}

Deno.test("an event stream is read by the rules of the standard", () => {
  const { events, parser } = parse(
    "\ufeff: comment\r\nid: 1\r\nretry: 250\r\ndata\r\n\r\n",
    "event: other\rdata:  two spaces\r\r",
    "data:a\u2028b\ndata: c\nunknown: x\nretry: soon\nid: a\0b\n\n",
    "id: 9\ndata: never ended\n",
  );
  assert.deepEqual(events, [
    { type: "message", data: "" },
    { type: "other", data: " two spaces" },
    { type: "message", data: "a\u2028b\nc" },
  ]);
  assert.deepEqual([parser.lastEventId, parser.retryMs], ["1", 250]);
});

Deno.test("events come out as they went in, wherever the stream is cut", () => {
  const line = fc.string({ unit: "binary" }).map((text) => text.replace(/[\r\n]/g, ""));
  const events = fc.array(fc.array(line, { minLength: 1, maxLength: 3 }));
  const ending = fc.constantFrom("\n", "\r", "\r\n");
  fc.assert(
    fc.property(events, ending, fc.integer({ min: 1, max: 9 }), (sent, end, size) => {
      const text = sent.map((lines) => lines.map((it) => `data: ${it}${end}`).join("") + end).join(
        "",
      );
      const read = parse(...text.match(new RegExp(`[^]{1,${size}}`, "g")) ?? []).events;
      assert.deepEqual(read.map(({ data }) => data), sent.map((lines) => lines.join("\n")));
    }),
    { seed: 1, numRuns: 300 },
  );
});

Deno.test("any text gives the same events whole as one character at a time", () => {
  const unit = fc.constantFrom("data", "id", "event", ":", " ", "\r", "\n", "x", "\ufeff");
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 40 }), (text) => {
      assert.deepEqual(parse(...text).events, parse(text).events);
    }),
    { seed: 2, numRuns: 1000 },
  );
});

Deno.test("an endless line or event is refused at the limit", () => {
  const megabyte = "x".repeat(1 << 20);
  for (const piece of [megabyte, `data: ${megabyte}\n`]) {
    assert.throws(() => parse(...Array(65).fill(piece)), /limit of 64 MiB/);
  }
});
