/** A legacy server on stdio whose tool "exits" or "insists" when declined, or "needs" to ask. */
import { createInterface } from "node:readline";

const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const tool = {
  name: "get_greeting",
  description: "Greets.",
  inputSchema: { type: "object", properties: {} },
  annotations: { readOnlyHint: true },
};
const requestedSchema = { type: "object", properties: { name: { type: "string" } } };
let call, count = 0;
const ask = () =>
  send({
    id: ++count,
    method: "elicitation/create",
    params: { message: "Name?", requestedSchema },
  });
const say = (text, isError) =>
  send({ id: call, result: { content: [{ type: "text", text }], isError } });

let mayAsk = false;
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params, result, error } = JSON.parse(line);
  if (id === undefined) continue;
  if (method === "initialize") {
    mayAsk = Boolean(params.capabilities.elicitation);
    const serverInfo = { name: "insisting", version: "1" };
    send({
      id,
      result: { protocolVersion: "2025-11-25", capabilities: { tools: {} }, serverInfo },
    });
  } else if (method === "ping") send({ id, result: {} });
  else if (method === "tools/list") send({ id, result: { tools: [tool] } });
  else if (method === "tools/call" && params.name === tool.name) {
    call = id;
    if (!mayAsk && Deno.args[0] === "needs") Deno.exit(1);
    mayAsk ? ask() : say("Hello.");
  } else if (method) send({ id, error: { code: -32601, message: "Unknown" } });
  else if (error) say(error.message, true);
  else if (result.action === "accept") say("Hello.");
  else if (Deno.args[0] === "exits") Deno.exit(1);
  else ask();
}
