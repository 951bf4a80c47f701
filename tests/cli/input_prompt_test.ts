import assert from "node:assert/strict";
import { readLine } from "../../src/cli/output/input_prompt.ts";

Deno.test("at a prompt, keys that erase do so, and keys that move type nothing", () => {
  for (
    const [keys, line] of [
      ["Zoë😀\x7f\r", "Zoë"],
      ["\x7fwrong\x15right\n", "right"],
      ["a\x1b[Db\x1bOAc\x1b[1;5Cd\x1b[3~\r", "abcd"],
      ["\x1bx[1]\r", "x[1]"],
    ]
  ) assert.equal(readLine(keys, () => {}), line);
  for (const keys of ["a\x03\r", "no end"]) {
    assert.throws(() => readLine(keys, () => {}), { kind: "cancelled" });
  }
});
