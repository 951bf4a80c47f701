import { spawnCli } from "../support/cli.ts";
import { watch } from "../support/servers.ts";

/** Runs `bridge` for a target on a free port, until the end of its `await using` block. */
export async function bridged(target: string[]) {
  const child = spawnCli(["bridge", "--port", "0", ...target]);
  const { found, ended } = watch(child.stdout, /(http:\/\/[\w.]+:\d+\/mcp)/);
  return {
    url: await found,
    async [Symbol.asyncDispose]() {
      child.kill("SIGINT");
      await Promise.all([
        child.status,
        ended,
        child.stdin.close(),
        child.stderr.pipeTo(new WritableStream()),
      ]);
    },
  };
}
