/**
 * The "client" of the auth scenarios: a person who calls a tool, and who runs the login that an
 * exit 3 names. It leaves how that ended in a file in OUTCOMES.
 */
const scenario = Deno.env.get("MCP_CONFORMANCE_SCENARIO")!;
const name = scenario.replace("auth/", "");
if (!Deno.env.get("SCENARIOS")!.split(" ").includes(name)) Deno.exit();

const { cli, scratch } = await import("../support/cli.ts");
const { login } = await import("./person.ts");
const context = JSON.parse(Deno.env.get("MCP_CONFORMANCE_CONTEXT") ?? "{}");
const target = ["--url", Deno.args.at(-1)!];
if (context.client_id) target.push("--client-id", context.client_id);
const document = ["--client-metadata-url", "https://conformance-test.local/client-metadata.json"];

using home = scratch();
const env = {
  XDG_CONFIG_HOME: home.path,
  MCP2POSTMAN_CLIENT_SECRET: context.client_secret ?? "",
  MCP2POSTMAN_CLIENT_KEY: context.private_key_pem ?? "",
};

async function work() {
  let scope: string[] = [];
  for (let logins = 0; logins < 3; logins++) {
    if (!name.startsWith("client-credentials")) {
      const signIn = await login([...target, ...document, ...scope], { env });
      if (signIn.code !== 0) return signIn;
    }
    const call = await cli(["tools", "call", "test-tool", ...target], { env });
    const advice = /mcp2postman login .*?(?:--scope '(.*)')?$/m.exec(call.stderr);
    if (call.code !== 3 || !advice) return call;
    scope = advice[1] ? ["--scope", advice[1]] : [];
  }
  throw new Error("three sign-ins were not enough");
}

Deno.writeTextFileSync(`${Deno.env.get("OUTCOMES")}/${name}`, JSON.stringify(await work()));
