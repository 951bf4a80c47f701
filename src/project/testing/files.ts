import { type Baseline, formatBaseline } from "../../baseline/baseline.ts";
import { updatedEntries } from "../../baseline/update.ts";
import { Failure } from "../../common/failure.ts";
import { counted } from "../../common/text.ts";
import type { Snapshot } from "../../protocol/snapshot.ts";
import type { Report } from "../../report/report.ts";
import { type OutputFile, readTextIfPresent, writeFiles } from "../../system/files.ts";
import type { Context } from "../context.ts";
import { filesGiven, requireDistinctFiles } from "../settings/distinct_files.ts";
import type { Settings } from "../settings/settings.ts";

/** Refuses, before anything is sent, options that would write nowhere or over another file. */
export function checkFileOptions(settings: Settings): void {
  if (settings["update-baseline"] && settings.baseline === undefined) {
    throw new Failure("usage", "--update-baseline has no file to write.", "Add --baseline FILE.");
  }
  // These two may be one file, which then grows as more values are needed.
  requireDistinctFiles({ ...filesGiven(settings), "--values": undefined });
  requireDistinctFiles({ ...filesGiven(settings), "--values-out": undefined });
}

/** Writes the reports that the options ask for. */
export async function writeReports(
  { settings, log }: Context,
  report: Report,
): Promise<void> {
  const { "report-junit": junit, "report-html": html } = settings;
  const files: OutputFile[] = [];
  if (junit !== undefined) {
    const { junitReport } = await import("../../report/junit.ts");
    files.push({ path: junit, content: junitReport(report) });
  }
  if (html !== undefined) {
    const { htmlReport } = await import("../../report/html.ts");
    files.push({ path: html, content: htmlReport(report) });
  }
  writeFiles(files);
  for (const { path } of files) log.note(`Wrote ${path}.`);
}

/** Records the run's failures for `--update-baseline`, or else says when that would tidy up. */
export function writeBaseline(
  { settings, log }: Context,
  report: Report,
  old: Baseline,
): void {
  const { results, stale, problems } = report;
  const path = settings.baseline!;
  if (!settings["update-baseline"]) {
    const count = stale.passing.length + stale.orphaned.length;
    const entries = counted(count, "entry", "entries");
    if (count > 0) log.note(`--update-baseline takes ${entries} out of ${path}.`);
  } else if (problems.length > 0) {
    log.warn(`${path} is left as it was: the run was not whole.`);
  } else {
    const entries = updatedEntries(old, results, stale);
    writeFiles([{ path, content: formatBaseline(entries) }]);
    log.note(`Wrote ${path}, with ${counted(entries.length, "known failure")}.`);
  }
}

/** Adds to the file of `--values-out` what the server wants values for, or else offers to. */
export async function writeValues(
  { settings: { "values-out": path }, log, secrets }: Context,
  { results }: Report,
  contract: Snapshot,
): Promise<void> {
  if (path === undefined) {
    const needed = results.some(({ findings }) =>
      findings.some(({ check, verdict }) => check === "call.needs-values" && verdict === "fail")
    );
    if (needed) log.note("Add --values-out FILE to get a values file to fill in.");
    return;
  }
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
