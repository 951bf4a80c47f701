import { readSnapshot } from "../../client/snapshot_file.ts";
import { Failure } from "../../common/failure.ts";
import { type OutputFile, writeFiles } from "../../system/files.ts";
import { shellQuote } from "../../common/shell.ts";
import { oneLine } from "../../common/text.ts";
import { collectionOf } from "../../postman/collection.ts";
import { environmentOf } from "../../postman/environment.ts";
import { serverName, type Snapshot } from "../../protocol/snapshot.ts";
import { casesIn } from "../../engine/model/case.ts";
import type { Target } from "../../target/target.ts";
import { hearInterruption } from "../../transport/waiting.ts";
import { collectionAddress, needsBridge } from "../collection_address.ts";
import { argumentJudge, outputPaths, storedEnvironment } from "../collection_files.ts";
import { withClient } from "../connection.ts";
import { filesGiven, requireDistinctFiles } from "../distinct_files.ts";
import { EXIT, type ExitCode, type Invocation } from "../invocation.ts";
import { GROUPS } from "../options.ts";
import { narrowPermissions } from "../permissions.ts";
import { contractOf, planFromOptions, reportCoverage, snapshotFiles } from "../planning.ts";
import { optionFlags, targetFlags } from "../target_flags.ts";
import { hasTarget, resolveTarget } from "../target_options.ts";

const OWNER_ONLY = 0o600;
const NOTICEABLE_MS = 100;

/** Writes the Postman collection that tests a server, and its environment. */
export async function run(invocation: Invocation): Promise<ExitCode> {
  const { options, terminal } = invocation;
  const { snapshot, target } = await contract(invocation);
  const paths = outputPaths(options, snapshot);
  requireDistinctFiles({
    ...filesGiven(options),
    "--output": paths.collection,
    "--environment-out": paths.environment,
    "--snapshot-out": options["snapshot-out"] === options["from-snapshot"]
      ? undefined
      : options["snapshot-out"],
  });

  const planningStarted = performance.now();
  const suite = await planFromOptions(
    invocation,
    snapshot,
    needsBridge(snapshot) ? "bridge" : "http",
  );
  const name = options.name ?? `${oneLine(serverName(snapshot))} (MCP)`;
  const collection = collectionOf(suite, snapshot, {
    name,
    ...await collectionAddress(invocation, snapshot, target),
    bodyVariables: options["body-variables"],
    allowWrites: options["allow-writes"],
    strict: options.strict,
  });
  const environment = environmentOf(
    name,
    collection.environment,
    await storedEnvironment(paths.environment),
    argumentJudge(snapshot, suite.values),
    target?.kind === "http" && options["base-url"] === undefined ? target.urlSecrets : undefined,
  );

  const mode = options["embed-header-values"] ? OWNER_ONLY : undefined;
  const files: OutputFile[] = [{ path: paths.environment, content: environment.text, mode }];
  if (paths.collection !== "-") {
    files.unshift({ path: paths.collection, content: collection.text, mode });
  }
  files.push(...snapshotFiles(invocation, snapshot));
  // Planning never yields. After a short plan, listening for Ctrl+C is not worth its time.
  if (performance.now() - planningStarted > NOTICEABLE_MS) {
    await hearInterruption(invocation.signal);
  }
  invocation.signal.throwIfAborted();
  writeFiles(files);
  if (paths.collection === "-") terminal.printContent(collection.text);
  else if (options.json) {
    terminal.printJson({ ...paths, requests: casesIn(suite.folders).length, ...suite.coverage });
  }

  for (const warning of environment.warnings) terminal.warn(warning);
  reportCoverage(invocation, suite);
  terminal.note(`Wrote ${files.map(({ path }) => path).join(", ")}`);
  terminal.note(nextSteps(invocation, snapshot, target, paths, environment.emptySecrets));
  return EXIT.ok;
}

async function contract(invocation: Invocation): Promise<{ snapshot: Snapshot; target?: Target }> {
  const path = invocation.options["from-snapshot"];
  if (path === undefined) {
    const target = await resolveTarget(invocation);
    const snapshot = await withClient(
      invocation,
      target,
      (client) => contractOf(invocation, client),
    );
    return { snapshot, target };
  }
  if (hasTarget(invocation)) {
    const hint = "Keep one. To point a snapshot's collection at a server, use --base-url.";
    throw new Failure("usage", "--from-snapshot and a live server are two targets.", hint);
  }
  narrowPermissions(invocation);
  return { snapshot: await readSnapshot(path) };
}

/** The commands that run the collection, ready to paste. */
function nextSteps(
  invocation: Invocation,
  snapshot: Snapshot,
  target: Target | undefined,
  paths: { collection: string; environment: string },
  emptySecrets: string[],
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
  const { port, hostname } = URL.parse(invocation.options["base-url"] ?? "") ?? {};
  const local = port && (hostname === "localhost" || hostname === "127.0.0.1");
  const shaping = GROUPS.suite.filter((name) => name !== "snapshot-out");
  const direct = `mcp2postman test ${flags} ${optionFlags(invocation.options, shaping)}`.trimEnd();
  return `Postman cannot speak ${stdio ? "stdio" : "the HTTP+SSE transport"}. ` +
    `Serve it through the bridge, then run the collection:\n` +
    `  mcp2postman bridge ${flags} --port ${local ? port : 3000}\n${newman}\n` +
    `Or run the same tests without Postman:\n  ${direct}`;
}
