import { lint } from "../../lint/lint.ts";
import { listingsOf, namedContract } from "../../project/server/contract.ts";
import { lintDocument, lintMarkdown } from "../../report/lint.ts";
import { EXIT, type ExitCode } from "../exit_codes.ts";
import type { Invocation } from "../invocation.ts";
import { requireOneFormat } from "../output/format.ts";
import { lintText } from "../output/lint.ts";

/** `lint`: what each host makes of a server's listings. It calls no tool. */
export async function run(invocation: Invocation): Promise<ExitCode> {
  const { settings, terminal } = invocation;
  requireOneFormat(settings);
  const { snapshot } = await namedContract(invocation, listingsOf);
  const judged = lint(snapshot, { hosts: settings.host, strict: settings.strict });
  if (settings.json) terminal.printJson(lintDocument(judged));
  else if (settings.markdown) terminal.printContent(lintMarkdown(judged));
  else terminal.print(lintText(judged, terminal.paint));
  return judged.ok ? EXIT.ok : EXIT.failed;
}
