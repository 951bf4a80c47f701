import { Failure } from "../common/failure.ts";
import { readText } from "../system/files.ts";
import type { JsonObject } from "../common/json.ts";
import { parseRoundedJsonc } from "../system/jsonc.ts";
import { eraOf } from "../protocol/era.ts";
import { type ListingName, LISTINGS } from "../protocol/listings.ts";
import { offers, type Snapshot, SNAPSHOT_FORMAT } from "../protocol/snapshot.ts";

/** Reads a snapshot file, ours or one of mcp2postman 1.0. A partial one is refused. */
export async function readSnapshot(path: string): Promise<Snapshot> {
  const document = await parseRoundedJsonc(readText(path, "snapshot"), path);
  const { snapshotFrom } = await import("./snapshot_shape.ts");
  const snapshot = snapshotFrom(document, path);
  refusePartial(snapshot);
  return snapshot;
}

/** What goes in a snapshot file. A count is null for a capability that is not advertised. */
export function snapshotDocument(snapshot: Snapshot): JsonObject {
  const counts: JsonObject = {};
  for (const { name } of Object.values(LISTINGS)) {
    counts[name] = offers(snapshot, name) ? snapshot[name].length : null;
  }
  const era = eraOf(snapshot.protocol_version).name;
  return { ...snapshot, era, counts, format: SNAPSHOT_FORMAT };
}

/** Throws when a listing failed: a suite built on the rest would look whole, and not be. */
export function refusePartial(snapshot: Snapshot): void {
  const failed = Object.entries(snapshot.partial ?? {})
    .map(([name, reason]) => `\n  ${LISTINGS[name as ListingName].method}: ${reason}`);
  if (failed.length === 0) return;
  throw new Failure(
    "partial",
    `The snapshot is partial, so nothing is built on it. These listings failed:${failed.join("")}`,
    "Fix the listing and ask the server again. `mcp2postman inspect` shows what it does list.",
  );
}
