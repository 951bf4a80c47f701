/** Runs the client scenarios of the official MCP conformance suite, under Deno. */
import { scratch } from "./cli.ts";

const SUITE = "npm:@modelcontextprotocol/conformance@0.2.0-alpha.12";

/** One verdict of a scenario. */
export interface ConformanceCheck {
  id: string;
  status: "SUCCESS" | "FAILURE" | "WARNING" | "SKIPPED" | "INFO";
  errorMessage?: string;
}

/**
 * Runs `conformance client` with `args` (`--scenario NAME`, `--suite auth`, `--spec-version V`).
 * `driver` is the path of a Deno program. It gets the server's URL as its last argument, and the
 * scenario in MCP_CONFORMANCE_SCENARIO and MCP_CONFORMANCE_CONTEXT.
 */
export async function runConformance(driver: string, args: string[], env?: Record<string, string>) {
  using results = scratch();
  const command = `"${Deno.execPath()}" run --quiet -A "${driver}"`;
  const { code, stdout, stderr } = await new Deno.Command(Deno.execPath(), {
    args: [
      "run",
      "--quiet",
      "-A",
      SUITE,
      "client",
      "--command",
      command,
      "-o",
      results.path,
      ...args,
    ],
    cwd: results.path,
    env: { NO_COLOR: "1", ...env },
  }).output();
  const decoder = new TextDecoder();
  return {
    code,
    output: decoder.decode(stderr) + decoder.decode(stdout),
    checks: checksIn(results.path),
  };
}

function checksIn(folder: string): ConformanceCheck[] {
  return [...Deno.readDirSync(folder)].flatMap(({ name, isDirectory }) => {
    if (isDirectory) return checksIn(`${folder}/${name}`);
    return name === "checks.json" ? JSON.parse(Deno.readTextFileSync(`${folder}/${name}`)) : [];
  });
}
