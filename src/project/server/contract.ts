import type { Client } from "../../client/client.ts";
import { discover } from "../../client/discover.ts";
import { readSnapshot, refusePartial, snapshotDocument } from "../../client/snapshot_file.ts";
import { Failure } from "../../common/failure.ts";
import { eraOf } from "../../protocol/era.ts";
import type { Snapshot } from "../../protocol/snapshot.ts";
import { VERSIONS } from "../../protocol/versions.ts";
import type { OutputFile } from "../../system/files.ts";
import type { Target } from "../../target/target.ts";
import { NoAnswer } from "../../transport/transport.ts";
import type { Context } from "../context.ts";
import { withClient } from "./connection.ts";
import { narrowPermissions } from "./permissions.ts";
import { hasTarget, resolveTarget } from "./target.ts";

/**
 * Like `withClient`, but in the revision of a stored contract if the server still speaks it and the
 * user has not chosen one: a server may publish other things in another revision.
 */
export async function withClientFor<T>(
  context: Context,
  target: Target,
  contract: Snapshot | undefined,
  work: (client: Client) => Promise<T>,
): Promise<T> {
  for (const protocolVersion of preferredVersions(target, contract)) {
    let connected = false;
    try {
      return await withClient(context, { ...target, protocolVersion }, (client) => {
        connected = true;
        return work(client);
      });
    } catch (error) {
      const mayBeTheVersion = !connected && error instanceof Failure && error.kind === "failed";
      // Only a modern greeting is met with silence by a server that is well.
      const silent = error instanceof NoAnswer && error.reason === "timeout" &&
        eraOf(contract!.protocol_version).name === "legacy";
      if (!mayBeTheVersion || silent) throw error;
    }
  }
  return await withClient(context, target, work);
}

/** The contract's own revision, then any of its era. */
function preferredVersions(target: Target, contract: Snapshot | undefined): string[] {
  if (!contract || target.protocolVersion !== "auto") return [];
  const { name, version } = eraOf(contract.protocol_version);
  return [...VERSIONS.includes(version) ? [version] : [], ...name === "legacy" ? [name] : []];
}

/**
 * What a server publishes, whole, to plan a suite from. With `plain`, and in a snapshot that is kept,
 * it also says what a client that declares nothing is shown.
 */
export async function contractOf(
  context: Context,
  client: Client,
  plain = false,
): Promise<Snapshot> {
  const snapshot = await discover(client, {
    completions: true,
    plain: plain || context.settings["snapshot-out"] !== undefined,
    secrets: context.secrets,
  });
  refusePartial(snapshot);
  for (const warning of snapshot.warnings) context.log.warn(warning);
  return snapshot;
}

/** The contract of `--from-snapshot`, or else what `ask` gets from the server that is named. */
export async function namedContract(
  context: Context,
  ask: (context: Context, client: Client) => Promise<Snapshot>,
): Promise<{ snapshot: Snapshot; target?: Target }> {
  const path = context.settings["from-snapshot"];
  if (path === undefined) {
    const target = await resolveTarget(context);
    const snapshot = await withClient(context, target, (client) => ask(context, client));
    return { snapshot, target };
  }
  if (context.project && hasTarget(context)) return await storedContractAt(context, path);
  if (hasTarget(context)) {
    const hint = "Keep one. To point a snapshot's collection at a server, use generate --base-url.";
    throw new Failure("usage", "--from-snapshot and a live server are two targets.", hint);
  }
  narrowPermissions(context);
  return { snapshot: await readSnapshot(path) };
}

/** A server's listings, whole, without asking it for anything else. */
export async function listingsOf({ secrets }: Context, client: Client): Promise<Snapshot> {
  const snapshot = await discover(client, { completions: false, secrets });
  refusePartial(snapshot);
  return snapshot;
}

/** A project's stored contract, at the address that its server has today. */
async function storedContractAt(
  context: Context,
  path: string,
): Promise<{ snapshot: Snapshot; target: Target }> {
  const target = await resolveTarget(context);
  narrowPermissions(context);
  const stored = await readSnapshot(path);
  const source = target.kind === "http"
    ? { url: target.shownUrl, transport: stored.source.transport }
    : { stdio: target.shownWords[0] ?? "the server" };
  return { snapshot: { ...stored, source }, target };
}

/** The file of `--snapshot-out`, if it was asked for. */
export function snapshotFiles({ settings }: Context, snapshot: Snapshot): OutputFile[] {
  const path = settings["snapshot-out"];
  if (path === undefined) return [];
  return [{ path, content: `${JSON.stringify(snapshotDocument(snapshot), null, 2)}\n` }];
}
