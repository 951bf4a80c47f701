import { readSnapshot, snapshotDocument } from "../../client/snapshot_file.ts";
import { Failure } from "../../common/failure.ts";
import { asString } from "../../common/json.ts";
import { harmless, oneLine } from "../../common/text.ts";
import { narrowPermissions } from "../../project/server/permissions.ts";
import { hasTarget } from "../../project/server/target.ts";
import { eraOf } from "../../protocol/era.ts";
import { type Listing, LISTINGS } from "../../protocol/listings.ts";
import { offers, serverName, type Snapshot } from "../../protocol/snapshot.ts";
import { labelOf, LEGEND, needsLegend } from "../by_hand/entries.ts";
import { conclude, type Outcome, perform } from "../by_hand/perform.ts";
import { EXIT, type ExitCode } from "../exit_codes.ts";
import type { Invocation } from "../invocation.ts";
import type { Terminal } from "../output/terminal.ts";

/** `inspect`: shows what a server, or a snapshot of one, offers. */
export async function run(invocation: Invocation): Promise<ExitCode> {
  const { settings, terminal } = invocation;
  const path = settings["from-snapshot"];
  if (path === undefined) {
    return await perform(
      invocation,
      () => async ({ snapshot }) => outcomeOf(await snapshot(), terminal),
    );
  }
  if (hasTarget(invocation)) {
    const message = "Both a server and --from-snapshot are given.";
    throw new Failure("usage", message, 'Keep one of them; "diff" compares the two.');
  }
  narrowPermissions(invocation);
  return conclude(invocation, outcomeOf(await readSnapshot(path), terminal));
}

function outcomeOf(snapshot: Snapshot, terminal: Terminal): Outcome {
  for (const warning of snapshot.warnings) terminal.warn(warning);
  const failed = Object.values(LISTINGS).filter(({ name }) => snapshot.partial?.[name]);
  for (const { name, method } of failed) {
    terminal.warn(`This is partial, because ${method} failed: ${snapshot.partial![name]}`);
  }
  return {
    document: snapshotDocument(snapshot),
    show: () => showSnapshot(terminal, snapshot),
    code: failed.length > 0 ? EXIT.partial : EXIT.ok,
  };
}

function showSnapshot(terminal: Terminal, snapshot: Snapshot): void {
  const title = `${serverName(snapshot)} ${asString(snapshot.server_info.version) ?? ""}`;
  terminal.print(terminal.paint("bold", oneLine(title).trimEnd()));
  const facts = {
    protocol: snapshot.protocol_version,
    era: eraOf(snapshot.protocol_version).name,
    "also speaks": snapshot.supported_versions
      ?.filter((version) => version !== snapshot.protocol_version).join(", "),
    capabilities: Object.keys(snapshot.capabilities).sort().join(", ") || "none",
  };
  for (const [name, value] of Object.entries(facts)) {
    if (value) terminal.print(`${name}: ${oneLine(value)}`);
  }
  if (snapshot.instructions) {
    const indented = harmless(snapshot.instructions).trim().replace(/\n(?=.)/g, "\n  ");
    terminal.print(`instructions: ${indented}`);
  }

  let marked = false;
  for (const listing of Object.values(LISTINGS)) {
    terminal.print(`\n${terminal.paint("bold", headingOf(listing, snapshot))}`);
    const labels = snapshot[listing.name].map((entry) => labelOf(listing.name, entry));
    for (const label of labels) terminal.print(`- ${label}`);
    marked ||= needsLegend(labels);
  }
  if (marked) terminal.print(`\n${LEGEND}`);
}

function headingOf({ name, noun }: Listing, snapshot: Snapshot): string {
  const title = `${noun[0]!.toUpperCase()}${noun.slice(1)}s`;
  const count = snapshot[name].length;
  if (snapshot.partial?.[name]) return `${title} (${count}, partial):`;
  if (snapshot.unsupported?.includes(name)) return `${title}: not implemented`;
  if (!offers(snapshot, name)) return `${title}: not advertised`;
  return `${title} (${count}):`;
}
