import { readSnapshot } from "../../client/snapshot_file.ts";
import { Failure } from "../../common/failure.ts";
import { oneLine } from "../../common/text.ts";
import { compareSnapshots } from "../../engine/drift/snapshots.ts";
import { costChange, costChangeText } from "../../lint/cost.ts";
import { narrowPermissions } from "../../project/server/permissions.ts";
import { hasTarget, resolveTarget } from "../../project/server/target.ts";
import { hasDeclared, plainView, serverName, type Snapshot } from "../../protocol/snapshot.ts";
import {
  conclusionOf,
  type Diff,
  diffDocument,
  diffMarkdown,
  graded,
  valuesOf,
} from "../../report/diff.ts";
import { EXIT, type ExitCode } from "../exit_codes.ts";
import type { Invocation } from "../invocation.ts";
import { requireOneFormat } from "../output/format.ts";
import type { Paint } from "../output/terminal.ts";

const STYLES = { breaking: "red", compatible: "yellow", wording: "dim" } as const;
const CLASS_WIDTH = "compatible".length;

/** `diff OLD [NEW]`: what changed between a snapshot and another, or a live server. */
export async function run(invocation: Invocation): Promise<ExitCode> {
  const { settings, positionals: [oldPath, newPath], terminal } = invocation;
  requireOneFormat(settings);
  if ((newPath !== undefined) === hasTarget(invocation)) {
    const message = newPath === undefined
      ? `There is nothing to compare ${oldPath} with.`
      : "Both a second snapshot and a server were named.";
    throw new Failure(
      "usage",
      message,
      "Give either a second snapshot or a target, such as --url.",
    );
  }
  if (newPath !== undefined) narrowPermissions(invocation);
  const older = await readSnapshot(oldPath!);
  const newer =
    await (newPath === undefined ? liveContract(invocation, older) : readSnapshot(newPath));
  // A server may show more to a client that declares more.
  const alike = hasDeclared(older) === hasDeclared(newer);
  const [before, after] = alike ? [older, newer] : [plainView(older), plainView(newer)];
  const diff: Diff = {
    server: serverName(after),
    versions: { before: before.protocol_version, after: after.protocol_version },
    level: settings.drift,
    cost: invocation.secrets.redactData(costChange(before, after)),
    changes: invocation.secrets.redactData(graded(compareSnapshots(before, after), settings.drift)),
  };
  if (settings.json) terminal.printJson(diffDocument(diff));
  else if (settings.markdown) terminal.printContent(diffMarkdown(diff));
  else terminal.print(textOf(diff, terminal.paint));
  return diff.changes.some((change) => change.fails) ? EXIT.failed : EXIT.ok;
}

async function liveContract(invocation: Invocation, stored: Snapshot): Promise<Snapshot> {
  const target = await resolveTarget(invocation);
  const { contractOf, withClientFor } = await import("../../project/server/contract.ts");
  return withClientFor(
    invocation,
    target,
    stored,
    (client) => contractOf(invocation, client, !hasDeclared(stored)),
  );
}

function textOf(diff: Diff, paint: Paint): string {
  const indent = " ".repeat(CLASS_WIDTH + 4);
  const blocks = diff.changes.map((change) => {
    const { before, after } = valuesOf(change);
    const kind = paint(STYLES[change.class], change.class.padEnd(CLASS_WIDTH));
    return [
      `${change.fails ? paint("red", "✗") : " "} ${kind}  ${
        oneLine(change.place)
      } ${change.summary}\n`,
      before === undefined ? "" : `${indent}${paint("dim", `- ${before}`)}\n`,
      after === undefined ? "" : `${indent}${paint("dim", `+ ${after}`)}\n`,
    ].join("");
  });
  const cost = costChangeText(diff.cost, oneLine);
  const closing = `${cost ? `${cost}\n` : ""}${oneLine(conclusionOf(diff))}`;
  return `${blocks.join("")}${blocks.length > 0 ? "\n" : ""}${closing}`;
}
