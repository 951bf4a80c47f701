import { asArray, asObject, asString, type JsonObject } from "../../common/json.ts";
import { oneLine, show } from "../../common/text.ts";
import { LISTINGS } from "../../protocol/listings.ts";
import { call } from "../by_hand/call.ts";
import { blockText, endingLine } from "../by_hand/content.ts";
import { promptAttributes } from "../by_hand/entries.ts";
import type { Outcome } from "../by_hand/perform.ts";
import { EXIT, type ExitCode } from "../exit_codes.ts";
import type { Invocation } from "../invocation.ts";
import type { Terminal } from "../output/terminal.ts";

const METHOD = "prompts/get";

/** `prompts get`: prints the messages of one prompt. */
export function run(invocation: Invocation): Promise<ExitCode> {
  return call(invocation, {
    method: METHOD,
    listing: LISTINGS.prompts,
    signatureOf: (prompt) => ({
      attributes: promptAttributes(prompt ?? {}),
      open: true,
      onlyStrings: true,
    }),
    async send({ send }, params): Promise<Outcome> {
      const document = await send(METHOD, params);
      return { document, show: () => showPrompt(invocation.terminal, document), code: EXIT.ok };
    },
  });
}

function showPrompt(terminal: Terminal, { description, messages }: JsonObject): void {
  if (typeof description === "string") terminal.relay(description);
  asArray(messages).map(asObject).forEach(({ role, content }, index) => {
    if (index > 0) terminal.print();
    terminal.print(terminal.paint("bold", `${oneLine(asString(role) ?? show(role))}:`));
    terminal.printContent(endingLine(blockText(content)));
  });
}
