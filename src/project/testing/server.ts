import type { Client } from "../../client/client.ts";
import { NoReply } from "../../client/replies.ts";
import { readSnapshot } from "../../client/snapshot_file.ts";
import { Failure } from "../../common/failure.ts";
import { fieldsLost } from "../../engine/drift/snapshots.ts";
import type { CaseResult, Run } from "../../engine/model/result.ts";
import type { Reach, Suite } from "../../plan/suite.ts";
import { hasDeclared, type Snapshot } from "../../protocol/snapshot.ts";
import { runSuite } from "../../runner/run.ts";
import { writeFiles } from "../../system/files.ts";
import type { Target } from "../../target/target.ts";
import { Dialer } from "../../transport/dialer.ts";
import { NoAnswer, type TransportKind } from "../../transport/transport.ts";
import type { Context } from "../context.ts";
import type { ContractOrigin } from "../planning.ts";
import { transportContext } from "../server/connection.ts";
import { contractOf, snapshotFiles, withClientFor } from "../server/contract.ts";

/** A server that is ready to be tested. No connection to it is open. */
export interface ServerUnderTest {
  /** What it is held to. */
  contract: Snapshot;
  origin?: ContractOrigin;
  /** Its target has the protocol version that the contract chose, if it chose one. */
  dialer: Dialer;
  transportKind: TransportKind;
  reach: Reach;
}

/** Finds out how the server is reached, and what it publishes unless a snapshot says so. */
export async function meetServer(context: Context, target: Target): Promise<ServerUnderTest> {
  const { settings: { "from-snapshot": storedPath, "snapshot-out": outPath }, log } = context;
  const stored = storedPath === undefined ? undefined : await readSnapshot(storedPath);
  try {
    return await withClientFor(context, target, stored, async (client) => ({
      ...await contractFor(context, client, stored),
      dialer: client.dialer,
      ...over(client.transportKind),
    }));
  } catch (error) {
    if (!stored || outPath !== undefined || !openedBadly(error)) throw error;
    // A bad opening is one more thing for the suite to report.
    log.warn(`The server opens no connection, and is tested as ${storedPath} describes it.`);
    const dialer = new Dialer(target, await transportContext(context, target));
    const transportKind = target.kind === "stdio" ? "stdio" : stored.source.transport ?? "http";
    return { contract: stored, dialer, ...over(transportKind) };
  }
}

/** Runs a suite against a server, as the settings say. */
export function runAgainst(
  { settings, secrets, signal }: Context,
  { dialer, transportKind }: ServerUnderTest,
  suite: Suite,
  onResult?: (result: CaseResult) => void,
): Promise<Run> {
  return runSuite(suite, {
    open: () => dialer.transport(transportKind),
    concurrency: settings.concurrency,
    strict: settings.strict,
    allowWrites: settings["allow-writes"],
    timeoutMs: dialer.target.timeoutMs,
    secrets,
    signal,
    onResult,
  });
}

function over(transportKind: TransportKind): Pick<ServerUnderTest, "transportKind" | "reach"> {
  return { transportKind, reach: transportKind === "http" ? "http" : "channel" };
}

async function contractFor(
  context: Context,
  client: Client,
  stored: Snapshot | undefined,
): Promise<Pick<ServerUnderTest, "contract" | "origin">> {
  if (!stored || context.settings["snapshot-out"] !== undefined) {
    const live = await contractOf(context, client);
    writeFiles(snapshotFiles(context, live));
    if (!stored) return { contract: live, origin: { freshContract: true } };
  }
  const [{ version }, storedVersion] = [client.era, stored.protocol_version];
  if (version === storedVersion) return { contract: stored };
  context.log.warn(`The contract is of ${storedVersion}, but is tested in ${version}.`);
  return {
    contract: {
      ...stored,
      protocol_version: version,
      client_capabilities: hasDeclared(stored) ? client.capabilities : {},
    },
    origin: { absentFields: fieldsLost(storedVersion, version) },
  };
}

/** Whether the server answered in JSON-RPC, but not as an opening must be answered. */
function openedBadly(error: unknown): boolean {
  return error instanceof Failure && error.kind === "failed" &&
    !(error instanceof NoAnswer || error instanceof NoReply);
}
