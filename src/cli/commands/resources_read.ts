import { asArray, asObject, type JsonObject } from "../../common/json.ts";
import { show } from "../../common/text.ts";
import { contentsText, endingLine } from "../by_hand/content.ts";
import { perform } from "../by_hand/perform.ts";
import { EXIT, type ExitCode } from "../exit_codes.ts";
import type { Invocation } from "../invocation.ts";
import type { Terminal } from "../output/terminal.ts";

const METHOD = "resources/read";

/** `resources read`: prints one resource. */
export function run(invocation: Invocation): Promise<ExitCode> {
  const uri = invocation.positionals[0]!;
  return perform(invocation, (target) => {
    const params = target.saved?.paramsFor(METHOD, uri) ?? { uri };
    return async ({ send }) => {
      const document = await send(METHOD, params);
      return { document, show: () => showContents(invocation.terminal, document), code: EXIT.ok };
    };
  });
}

function showContents(terminal: Terminal, result: JsonObject): void {
  const parts = asArray(result.contents).map(asObject);
  if (parts.length === 0) terminal.note("The resource has no contents.");
  for (const part of parts) {
    if (parts.length > 1) terminal.relay(`Contents of ${show(part.uri)}:`);
    // `resources read URI > file` must give the very bytes of a text resource.
    const exact = parts.length === 1 && typeof part.text === "string" && !terminal.isScreen;
    terminal.printContent(exact ? contentsText(part) : endingLine(contentsText(part)));
  }
}
