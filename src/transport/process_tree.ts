import { type Failure, messageOf } from "../common/failure.ts";
import type { StdioTarget } from "../target/target.ts";
import { MINIMAL_VARIABLES, variablesAllowed } from "./environment.ts";
import { NoAnswer } from "./transport.ts";
import { windowsNamesOf } from "./windows_command.ts";

const WINDOWS = Deno.build.os === "windows";

/** A server's process, and whatever it starts in turn. */
export class ProcessTree {
  readonly child: Deno.ChildProcess;
  /**
   * Deno signals other processes than a direct child only with the unrestricted run permission.
   * Without it the server stays in our process group, where a terminal's Ctrl+C reaches it whole.
   */
  private readonly reachesAll = Deno.permissions.querySync({ name: "run" }).state === "granted";
  private readonly killAtExit = (): void => void this.signal("SIGKILL");

  constructor(target: StdioTarget) {
    const inherited = target.inheritEnv ? {} : variablesAllowed(MINIMAL_VARIABLES);
    this.child = start(target, {
      cwd: target.cwd,
      env: { ...inherited, ...target.env },
      clearEnv: !target.inheritEnv,
      detached: this.reachesAll && !WINDOWS,
      stdin: "piped",
      stdout: "piped",
      stderr: "piped",
    });
    addEventListener("unload", this.killAtExit);
  }

  /** Signals every process within reach. False when none is left. */
  signal(signal: "SIGTERM" | "SIGKILL"): boolean {
    const { pid } = this.child;
    try {
      if (!this.reachesAll) this.child.kill(signal);
      else if (!WINDOWS) Deno.kill(-pid, signal);
      else {
        // Until the child has exited, which makes this throw, its id is nobody else's.
        this.child.kill(0);
        new Deno.Command("taskkill", { args: ["/pid", `${pid}`, "/t", "/f"] }).outputSync();
      }
      return true;
    } catch {
      return false;
    }
  }

  /** Kills what is left. */
  kill(): void {
    this.signal("SIGKILL");
    removeEventListener("unload", this.killAtExit);
  }
}

/** The program's name as it may be shown. */
export function programOf(target: StdioTarget): string {
  return target.shownWords[0] ?? "the server's program";
}

function start(target: StdioTarget, options: Deno.CommandOptions): Deno.ChildProcess {
  let refusal: unknown;
  for (const name of WINDOWS ? windowsNamesOf(target.command) : [target.command]) {
    try {
      return new Deno.Command(name, { ...options, args: target.args }).spawn();
    } catch (error) {
      if (error instanceof Deno.errors.NotCapable) throw error;
      refusal = error;
      if (!(error instanceof Deno.errors.NotFound)) break;
    }
  }
  throw cannotStart(target, refusal);
}

/** Says why a program did not start. */
export function cannotStart(target: StdioTarget, error: unknown): Failure {
  const [cause, hint] = causeOf(target, error);
  return new NoAnswer("unreachable", `Cannot start ${programOf(target)}: ${cause}.`, hint);
}

function causeOf(target: StdioTarget, error: unknown): [cause: string, hint: string] {
  const words = messageOf(error);
  if (/\bcwd\b/.test(words)) {
    const cause = `its working directory ${target.cwd} does not exist`;
    return [cause, "Check `cwd` in the config file."];
  }
  if (error instanceof Deno.errors.NotFound) {
    const hint = /\s/.test(target.command)
      ? "Its name has a space in it. Check the path, and give each argument as a word of its own."
      : "Check that it is installed and on PATH, or give its path.";
    return ["the program was not found", hint];
  }
  if (error instanceof Deno.errors.PermissionDenied) {
    return ["it is not executable", "Make it executable, or put its interpreter before it."];
  }
  // By number, because Windows words its errors in the user's language.
  if (words.includes("(os error 193)")) {
    return ["it is not a Windows program", "Put its interpreter before it."];
  }
  if (words.includes("batch file arguments")) {
    const hint = "Remove it, or start the program that the batch file starts.";
    return ["a batch file cannot take an argument with a line break", hint];
  }
  return [words.replace(/^Failed to spawn '.*': | \(os error.*/gs, ""), "Check the command."];
}
