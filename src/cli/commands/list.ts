import type { Client, Listed } from "../../client/client.ts";
import { warningsAbout } from "../../client/published.ts";
import { parseExactJson, rounded } from "../../common/exact_json.ts";
import { Failure } from "../../common/failure.ts";
import { asString, type JsonObject } from "../../common/json.ts";
import { clip, counted, oneLine, show } from "../../common/text.ts";
import { type Listing, LISTINGS } from "../../protocol/listings.ts";
import { advertises } from "../../protocol/snapshot.ts";
import { labelOf, LEGEND, needsLegend } from "../by_hand/entries.ts";
import { mirrorsOf, perform } from "../by_hand/perform.ts";
import { EXIT, type ExitCode } from "../exit_codes.ts";
import type { Invocation } from "../invocation.ts";
import { columns } from "../output/layout.ts";
import type { Terminal } from "../output/terminal.ts";

const DESCRIPTION_LENGTH = 80;

/** The four `list` commands. Each is named after its method. */
export function run(invocation: Invocation): Promise<ExitCode> {
  const { command, terminal, secrets } = invocation;
  const method = command.name.replaceAll(" ", "/");
  const listing = Object.values(LISTINGS).find((candidate) => candidate.method === method)!;
  return perform(invocation, () => async ({ client }) => {
    const listed = await client.list(listing, { parse: parseExactJson });
    for (const warning of warningsAbout(listed)) terminal.warn(warning);
    const partial = gapIn(listed, client, invocation);
    const usable = listed.entries
      .filter((entry) => listing.name !== "tools" || isUsable(entry, client, terminal));
    const entries = secrets.redactData(usable);
    return {
      document: { [listing.field]: entries, partial },
      show: () => showEntries(terminal, listing, entries),
      code: partial === undefined ? EXIT.ok : EXIT.partial,
    };
  });
}

/** Why a list is only part of what the server has. Throws when the server gave none of it. */
function gapIn(
  { listing: { method, capability }, entries, incomplete, unsupported }: Listed,
  client: Client,
  { terminal, secrets }: Invocation,
): string | undefined {
  if (unsupported) terminal.warn(`The server does not implement ${method}.`);
  if (incomplete === undefined) return undefined;
  if (entries.length > 0) {
    terminal.warn(`The list is incomplete: ${incomplete}`);
    return secrets.redact(incomplete);
  }
  if (advertises(client.greeting.capabilities, capability)) {
    throw new Failure("failed", `There is no list: ${incomplete}`);
  }
  terminal.warn(`The server does not advertise ${capability}.`);
  return undefined;
}

function isUsable(tool: JsonObject, client: Client, terminal: Terminal): boolean {
  const { problems } = mirrorsOf(client, tool);
  if (problems.length === 0) return true;
  terminal.warn(`The tool ${show(tool.name)} is left out: ${problems.join("; ")}.`);
  return false;
}

function showEntries(terminal: Terminal, listing: Listing, entries: JsonObject[]): void {
  const rows = rounded(entries).map((entry) => {
    const details = listing.identity === "name" ? [] : [entry.name, entry.mimeType];
    const [gist] = (asString(entry.description) ?? asString(entry.title) ?? "").trim().split("\n");
    return [
      labelOf(listing.name, entry),
      ...details.map((detail) => oneLine(asString(detail) ?? "")),
      clip(oneLine(gist!), DESCRIPTION_LENGTH),
    ];
  });
  const lines = columns(rows, (cell, column) => column === 0 ? terminal.paint("cyan", cell) : cell);
  for (const line of lines) terminal.print(line);
  const legend = needsLegend(rows.map(([label]) => label!)) ? ` ${LEGEND}` : "";
  terminal.note(counted(entries.length, listing.noun) + legend);
}
