import { Failure } from "../common/failure.ts";
import { mapStrings } from "../common/json.ts";
import type { Secrets } from "../common/secrets.ts";
import { shellQuote } from "../common/shell.ts";
import { clip, oneLine } from "../common/text.ts";
import { type Listing, LISTINGS } from "../protocol/listings.ts";
import {
  advertises,
  hasDeclared,
  type Protection,
  type Snapshot,
  type Source,
} from "../protocol/snapshot.ts";
import type { Client, Listed } from "./client.ts";
import { warningsAbout } from "./published.ts";

const LONGEST_WARNING = 400;

/**
 * Asks a server for all that it advertises. A listing that fails is recorded under `partial`.
 * With `plain`, it is asked again by a client that declares nothing, which ends the connection.
 */
export async function discover(
  client: Client,
  options: { completions: boolean; plain?: boolean; secrets: Secrets },
): Promise<Snapshot> {
  const { era, greeting } = client;
  const { secrets } = options;
  const snapshot: Snapshot = {
    protocol_version: era.version,
    ...era.name === "modern" ? { supported_versions: greeting.versions } : {},
    server_info: greeting.serverInfo,
    capabilities: greeting.capabilities,
    instructions: greeting.instructions ?? null,
    client_capabilities: client.capabilities,
    tools: [],
    resources: [],
    resource_templates: [],
    prompts: [],
    source: sourceOf(client),
    warnings: [],
  };
  const warnings: string[] = [];
  for (const listed of await listAll(client)) {
    const { name } = listed.listing;
    Object.assign(snapshot, { [name]: listed.entries });
    if (listed.unsupported) (snapshot.unsupported ??= []).push(name);
    if (listed.incomplete) (snapshot.partial ??= {})[name] = secrets.redact(listed.incomplete);
    warnings.push(...warningsAbout(listed));
  }
  if (options.completions && !snapshot.partial && offersCompletions(client, snapshot)) {
    const { completeArguments } = await import("./completions.ts");
    const completions = await completeArguments(client, snapshot);
    if (completions) snapshot.completions = completions;
  }
  const protection = await client.protection();
  if (protection) snapshot.protection = withPlaceholders(protection, client, secrets);
  if (options.plain && !snapshot.partial && hasDeclared(snapshot)) {
    const { plainListings } = await import("./plain_listings.ts");
    try {
      const differences = await plainListings(client, snapshot);
      if (differences) snapshot.without_capabilities = differences;
    } catch (error) {
      if (!(error instanceof Failure) || error.kind !== "failed") throw error;
      warnings.push(`A client that declares no capability gets no listing: ${error.message}`);
    }
  }
  if (client.strayOutput) warnings.push(client.strayOutput);
  snapshot.warnings = warnings.map((text) => clip(oneLine(secrets.redact(text)), LONGEST_WARNING));
  return secrets.redactData(snapshot);
}

/** Side by side over HTTP. On one shared stream, a faulty id could not be told from the others. */
async function listAll(client: Client): Promise<Listed[]> {
  const listings: Listing[] = Object.values(LISTINGS)
    .filter(({ capability }) => advertises(client.greeting.capabilities, capability));
  if (client.transportKind === "http") return Promise.all(listings.map((it) => client.list(it)));
  const all: Listed[] = [];
  for (const listing of listings) all.push(await client.list(listing));
  return all;
}

/** OAuth's addresses may repeat a secret part of the URL, which a token request cannot do without. */
function withPlaceholders(
  protection: Protection,
  { target }: Client,
  secrets: Secrets,
): Protection {
  const hidden = Object.entries(target.kind === "http" ? target.urlSecrets : {})
    .filter(([, value]) => secrets.redactData(value) !== value);
  return mapStrings(protection, (text) =>
    hidden.reduce(
      (shown, [name, value]) => shown.replaceAll(value, `{{${name}}}`),
      text.replaceAll("{{", "%7B%7B"),
    ));
}

function offersCompletions(client: Client, snapshot: Snapshot): boolean {
  // The first revision has the method, but no capability for it.
  const offered = advertises(snapshot.capabilities, "completions") ||
    client.era.version === "2024-11-05";
  return offered && snapshot.prompts.length + snapshot.resource_templates.length > 0;
}

function sourceOf({ target, shownUrl, transportKind }: Client): Source {
  const source: Source = {};
  if (target.kind === "stdio") source.stdio = shellQuote(target.shownWords[0] ?? "");
  else {
    source.url = shownUrl;
    if (transportKind === "sse") source.transport = "sse";
    const headers = Object.keys(target.headers);
    if (headers.length > 0) source.headers = headers;
  }
  if (target.config) source.config = target.config;
  return source;
}
