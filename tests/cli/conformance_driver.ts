/** The "client" of the conformance suite: each scenario as commands of the real program. */
import { cli } from "../support/cli.ts";

const context = JSON.parse(Deno.env.get("MCP_CONFORMANCE_CONTEXT") ?? "{}");

async function run(...args: string[]) {
  const { code, stdout, stderr } = await cli([...args, "--json", "--url", Deno.args.at(-1)!]);
  if (code !== 0) throw new Error(`${args.join(" ")} exited with ${code}: ${stderr}`);
  return JSON.parse(stdout);
}

function call(name: string, values: unknown, ...flags: string[]) {
  return run("tools", "call", name, "--args", JSON.stringify(values), ...flags);
}

const SCENARIOS: Record<string, () => Promise<unknown>> = {
  initialize: () => run("inspect"),
  "request-metadata": () => run("tools", "list"),
  "json-schema-ref-no-deref": () => run("tools", "list"),
  tools_call: () => run("tools", "call", "add_numbers", "--arg", "a=2", "--arg", "b=3"),
  "sse-retry": () => call("test_reconnection", {}),
  "elicitation-sep1034-client-defaults": () =>
    call("test_client_elicitation_defaults", {}, "--answer", "accept"),
  async "sep-2322-client-request-state"() {
    for (const { name } of (await run("tools", "list")).tools) {
      await call(name, {}, "--answer", "accept");
    }
  },
  async "http-standard-headers"() {
    await call((await run("tools", "list")).tools[0].name, {});
    await run("resources", "read", (await run("resources", "list")).resources[0].uri);
    await run("prompts", "get", (await run("prompts", "list")).prompts[0].name);
  },
  async "http-custom-headers"() {
    // One of these calls has a null where the schema allows none.
    for (const tool of context.toolCalls) await call(tool.name, tool.arguments, "--unchecked");
  },
  async "http-invalid-tool-headers"() {
    for (const { name } of (await run("tools", "list")).tools) {
      await call(name, { region: "us-west1" }, "--unchecked");
    }
  },
  async "json-schema-2020-12-preservation"() {
    const [focal, echo] = (await run("tools", "list")).tools;
    await call(echo.name, { schema: focal.inputSchema });
  },
};

await SCENARIOS[Deno.env.get("MCP_CONFORMANCE_SCENARIO")!]!();
