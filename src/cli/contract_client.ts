import type { Client } from "../client/client.ts";
import { Failure } from "../common/failure.ts";
import { eraOf } from "../protocol/era.ts";
import type { Snapshot } from "../protocol/snapshot.ts";
import { VERSIONS } from "../protocol/versions.ts";
import type { Target } from "../target/target.ts";
import { NoAnswer } from "../transport/transport.ts";
import { withClient } from "./connection.ts";
import type { Invocation } from "./invocation.ts";

/**
 * Like `withClient`, but in the revision of a stored contract if the server still speaks it and the
 * user has not chosen one: a server may publish other things in another revision.
 */
export async function withClientFor<T>(
  invocation: Invocation,
  target: Target,
  contract: Snapshot | undefined,
  work: (client: Client) => Promise<T>,
): Promise<T> {
  for (const protocolVersion of preferredVersions(target, contract)) {
    let connected = false;
    try {
      return await withClient(invocation, { ...target, protocolVersion }, (client) => {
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
  return await withClient(invocation, target, work);
}

/** The contract's own revision, then any of its era. */
function preferredVersions(target: Target, contract: Snapshot | undefined): string[] {
  if (!contract || target.protocolVersion !== "auto") return [];
  const { name, version } = eraOf(contract.protocol_version);
  return [...VERSIONS.includes(version) ? [version] : [], ...name === "legacy" ? [name] : []];
}
