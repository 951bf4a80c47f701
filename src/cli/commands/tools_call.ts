import { rounded } from "../../common/exact_json.ts";
import { Failure } from "../../common/failure.ts";
import { asArray, asObject, canonical, type JsonObject, parseJson } from "../../common/json.ts";
import { show } from "../../common/text.ts";
import { LISTINGS } from "../../protocol/listings.ts";
import { allowsOtherAttributes, attributesOf } from "../../schema/read/attributes.ts";
import { call } from "../by_hand/call.ts";
import { blockText, endingLine } from "../by_hand/content.ts";
import { mirrorsOf, type Outcome } from "../by_hand/perform.ts";
import { EXIT, type ExitCode } from "../exit_codes.ts";
import type { Invocation } from "../invocation.ts";
import { withoutSecrets } from "../output/errors.ts";
import type { Terminal } from "../output/terminal.ts";
import { AS_TASK, runsToolsAsTasks, taskSupportOf } from "../../protocol/tasks.ts";

const METHOD = "tools/call";

/** `tools call`: calls one tool and prints its result. */
export async function run(invocation: Invocation): Promise<ExitCode> {
  const { terminal, secrets, settings: { "save-to": path } } = invocation;
  const save = path === undefined
    ? undefined
    : (await import("../by_hand/save.ts")).saverFor(invocation, path);
  return await call(invocation, {
    method: METHOD,
    listing: LISTINGS.tools,
    signatureOf: (tool) => ({
      attributes: attributesOf(tool?.inputSchema),
      open: allowsOtherAttributes(tool?.inputSchema),
    }),
    async send({ client, send }, params, tool, written): Promise<Outcome> {
      const { mirrors, problems } = mirrorsOf(client, tool);
      if (problems.length > 0) {
        const message = `The tool ${show(params.name)} is not called: ${problems.join("; ")}.`;
        throw new Failure("failed", message, "The server must correct the tool's input schema.");
      }
      const asTask = !client.era.typesResults && taskSupportOf(tool) === "required" &&
        runsToolsAsTasks(client.greeting.capabilities);
      const sending = send(METHOD, asTask ? { task: AS_TASK, ...params } : params, mirrors);
      await save?.(params, written, sending);
      const answer = await sending;
      const failed = answer.isError === true;
      const result = failed ? withoutSecrets(answer, secrets) : answer;
      return {
        document: result,
        show: () => showResult(terminal, result),
        code: failed ? EXIT.failed : EXIT.ok,
      };
    },
  });
}

function showResult(terminal: Terminal, { content, structuredContent, isError }: JsonObject): void {
  const blocks = asArray(content);
  terminal.printContent(blocks.map((block) => endingLine(blockText(block))));
  if (structuredContent !== undefined) {
    const texts = blocks.filter((block) => asObject(block).type === "text").map(blockText);
    const data = canonical(rounded(structuredContent));
    if (texts.length === 0) terminal.printJson(structuredContent);
    else if (!texts.some((text) => meaningOf(text) === data)) {
      terminal.note("The result also has structured content; --json shows it.");
    }
  } else if (blocks.length === 0) terminal.note("The result has no content.");
  if (isError === true) terminal.error("The tool reported an error.");
}

function meaningOf(text: string): string | undefined {
  try {
    return canonical(parseJson(text));
  } catch {
    return undefined;
  }
}
