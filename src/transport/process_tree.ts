import { type Failure, messageOf } from "../common/failure.ts";
import type { StdioTarget } from "../target/target.ts";
import { MINIMAL_VARIABLES, variablesAllowed } from "./environment.ts";
import { NoAnswer } from "./transport.ts";
import { throughCmd } from "./windows_command.ts";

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
  try {
    return new Deno.Command(target.command, { ...options, args: target.args }).spawn();
  } catch (error) {
    if (error instanceof Deno.errors.NotCapable) throw error;
    if (!WINDOWS) throw cannotStart(target, error);
  }
  // A batch file, such as npx.cmd, runs only in cmd.exe, which also finds it through PATHEXT.
  const args = throughCmd(target.command, target.args);
  try {
    return new Deno.Command("cmd.exe", { ...options, args, windowsRawArguments: true }).spawn();
  } catch (error) {
    throw error instanceof Deno.errors.NotCapable ? error : cannotStart(target, error);
  }
}

function cannotStart(target: StdioTarget, error: unknown): Failure {
  const words = messageOf(error);
  const [cause, hint] = /\bcwd\b/.test(words)
    ? [`its working directory ${target.cwd} does not exist`, "Check `cwd` in the config file."]
    : error instanceof Deno.errors.NotFound
    ? ["the program was not found", "Check that it is installed and on PATH, or give its path."]
    : error instanceof Deno.errors.PermissionDenied
    ? ["it is not executable", "Make it executable, or put its interpreter before it."]
    : [words.replace(/^Failed to spawn '.*': | \(os error.*/gs, ""), "Check the command."];
  return new NoAnswer("unreachable", `Cannot start ${programOf(target)}: ${cause}.`, hint);
}
