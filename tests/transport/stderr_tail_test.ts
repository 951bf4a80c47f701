import assert from "node:assert/strict";
import { StderrTail } from "../../src/transport/stderr_tail.ts";

Deno.test("a coloured error is quoted without its colours and its frames", () => {
  const tail = new StderrTail();
  tail.add(
    "\x1b[0m\x1b[1m\x1b[31merror\x1b[0m: Module not found\n\x1b[90m    at main.ts:1\x1b[0m\n",
  );
  assert.equal(tail.since(0), "\n  error: Module not found");
});
