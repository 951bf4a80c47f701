import { Failure } from "../common/failure.ts";
import { Secrets } from "../common/secrets.ts";
import { VERSION } from "../common/version.ts";
import { PROGRAM } from "./commands.ts";
import { reportError } from "./errors.ts";
import { interruptible } from "./interrupt.ts";
import { EXIT, type ExitCode } from "./invocation.ts";
import { asksForJson, filesNamed, parseCommandLine } from "./parse.ts";
import { Terminal } from "./terminal.ts";

/** Runs one command line to its end. Whatever goes wrong is reported here, never thrown. */
export async function runProgram(args: string[]): Promise<ExitCode> {
  const secrets = new Secrets();
  const json = asksForJson(args);
  let terminal = new Terminal(secrets, { quiet: false, debug: false });
  try {
    if (args.length === 0) {
      terminal.note((await import("./help.ts")).helpOn([]));
      throw new Failure("usage", "Name a command.");
    }
    const request = parseCommandLine(args);
    if (request.kind === "run") {
      terminal = new Terminal(secrets, request.options);
      for (const path of filesNamed(request)) secrets.allow(path);
      const { run } = await request.command.load();
      return await interruptible((signal) => run({ ...request, terminal, secrets, signal }));
    }
    if (request.kind === "help") {
      terminal.print((await import("./help.ts")).helpOn(request.topic, terminal.paint));
    } else if (json) terminal.printJson({ name: PROGRAM, version: VERSION });
    else terminal.print(`${PROGRAM} ${VERSION}`);
    return EXIT.ok;
  } catch (error) {
    return reportError(error, { terminal, secrets, json });
  }
}
