/**
 * Servers to test against. One on HTTP is running when you get it, on a free loopback port, and
 * stops at the end of its `await using` block. One on stdio is a command for the product to start.
 */
import { join } from "node:path";
import { demoCatalog } from "../../examples/demo_server/catalog.ts";
import { httpHandler, listen } from "../../examples/demo_server/http.ts";
import { ERAS } from "../../examples/demo_server/protocol.ts";
import { projectPath } from "./cli.ts";

/** A running server. */
export interface HttpServer extends AsyncDisposable {
  url: string;
  /** The flags that name it as the product's target. */
  target: string[];
}

/** A server that is started by whoever talks to it. */
export interface StdioServer {
  /** The program and its arguments. */
  argv: string[];
  /** The same as one string, for `--stdio`. */
  command: string;
  /** The flags that name it as the product's target, with the environment that it needs. */
  target: string[];
}

/** Which revisions a server speaks. */
export type EraChoice = "modern" | "legacy" | "both";

/** Serves any handler in this process. */
export function serve(handler: (request: Request) => Response | Promise<Response>): HttpServer {
  const server = listen(handler);
  return { ...server, target: ["--url", server.url] };
}

/** The demo server, in this process. */
export function demoHttp(era: EraChoice = "both"): HttpServer {
  return serve(httpHandler(demoCatalog(), ERAS.get(era)!));
}

/** The demo server on stdio. */
export function demoStdio(era: EraChoice = "both"): StdioServer {
  return denoProgram([projectPath("examples/demo_server.ts"), "--stdio", "--era", era]);
}

/** A server built on the official SDK, in this process. */
export async function sdkHttp(era: "modern" | "both"): Promise<HttpServer> {
  const { sdkHandler } = await import("./sdk_server.ts");
  return serve(sdkHandler(era));
}

/** A server built on the official SDK, on stdio. */
export async function sdkStdio(era: "modern" | "both"): Promise<StdioServer> {
  return denoProgram([await cached("sdk_server.ts"), era]);
}

/** server-everything on stdio, with no network: one of its tools fetches a URL. */
export function everythingStdio(): Promise<StdioServer> {
  return reference([], "everything", "stdio");
}

/** server-filesystem on stdio. It may write in `folder` and nowhere else. */
export function filesystemStdio(folder: string): Promise<StdioServer> {
  return reference([`--allow-write=${folder}`], "filesystem", folder);
}

/** server-memory on stdio, with its graph in `memory.jsonl` in `folder`. */
export async function memoryStdio(folder: string): Promise<StdioServer> {
  const settings = join(folder, "memory.env");
  await Deno.writeTextFile(settings, `MEMORY_FILE_PATH='${join(folder, "memory.jsonl")}'\n`);
  return await reference([`--allow-write=${folder}`, `--env-file=${settings}`], "memory");
}

/** server-sequential-thinking on stdio. */
export function sequentialThinkingStdio(): Promise<StdioServer> {
  return reference([], "sequential-thinking");
}

/** server-everything on Streamable HTTP or on the legacy HTTP+SSE, confined to loopback. */
export async function everythingHttp(
  transport: "streamableHttp" | "sse" = "streamableHttp",
): Promise<HttpServer> {
  const { argv: [program, ...args] } = await reference(
    ["--allow-net=127.0.0.1"],
    "everything",
    transport,
  );
  // One of its tools returns the whole environment.
  const child = new Deno.Command(program!, {
    args,
    clearEnv: true,
    env: denoEnvironment(),
    stdin: "null",
    stdout: "piped",
    stderr: "null",
  }).spawn();
  const { found: port, ended } = watch(child.stdout, /port=(\d+);/);
  const url = `http://127.0.0.1:${await port}/${transport === "sse" ? "sse" : "mcp"}`;
  return {
    url,
    target: ["--url", url],
    async [Symbol.asyncDispose]() {
      child.kill("SIGKILL");
      await Promise.all([child.status, ended]);
    },
  };
}

/** Reads a process's output to its end. `found` is the pattern's first group, once it shows. */
export function watch(output: ReadableStream<Uint8Array<ArrayBuffer>>, pattern: RegExp) {
  const { promise: found, resolve, reject } = Promise.withResolvers<string>();
  const ended = (async () => {
    let text = "";
    for await (const chunk of output.pipeThrough(new TextDecoderStream())) {
      const match = (text += chunk).match(pattern);
      if (match) resolve(match[1]!);
    }
    reject(new Error(`the output ended without ${pattern}:\n${text}`));
  })();
  return { found, ended };
}

async function reference(flags: string[], ...args: string[]): Promise<StdioServer> {
  const permissions = ["--allow-read", "--allow-env", "--allow-sys", ...flags];
  return denoProgram([...permissions, await cached("reference_server.ts"), ...args]);
}

const downloads = new Map<string, Promise<Deno.CommandOutput>>();

/** Downloads a program's packages now: the program itself starts with a bare environment. */
async function cached(name: string): Promise<string> {
  const path = projectPath(`tests/support/${name}`);
  if (!downloads.has(path)) {
    downloads.set(path, new Deno.Command(Deno.execPath(), { args: ["cache", path] }).output());
  }
  const { success, stderr } = await downloads.get(path)!;
  if (!success) throw new Error(new TextDecoder().decode(stderr));
  return path;
}

/** The variables by which Deno finds its cache. */
function denoEnvironment(): Record<string, string> {
  const needed = /^(HOME|USERPROFILE|LOCALAPPDATA|XDG_CACHE_HOME|DENO_DIR|NPM_CONFIG_REGISTRY)$/;
  return Object.fromEntries(
    Object.entries(Deno.env.toObject()).filter(([key]) => needed.test(key)),
  );
}

function denoProgram(args: string[]): StdioServer {
  const argv = [Deno.execPath(), "run", "--quiet", "--no-prompt", ...args];
  const command = argv.map((word) => `'${word.replaceAll("'", `'\\''`)}'`).join(" ");
  const passed = Object.keys(denoEnvironment()).filter((key) => key !== "HOME");
  return {
    argv,
    command,
    target: ["--stdio", command, ...passed.flatMap((key) => ["--env", key])],
  };
}
