/** A legacy stdio server with the habits named in its arguments, and methods that misbehave. */
import { LineSplitter } from "../../src/transport/lines.ts";

const has = (quirk) => Deno.args.includes(quirk);
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const heard = [];
const awaited = new Map();
let helper, stuck, initialized;

async function handle(line) {
  const message = JSON.parse(line);
  const { id, method, params } = message;
  if (stuck) return;
  if (!method) return awaited.get(id)(message);
  heard.push(method);
  const result = (result) => send({ id, result });
  switch (method) {
    case "server/discover":
      if (has("exits-on-probe")) Deno.exit(0);
      stuck = has("sticks-on-probe");
      if (has("dual")) return result({ supportedVersions: ["2026-07-28"], capabilities: {} });
      if (!has("silent") && !stuck) send({ id, error: { code: 0, message: "what?" } });
      if (has("exits-after-probe")) Deno.exit(1);
      return;
    case "initialize":
      initialized = true;
      return result({ protocolVersion: params.protocolVersion, capabilities: { tools: {} } });
    case "tools/list":
      return result({ tools: [{ name: "t", description: "a\u2028b", inputSchema: {} }] });
    case "state":
      return result({ pid: Deno.pid, helper, heard, initialized, env: Deno.env.toObject() });
    case "echo":
      await sleep(params?.ms ?? 0);
      return result({ line });
    case "write":
      return console.log(params.text.replaceAll("$ID", JSON.stringify(id)));
    case "ask":
      send({ id: "q", method: params.method });
      return result(await new Promise((resolve) => awaited.set("q", resolve)));
    case "hang":
      return send({ method: "notifications/message", params: { data: "working" } });
    case "die":
      console.error("Traceback\nKeyError: boom");
      return Deno.exit(3);
    case "endless":
      for (const block = new Uint8Array(1 << 20).fill(120);;) await Deno.stdout.write(block);
    default:
      if (id !== undefined) send({ id, error: { code: params?.code ?? -32601, message: "no" } });
      else if (has("answers-notifications")) send({ id: null, error: { code: -32601 } });
  }
}

if (has("banner")) console.log('Starting up…\n{"level":30,"msg":"listening"}');
if (has("noisy")) console.error("log line\n".repeat(30_000));
if (has("slow")) await sleep(1_400);
if (has("wrapper")) {
  const args = ["eval", "Deno.addSignalListener('SIGTERM', () => {}); setInterval(() => {}, 1e3)"];
  const child = new Deno.Command(Deno.execPath(), { args, stdin: "null" }).spawn();
  child.unref();
  helper = child.pid;
}
if (has("stubborn")) {
  Deno.addSignalListener("SIGTERM", () => {});
  setInterval(() => {}, 1_000);
}
const splitter = new LineSplitter();
for await (const piece of Deno.stdin.readable.pipeThrough(new TextDecoderStream())) {
  splitter.push(piece).forEach(handle);
}
