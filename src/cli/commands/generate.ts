import { shellQuote } from "../../common/shell.ts";
import { casesIn } from "../../engine/model/case.ts";
import { checkOwnFiles } from "../../project/file/apply.ts";
import { needsBridge } from "../../project/generating/address.ts";
import { generate, type Generated } from "../../project/generating/generate.ts";
import { targetFlags } from "../../project/server/flags.ts";
import { GROUPS } from "../../project/settings/options.ts";
import { optionFlags } from "../../project/settings/settings.ts";
import { EXIT, type ExitCode } from "../exit_codes.ts";
import { type Invocation, oneServerOf, serversOf } from "../invocation.ts";
import { reportBreakage } from "../output/breakage.ts";
import { reportCoverage } from "../output/coverage.ts";

/** `generate`: writes the collection and its environment, and says how to run them. */
export async function run(invocation: Invocation): Promise<ExitCode> {
  const servers = invocation.settings.json
    ? [await oneServerOf(invocation, '"generate --json"')]
    : await serversOf(invocation);
  checkOwnFiles(servers);
  for (const server of servers) await generateFor(server);
  return EXIT.ok;
}

async function generateFor(invocation: Invocation): Promise<void> {
  const { settings, terminal } = invocation;
  const generated = await generate(invocation);
  const { suite, paths, written, collection, environment } = generated;
  if (paths.collection === "-") terminal.printContent(collection);
  else if (settings.json) {
    terminal.printJson({ ...paths, requests: casesIn(suite.folders).length, ...suite.coverage });
  }

  for (const warning of environment.warnings) terminal.warn(warning);
  reportBreakage(terminal, suite.breakage);
  reportCoverage(invocation, suite);
  terminal.note(`Wrote ${written.join(", ")}`);
  terminal.note(nextSteps(invocation, generated));
}

/** The commands that run the collection, ready to paste. */
function nextSteps(
  invocation: Invocation,
  { snapshot, target, paths, environment: { emptySecrets } }: Generated,
): string {
  const collection = paths.collection === "-" ? "COLLECTION" : shellQuote(paths.collection);
  const secrets = emptySecrets.map((key) => ` --env-var "${key}=…"`).join("");
  // newman would wait for ever on a server that hangs, or asks something in the middle of a call.
  const options = `-e ${shellQuote(paths.environment)} --timeout-request 60000${secrets}`;
  const newman = `  newman run ${collection} ${options}`;
  if (!needsBridge(snapshot)) return `Run it:\n${newman}`;

  const { stdio } = snapshot.source;
  const flags = target
    ? targetFlags(invocation, target)
    : stdio
    ? '--stdio "COMMAND"'
    : "--url URL";
  const { port, hostname } = URL.parse(invocation.settings["base-url"] ?? "") ?? {};
  const local = port && (hostname === "localhost" || hostname === "127.0.0.1");
  const shaping = GROUPS.suite.filter((name) => name !== "snapshot-out");
  const direct = `mcp2postman test ${flags} ${
    optionFlags(invocation.project?.flags ?? invocation.settings, shaping)
  }`.trimEnd();
  return `Postman cannot speak ${stdio ? "stdio" : "the HTTP+SSE transport"}. ` +
    `Serve it through the bridge, then run the collection:\n` +
    `  mcp2postman bridge ${flags} --port ${local ? port : 3000}\n${newman}\n` +
    `Or run the same tests without Postman:\n  ${direct}`;
}
