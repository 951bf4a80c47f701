import type { Client } from "../client/client.ts";
import { Failure } from "../common/failure.ts";
import type { Snapshot } from "../protocol/snapshot.ts";
import { VERSIONS } from "../protocol/versions.ts";
import type { Target } from "../target/target.ts";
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
  const version = contract?.protocol_version ?? "";
  if (target.protocolVersion === "auto" && VERSIONS.includes(version)) {
    let connected = false;
    try {
      return await withClient(invocation, { ...target, protocolVersion: version }, (client) => {
        connected = true;
        return work(client);
      });
    } catch (error) {
      const mayBeTheVersion = !connected && error instanceof Failure && error.kind === "failed";
      if (!mayBeTheVersion) throw error;
    }
  }
  return await withClient(invocation, target, work);
}
