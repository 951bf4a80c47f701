import { oneLine } from "../../common/text.ts";
import type { Suite } from "../../plan/suite.ts";
import { collectionOf } from "../../postman/collection.ts";
import { environmentOf } from "../../postman/environment.ts";
import { serverName, type Snapshot } from "../../protocol/snapshot.ts";
import { type OutputFile, writeFiles } from "../../system/files.ts";
import { hearInterruption } from "../../system/interruption.ts";
import type { Target } from "../../target/target.ts";
import type { Context } from "../context.ts";
import { collectionAddress, needsBridge } from "../generating/address.ts";
import { argumentJudge, outputPaths, storedEnvironment } from "../generating/files.ts";
import { requireSnapshotAt, storedCollection } from "../generating/stored_files.ts";
import { suiteFor } from "../planning.ts";
import { contractOf, namedContract, snapshotFiles } from "../server/contract.ts";
import { filesGiven, requireDistinctFiles } from "../settings/distinct_files.ts";

const OWNER_ONLY = 0o600;
const NOTICEABLE_MS = 100;

/** What {@link generate} made, and from what. */
export interface Generated {
  snapshot: Snapshot;
  /** Absent when the contract came from a snapshot. */
  target?: Target;
  suite: Suite;
  /** A collection whose path is "-" is left to the caller to print. */
  paths: { collection: string; environment: string };
  written: string[];
  collection: Iterable<string>;
  environment: { warnings: string[]; emptySecrets: string[] };
}

/** Writes the Postman collection that tests a server, and its environment. */
export async function generate(context: Context): Promise<Generated> {
  const { settings } = context;
  const { snapshot, target } = await namedContract(
    context,
    // Postman cannot answer in mid-stream, so a legacy collection declares nothing.
    (context, client) => contractOf(context, client, client.era.serverMayAsk),
  );
  const paths = outputPaths(settings, context.project?.server ?? serverName(snapshot));
  requireDistinctFiles({
    ...filesGiven(settings),
    "--output": paths.collection,
    "--environment-out": paths.environment,
    "--snapshot-out": settings["snapshot-out"] === settings["from-snapshot"]
      ? undefined
      : settings["snapshot-out"],
  });

  const planningStarted = performance.now();
  const suite = await suiteFor(
    context,
    snapshot,
    needsBridge(snapshot) ? "bridge" : "http",
    { closedAnswers: true },
    { isDeferred: true },
  );
  const name = settings.name ?? `${oneLine(serverName(snapshot))} (MCP)`;
  const stored = await storedCollection(paths.collection, suite);
  await requireSnapshotAt(settings["snapshot-out"]);
  const collection = collectionOf(suite, snapshot, {
    name,
    ...await collectionAddress(context, snapshot, target),
    embedsSecrets: settings["embed-header-values"],
    bodyVariables: settings["body-variables"],
    allowWrites: settings["allow-writes"],
    strict: settings.strict,
    own: stored?.own,
  });
  const environment = environmentOf(
    name,
    collection.environment,
    await storedEnvironment(paths.environment),
    argumentJudge(snapshot, suite.values),
    target?.kind === "http" && settings["base-url"] === undefined ? target.urlSecrets : undefined,
  );

  const mode = settings["embed-header-values"] ? OWNER_ONLY : undefined;
  const files: OutputFile[] = [{ path: paths.environment, content: environment.text, mode }];
  if (paths.collection !== "-") {
    files.unshift({ path: paths.collection, content: collection.text, mode });
  }
  if (stored?.backup) files.unshift(stored.backup.file);
  files.push(...snapshotFiles(context, snapshot));
  // Planning never yields. After a short plan, listening for Ctrl+C is not worth its time.
  if (performance.now() - planningStarted > NOTICEABLE_MS) {
    await hearInterruption(context.signal);
  }
  context.signal.throwIfAborted();
  writeFiles(files);
  if (stored?.backup) context.log.warn(stored.backup.warning);
  const written = files.map(({ path }) => path);
  return { snapshot, target, suite, paths, written, collection: collection.text, environment };
}
