/**
 * The product's command line in a worker that stays warm. A process spends 130 ms on a suite that
 * takes 10 ms here, which counts when there are hundreds. The worker has its own permissions and
 * its own `Deno.stdout`, so that nothing a command does to them touches the tests.
 */
import type { cli } from "../support/cli.ts";

type Output = Awaited<ReturnType<typeof cli>>;

let worker: Worker | undefined;
let last: Promise<unknown> = Promise.resolve();

/** Runs one command, after all those asked for before it. Its target must be a URL. */
export function warmCli(args: string[]): Promise<Output> {
  const output = last.then(() =>
    new Promise<Output>((resolve) => {
      worker ??= new Worker(import.meta.resolve("./warm_cli_worker.ts"), { type: "module" });
      worker.onmessage = ({ data }) => resolve(data);
      worker.postMessage(args);
    })
  );
  last = output;
  return output;
}
