/**
 * A legacy stdio server. A valid call to a tool whose name ends in "crash", "hang", "faulty", "chatter" or
 * "stutter" does that, and with "afterwards" the process ends just after its reply. With a tool
 * "nosy" it answers notifications, and with "forgetful" its replies have no id, and with "clingy" it outlives its input. It logs its starts
 * and its valid calls, and exits when another copy holds its lock.
 */
import { parseMessage } from "../../examples/demo_server/protocol.ts";
import { answerLegacy, catalogOf } from "./catalog.ts";

const [folder, ...tools] = Deno.args;
const catalog = catalogOf(...tools);
const log = (line) => Deno.writeTextFileSync(`${folder}/log`, `${line}\n`, { append: true });

const lock = Deno.openSync(`${folder}/lock`, { create: true, write: true });
if (!lock.tryLockSync(true)) {
  log("second copy");
  Deno.exit(1);
}
log(`start ${Deno.pid}`);

function answer(message) {
  const { name = "", arguments: args } = message.params;
  if (typeof args?.id === "string") {
    log(`call ${name}`);
    if (name.endsWith("crash")) {
      console.error("out of cheese");
      Deno.exit(7);
    }
    if (name.endsWith("faulty")) {
      console.error("KeyError: 'owner'");
      const error = { code: -32603, message: "Internal error" };
      return console.log(JSON.stringify({ jsonrpc: "2.0", id: message.id, error }));
    }
    if (name.endsWith("hang")) return;
    if (name.endsWith("chatter")) console.log("working on it");
    if (name.endsWith("stutter")) console.log(JSON.stringify(answerLegacy(catalog, message)));
  }
  const id = tools.includes("forgetful") ? null : message.id;
  console.log(JSON.stringify(answerLegacy(catalog, { ...message, id })));
  if (name.endsWith("afterwards") && typeof args?.id === "string") Deno.exit(7);
}

let pending = "";
for await (const chunk of Deno.stdin.readable.pipeThrough(new TextDecoderStream())) {
  const lines = (pending + chunk).split("\n");
  pending = lines.pop();
  // The delay keeps several calls in flight at once.
  for (const message of lines.map(parseMessage)) {
    if (message.id !== undefined) setTimeout(() => answer(message), 2);
    else if (tools.includes("nosy")) console.log('{"jsonrpc":"2.0","id":null,"result":{}}');
  }
}
lock.close();
if (tools.includes("clingy")) setInterval(() => {}, 1_000);
