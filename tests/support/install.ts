import { cpSync } from "node:fs";
import { join } from "node:path";
import { projectPath } from "./cli.ts";

/** Runs `deno task install` on a copy of the product, all within a folder. */
export function installInto(folder: string) {
  const checkout = join(folder, "checkout");
  for (const name of ["deno.json", "main.ts", "src", ".ci"]) {
    cpSync(projectPath(name), join(checkout, name), { recursive: true });
  }
  const { success, stderr } = new Deno.Command(Deno.execPath(), {
    args: ["task", "install"],
    cwd: checkout,
    env: { DENO_INSTALL_ROOT: folder },
  }).outputSync();
  if (!success) throw new Error(new TextDecoder().decode(stderr));
  return {
    command: join(folder, "bin", Deno.build.os === "windows" ? "mcp2postman.cmd" : "mcp2postman"),
    script: join(checkout, "dist", "script", "main.js"),
  };
}
