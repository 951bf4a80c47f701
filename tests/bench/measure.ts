import { projectPath } from "../support/cli.ts";

/** A program and its arguments. */
export type Command = string[];

/** Runs a command to its end. One that fails has not done the work, so it stops the benchmark. */
export function run([program, ...args]: Command, cwd: string): string {
  const { code, stderr } = new Deno.Command(program!, { args, cwd, stdout: "null" }).outputSync();
  const text = new TextDecoder().decode(stderr);
  if (code !== 0) throw new Error(`${args.join(" ")} ended with ${code}:\n${text}`);
  return text;
}

/** The median wall time of each command, in ms. They take turns, so that noise hits all alike. */
export function medians(commands: Command[], rounds: number, cwd: string): number[] {
  const times = commands.map((): number[] => []);
  // The first round only warms the caches, unless it is the only one.
  for (let round = rounds > 1 ? -1 : 0; round < rounds; round++) {
    commands.forEach((command, index) => {
      const start = performance.now();
      run(command, cwd);
      if (round >= 0) times[index]!.push(performance.now() - start);
    });
  }
  return times.map((list) => list.sort((a, b) => a - b)[list.length >> 1]!);
}

/** The peak resident memory of a run of the built script, in MB. */
export function peakMegabytes(script: string, args: string[], cwd: string): number {
  const [deno, ...rest] = [Deno.execPath(), "-A", "--no-config", script, ...args];
  const preload = `--preload=${projectPath("tests/bench/peak_memory.ts")}`;
  return Number(/peak=(\d+);/.exec(run([deno, "run", preload, ...rest], cwd))![1]) / 1024;
}
