/**
 * A stdio server that never finishes a call, outlives its stdin, and has a child of its own. It
 * reports both process ids as progress, and writes each method it hears to the file it is given.
 */
const child = new Deno.Command(Deno.execPath(), {
  args: ["eval", "setInterval(() => {}, 1000)"],
  stdin: "null",
  stdout: "null",
  stderr: "null",
}).spawn();

const say = (message: object) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));

let rest = "";
for await (const chunk of Deno.stdin.readable.pipeThrough(new TextDecoderStream())) {
  const lines = (rest + chunk).split("\n");
  rest = lines.pop()!;
  for (const { id, method, params } of lines.map((line) => JSON.parse(line))) {
    Deno.writeTextFileSync(Deno.args[0], `${method}\n`, { append: true });
    if (method === "server/discover") {
      say({ id, result: { supportedVersions: ["2026-07-28"], capabilities: { tools: {} } } });
    } else if (method === "tools/list") say({ id, result: { tools: [{ name: "t" }] } });
    else if (method === "tools/call") {
      const { progressToken } = params._meta;
      const message = `pids=${Deno.pid},${child.pid};`;
      say({ method: "notifications/progress", params: { progressToken, progress: 0, message } });
    }
  }
}
await child.status;
