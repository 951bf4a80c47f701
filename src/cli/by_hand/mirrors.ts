import type { Client } from "../../client/client.ts";
import type { JsonObject } from "../../common/json.ts";
import { readMirrors } from "../../protocol/mirrored_headers.ts";

/** A tool's `x-mcp-header` annotations, which count only on modern Streamable HTTP. */
export function mirrorsOf(client: Client, tool?: JsonObject): ReturnType<typeof readMirrors> {
  const mirrored = client.era.name === "modern" && client.transportKind === "http";
  return readMirrors(mirrored ? tool?.inputSchema : undefined);
}
