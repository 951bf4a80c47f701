// Serves the workload, as `server.ts TOOLS`, on a free loopback port that it prints.
import { httpHandler, listen } from "../../examples/demo_server/http.ts";
import { ERAS } from "../../examples/demo_server/protocol.ts";
import { firstFault, workloadTools } from "./workload.ts";

const tools = workloadTools(Number(Deno.args[0])).map((definition) => ({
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
console.log(`url=${listen(httpHandler(catalog, ERAS.get("both")!)).url};`);
