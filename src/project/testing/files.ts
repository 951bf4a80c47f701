import { formatBaseline } from "../../baseline/baseline.ts";
import { updatedEntries } from "../../baseline/update.ts";
import { counted } from "../../common/text.ts";
import type { Snapshot } from "../../protocol/snapshot.ts";
import type { Report } from "../../report/report.ts";
import { readTextIfPresent, writeFiles } from "../../system/files.ts";
import { lockFile } from "../../system/lock.ts";
import type { Context } from "../context.ts";
import { baselineOf } from "../planning.ts";
import { filesGiven, requireDistinctFiles } from "../settings/distinct_files.ts";
import type { Settings } from "../settings/settings.ts";

/** Refuses, before anything is sent or written, settings that would write over another file. */
export function checkFileOptions(settings: Settings): void {
  // These two may be one file, which then grows as more values are needed.
  requireDistinctFiles({ ...filesGiven(settings), "--values": undefined });
  requireDistinctFiles({ ...filesGiven(settings), "--values-out": undefined });
}

/** Records the run's failures for `--update-baseline`, or else says when that would tidy up. */
export async function writeBaseline(context: Context, report: Report): Promise<void> {
  const { settings: { baseline: path, "update-baseline": update }, log } = context;
  const { results, stale, problems } = report;
  if (path === undefined) return;
  if (!update) {
    const count = stale.passing.length + stale.orphaned.length;
    const entries = counted(count, "entry", "entries");
    if (count > 0) log.note(`--update-baseline takes ${entries} out of ${path}.`);
  } else if (problems.length > 0) {
    log.warn(`${path} is left as it was: the run was not whole.`);
  } else {
    using _lock = await lockFile(path);
    // Read again, since another shard may have written it during the run.
    const entries = updatedEntries(await baselineOf(context) ?? new Map(), results, stale);
    writeFiles([{ path, content: formatBaseline(entries) }]);
    log.note(`Wrote ${path}, with ${counted(entries.length, "known failure")}.`);
  }
}

/** Adds to the file of `--values-out` what the server wants values for. */
export async function writeValues(
  { settings: { "values-out": path }, log, secrets }: Context,
  { results }: Report,
  contract: Snapshot,
): Promise<void> {
  if (path === undefined) return;
  const { valuesWanted } = await import("../../values/wanted.ts");
  const { withBlanks } = await import("../../values/blanks.ts");
  const wanted = valuesWanted(results, contract, secrets);
  const existing = readTextIfPresent(path, "values file");
  const content = await withBlanks(existing, wanted, path);
  if (content !== existing) writeFiles([{ path, content }]);
  const done = content === existing ? `There is nothing to add to ${path}.` : `Wrote ${path}.`;
  const advice = wanted.length > 0
    ? "Fill in the arguments that are commented out, and pass it to --values."
    : "No call was refused for its values.";
  log.note(`${done} ${advice}`);
}
