import assert from "node:assert/strict";
import { saysClientLacks } from "../../../src/engine/wording/refusals.ts";

Deno.test("a refusal for want of a client's capability is told from one about the call", () => {
  const lacking = [
    "Client does not support form elicitation.",
    "Cannot request input 'r' (roots/list): the client did not declare the required capability",
    "This tool requires a client that supports sampling",
    "Elicitation not supported",
    "Sampling is not supported.",
    "The client lacks the roots capability",
  ];
  for (const words of lacking) assert.ok(saysClientLacks(words), words);
  const others = [
    "This sampling rate is not supported",
    "Sampling is not supported for views",
    "Complex roots are not supported for this polynomial",
    "The client does not support TLS 1.3",
  ];
  for (const words of others) assert.ok(!saysClientLacks(words), words);
});
