import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** The absolute path of a file of the project. */
export function projectPath(relative: string): string {
  return fileURLToPath(new URL(`../../${relative}`, import.meta.url));
}

/** How to run the command. */
export interface CliOptions {
  cwd?: string;
  /** Added to this process's environment. */
  env?: Record<string, string>;
  stdin?: string;
  /** Deno's own flags, in place of `-A`. */
  flags?: string[];
  /** Another script than `main.ts`. */
  entry?: string;
}

/** Starts the product as a process with all three streams piped. The caller ends it. */
export function spawnCli(args: string[], options: CliOptions = {}) {
  const { cwd, env, flags = ["-A"], entry = projectPath("main.ts") } = options;
  return new Deno.Command(Deno.execPath(), {
    args: ["run", "--quiet", "--no-prompt", ...flags, entry, ...args],
    cwd,
    env,
    stdin: "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();
}

/** Runs the product as a user would, to its end. */
export async function cli(args: string[], options: CliOptions = {}) {
  const child = spawnCli(args, options);
  const [{ code, stdout, stderr }] = await Promise.all([
    child.output(),
    // A command may exit without reading its input.
    new Blob([options.stdin ?? ""]).stream().pipeTo(child.stdin).catch(() => {}),
  ]);
  const decoder = new TextDecoder();
  return { code, stdout: decoder.decode(stdout), stderr: decoder.decode(stderr) };
}

/** A temporary folder that is removed at the end of its `using` block. */
export function scratch() {
  const path = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "mcp2postman-" }));
  const file = (name: string) => join(path, name);
  const read = (name: string) => Deno.readTextFileSync(file(name));
  return {
    path,
    /** The path of a file in the folder. */
    file,
    read,
    json: (name: string) => JSON.parse(read(name)),
    /** Writes text or bytes as they are, and anything else as JSON. Gives the file's path. */
    write(name: string, content: unknown) {
      Deno.mkdirSync(join(file(name), ".."), { recursive: true });
      if (content instanceof Uint8Array) Deno.writeFileSync(file(name), content);
      else {
        const text = typeof content === "string" ? content : JSON.stringify(content, null, 2);
        Deno.writeTextFileSync(file(name), text);
      }
      return file(name);
    },
    [Symbol.dispose]: () => Deno.removeSync(path, { recursive: true }),
  };
}
