import { Failure } from "../common/failure.ts";
import { canonical } from "../common/json.ts";
import { LISTINGS } from "../protocol/listings.ts";
import { advertises, type Named, type Snapshot } from "../protocol/snapshot.ts";
import { Client } from "./client.ts";
import { ClientConnection } from "./connection.ts";

/**
 * How the tools and prompts differ for a client that declares no capability. This ends the given
 * connection, since two copies of a server may want the same lock or port.
 */
export async function plainListings(
  client: Client,
  snapshot: Snapshot,
): Promise<Snapshot["without_capabilities"]> {
  const names = (["tools", "prompts"] as const).filter((it) =>
    advertises(snapshot.capabilities, it)
  );
  if (names.length === 0) return undefined;
  await client.close();
  const { era, greeting } = client;
  const connection = new ClientConnection(client.dialer, client.transportKind, { plain: true });
  const differences: Snapshot["without_capabilities"] = {};
  try {
    const plain = new Client(
      era.hasSessions
        ? await connection.initialize(era.version, true)
        : { connection, era, greeting },
    );
    for (const name of names) {
      const { entries, incomplete } = await plain.list(LISTINGS[name]);
      if (incomplete !== undefined) throw new Failure("failed", incomplete);
      const listed = new Set(entries.map((it) => it.name));
      const known = new Set(snapshot[name].map(meaningOf));
      const lacks = snapshot[name].flatMap((it) => listed.has(it.name) ? [] : it.name);
      const has = (entries as Named[]).filter((it) => !known.has(meaningOf(it)));
      if (lacks.length + has.length > 0) differences[name] = { lacks, has };
    }
  } finally {
    await connection.close();
  }
  return Object.keys(differences).length > 0 ? differences : undefined;
}

function meaningOf(entry: Named): string {
  return canonical({ ...entry, _meta: undefined });
}
