import { runProgram } from "../../src/cli/program.ts";

/** Keeps what is written to a stream from now on. */
function capture(stream: typeof Deno.stdout | typeof Deno.stderr): Uint8Array<ArrayBuffer>[] {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  stream.isTerminal = () => false;
  stream.writeSync = (bytes) => {
    chunks.push(new Uint8Array(bytes));
    return bytes.length;
  };
  return chunks;
}

// Signals belong to the whole process, and must still stop the tests.
Deno.addSignalListener = () => {};

const scope = self as unknown as Worker;
scope.onmessage = async ({ data: args }) => {
  const streams = [capture(Deno.stdout), capture(Deno.stderr)];
  const code = await runProgram(args);
  const [stdout, stderr] = await Promise.all(streams.map((chunks) => new Blob(chunks).text()));
  scope.postMessage({ code, stdout, stderr });
};
