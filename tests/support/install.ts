import { cpSync } from "node:fs";
import { join } from "node:path";
import { projectPath } from "./cli.ts";
import { registry } from "./registry.ts";

const PRODUCT = ["deno.json", "main.ts", "src", ".ci", "README.md", "LICENSE.md", "CHANGELOG.md"];

/** Runs `deno task install` on a copy of the product, all within a folder. */
export async function installInto(folder: string) {
  const checkout = copyInto(folder);
  await deno(["task", "install"], checkout, { DENO_INSTALL_ROOT: folder });
  return { command: commandIn(folder), script: join(checkout, "dist", "script", "main.ts") };
}

/**
 * Publishes a copy of the product to a stand-in for JSR, and installs it from there as the manual
 * says. The registry is then gone; `env` lets Deno find what it kept of it.
 */
export async function installPublished(folder: string) {
  const published = join(folder, "published");
  await using jsr = registry(published);
  const env = { JSR_URL: jsr.url };
  const publish = ["task", "publish", "--token", "none", "--no-provenance"];
  await deno(publish, copyInto(folder), env);
  // An earlier run may have served another build from the same port.
  const flags = `--reload=${jsr.url} -g -A --unstable-lazy-dynamic-imports`;
  const install = `install ${flags} -n mcp2postman jsr:@mcp2postman/cli`;
  await deno(install.split(" "), folder, { ...env, DENO_INSTALL_ROOT: folder });
  return { command: commandIn(folder), published, env };
}

function copyInto(folder: string) {
  const checkout = join(folder, "checkout");
  for (const name of PRODUCT) cpSync(projectPath(name), join(checkout, name), { recursive: true });
  return checkout;
}

function commandIn(folder: string) {
  return join(folder, "bin", Deno.build.os === "windows" ? "mcp2postman.cmd" : "mcp2postman");
}

async function deno(args: string[], cwd: string, env: Record<string, string>) {
  const { success, stderr } = await new Deno.Command(Deno.execPath(), { args, cwd, env }).output();
  if (!success) throw new Error(new TextDecoder().decode(stderr));
}
