import { Failure } from "../common/failure.ts";
import { Secrets } from "../common/secrets.ts";
import { PROGRAM, VERSION } from "../common/version.ts";
import { settingsOf } from "../project/settings/settings.ts";
import { readyToExit } from "../system/exit.ts";
import { LOADERS } from "./commands/load.ts";
import { EXIT, type ExitCode } from "./exit_codes.ts";
import { oneServerOf } from "./invocation.ts";
import { reportError } from "./output/errors.ts";
import { Terminal } from "./output/terminal.ts";
import { asksForJson, filesNamed, parseCommandLine } from "./usage/parse.ts";

// Long enough to end a server that ignores every polite request to stop.
const CLEAN_UP_MS = 10_000;

const SIGNALS: Deno.Signal[] = Deno.build.os === "windows"
  ? ["SIGINT", "SIGBREAK"]
  : ["SIGINT", "SIGTERM", "SIGHUP"];

/** Runs one command line to its end. Whatever goes wrong is reported here, never thrown. */
export async function runProgram(args: string[]): Promise<ExitCode> {
  const secrets = new Secrets();
  const json = asksForJson(args);
  let terminal = new Terminal(secrets, { quiet: false, debug: false });
  try {
    if (args.length === 0) {
      terminal.note((await import("./usage/help.ts")).helpOn([]));
      throw new Failure("usage", "Name a command.");
    }
    const request = parseCommandLine(args);
    if (request.kind === "run") {
      const { command, given, positionals } = request;
      const settings = settingsOf(given);
      terminal = new Terminal(secrets, settings);
      for (const path of filesNamed(command, settings, positionals)) secrets.allow(path);
      const { run } = await LOADERS[command.name]!();
      const context = { settings, log: terminal, secrets, keeps: command.keeps };
      return await interruptible(async (signal) => {
        const invocation = { ...context, signal, command, given, positionals, terminal };
        return run(
          command.inTurn ? invocation : await oneServerOf(invocation, `"${command.name}"`),
        );
      });
    }
    if (request.kind === "help") {
      terminal.print((await import("./usage/help.ts")).helpOn(request.topic, terminal.paint));
    } else if (json) terminal.printJson({ name: PROGRAM, version: VERSION });
    else terminal.print(`${PROGRAM} ${VERSION}`);
    return EXIT.ok;
  } catch (error) {
    return reportError(error, { terminal, secrets, json });
  }
}

/**
 * Runs work with a signal that Ctrl+C aborts, and so does an exception that nothing catches. The
 * work is then given time to end the processes it started, and a second Ctrl+C does not cut that
 * short.
 */
function interruptible<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const { signal } = controller;
  for (const name of SIGNALS) {
    Deno.addSignalListener(name, () => controller.abort(new Failure("cancelled", "Cancelled.")));
  }
  const onUncaught = (event: ErrorEvent | PromiseRejectionEvent): void => {
    event.preventDefault();
    controller.abort("reason" in event ? event.reason : event.error);
  };
  addEventListener("error", onUncaught);
  addEventListener("unhandledrejection", onUncaught);

  return new Promise((resolve, reject) => {
    signal.addEventListener("abort", () => setTimeout(reject, CLEAN_UP_MS, signal.reason));
    work(signal).finally(readyToExit).then(
      (value) =>
        !signal.aborted || signal.reason instanceof Failure
          ? resolve(value)
          : reject(signal.reason),
      (error) => reject(signal.aborted ? signal.reason : error),
    );
  });
}
