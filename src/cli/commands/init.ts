import { Failure } from "../../common/failure.ts";
import { PROGRAM } from "../../common/version.ts";
import { initProject } from "../../project/init/init.ts";
import { EXIT, type ExitCode } from "../exit_codes.ts";
import type { Invocation } from "../invocation.ts";

/** `init`: starts a project for the target, and says what to do next. */
export async function run(invocation: Invocation): Promise<ExitCode> {
  const { settings, terminal } = invocation;
  if (settings.project !== undefined) {
    throw new Failure(
      "usage",
      '"init" writes a project file, and reads none.',
      "Name the server itself.",
    );
  }
  const { written, steps, variables } = await initProject(invocation);
  if (settings.json) terminal.printJson({ written, steps, variables });
  terminal.note(`Wrote ${written.join(", ")}.`);
  if (steps === 0) {
    terminal.note(
      "There is no first scenario: no read-only tool answered a call with made-up values.",
    );
    terminal.note(`Start one with: ${PROGRAM} tools call TOOL --save-to scenarios/first.mcp.yaml`);
  }
  if (variables.length > 0) {
    terminal.note(
      `What may be secret is not stored. Set these in your environment: ${variables.join(", ")}`,
    );
  }
  terminal.note(`Next, run:\n  ${PROGRAM} test`);
  return EXIT.ok;
}
