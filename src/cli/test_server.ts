import { fieldsLost } from "../engine/drift/snapshots.ts";
import type { Client } from "../client/client.ts";
import { NoReply } from "../client/replies.ts";
import { readSnapshot } from "../client/snapshot_file.ts";
import { Failure } from "../common/failure.ts";
import { writeFiles } from "../system/files.ts";
import type { Snapshot } from "../protocol/snapshot.ts";
import type { Target } from "../target/target.ts";
import { Dialer } from "../transport/dialer.ts";
import { NoAnswer, type TransportKind } from "../transport/transport.ts";
import { transportContext } from "./connection.ts";
import { withClientFor } from "./contract_client.ts";
import type { Invocation } from "./invocation.ts";
import { contractOf, type ContractOrigin, snapshotFiles } from "./planning.ts";

/** A server that is ready to be tested. No connection to it is open. */
export interface ServerUnderTest {
  /** What it is held to. */
  contract: Snapshot;
  origin?: ContractOrigin;
  /** Its target has the protocol version that the contract chose, if it chose one. */
  dialer: Dialer;
  transportKind: TransportKind;
}

/** Finds out how the server is reached, and what it publishes unless a snapshot says so. */
export async function meetServer(invocation: Invocation, target: Target): Promise<ServerUnderTest> {
  const { options: { "from-snapshot": storedPath, "snapshot-out": outPath }, terminal } =
    invocation;
  const stored = storedPath === undefined ? undefined : await readSnapshot(storedPath);
  try {
    return await withClientFor(invocation, target, stored, async (client) => ({
      ...await contractFor(invocation, client, stored),
      dialer: client.dialer,
      transportKind: client.transportKind,
    }));
  } catch (error) {
    if (!stored || outPath !== undefined || !openedBadly(error)) throw error;
    // A bad opening is one more thing for the suite to report.
    terminal.warn(`The server opens no connection, and is tested as ${storedPath} describes it.`);
    const dialer = new Dialer(target, await transportContext(invocation, target));
    const transportKind = target.kind === "stdio" ? "stdio" : stored.source.transport ?? "http";
    return { contract: stored, dialer, transportKind };
  }
}

async function contractFor(
  invocation: Invocation,
  client: Client,
  stored: Snapshot | undefined,
): Promise<Pick<ServerUnderTest, "contract" | "origin">> {
  if (!stored || invocation.options["snapshot-out"] !== undefined) {
    const live = await contractOf(invocation, client);
    writeFiles(snapshotFiles(invocation, live));
    if (!stored) return { contract: live, origin: { freshContract: true } };
  }
  const [{ version }, storedVersion] = [client.era, stored.protocol_version];
  if (version === storedVersion) return { contract: stored };
  invocation.terminal.warn(`The contract is of ${storedVersion}, but is tested in ${version}.`);
  return {
    contract: { ...stored, protocol_version: version },
    origin: { absentFields: fieldsLost(storedVersion, version) },
  };
}

/** Whether the server answered in JSON-RPC, but not as an opening must be answered. */
function openedBadly(error: unknown): boolean {
  return error instanceof Failure && error.kind === "failed" &&
    !(error instanceof NoAnswer || error instanceof NoReply);
}
