import { lint } from "../../lint/lint.ts";
import { namedContract } from "../../project/server/contract.ts";
import { lintDocument, lintMarkdown } from "../../report/lint.ts";
import { EXIT, type ExitCode } from "../exit_codes.ts";
import type { Invocation } from "../invocation.ts";
import { lintText } from "../output/lint.ts";

/** `lint`: what each host makes of a server's listings. It calls no tool. */
export async function run(invocation: Invocation): Promise<ExitCode> {
  const { settings, terminal } = invocation;
  const { snapshot } = await namedContract(invocation, { listingsOnly: true });
  const judged = lint(snapshot, { hosts: settings.host, strict: settings.strict });
  if (settings.json) terminal.printJson(lintDocument(judged));
  else if (settings.markdown) terminal.printContent(lintMarkdown(judged));
  else terminal.print(lintText(judged, terminal.paint));
  return judged.ok ? EXIT.ok : EXIT.failed;
}
