// Serves the workload, as `server.ts TOOLS [DELAY_MS]`, on a free loopback port that it prints.
// GET /record starts to keep every request; GET /recorded ends that, and gives them.
import { httpHandler, listen } from "../../examples/demo_server/http.ts";
import { ERAS } from "../../examples/demo_server/protocol.ts";
import { firstFault, workloadTools } from "./workload.ts";

const [count, delayMs] = Deno.args.map(Number);
const tools = workloadTools(count!).map((definition) => ({
  definition,
  call(args: Record<string, unknown>) {
    const fault = firstFault(definition.inputSchema, args);
    const text = fault ? `Invalid argument '${fault}'` : "The report.";
    return { content: [{ type: "text", text }], isError: fault !== undefined };
  },
}));
const catalog = {
  info: { name: "workload", version: "1.0.0" },
  instructions: "Synthetic tools for the benchmark.",
  tools,
  resources: [{
    definition: { uri: "bench://notes", name: "notes" },
    contents: { text: "Some notes." },
  }],
  templates: [],
  prompts: [{ definition: { name: "hello" }, completions: {}, text: () => "Hello." }],
};
const handler = httpHandler(catalog, ERAS.get("both")!);
let recorded: object[] | undefined;

const { url } = listen(async (request) => {
  const { url, method, headers } = request;
  if (url.endsWith("/record")) return Response.json(recorded = []);
  if (url.endsWith("/recorded")) return Response.json([recorded, recorded = undefined][0]);
  if (recorded) {
    const body = await request.clone().text() || undefined;
    const own = [...headers].filter(([name]) => /^(mcp-|accept$|content-type|origin)/.test(name));
    recorded.push({ method, headers: Object.fromEntries(own), body });
  }
  if (delayMs) await new Promise((resolve) => setTimeout(resolve, delayMs));
  return handler(request);
});
console.log(`url=${url};`);
