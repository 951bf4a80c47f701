import { Failure } from "../common/failure.ts";
import { type OutputFile, readTextIfPresent, writeFiles } from "../system/files.ts";
import { counted } from "../common/text.ts";
import type { Snapshot } from "../protocol/snapshot.ts";
import { updatedEntries } from "../baseline/update.ts";
import type { Report } from "../report/report.ts";
import { type Baseline, formatBaseline } from "../baseline/baseline.ts";
import { filesGiven, requireDistinctFiles } from "./distinct_files.ts";
import type { Invocation } from "./invocation.ts";
import type { Options } from "./options.ts";

/** Refuses, before anything is sent, options that would write nowhere or over another file. */
export function checkFileOptions(options: Options): void {
  if (options["update-baseline"] && options.baseline === undefined) {
    throw new Failure("usage", "--update-baseline has no file to write.", "Add --baseline FILE.");
  }
  // These two may be one file, which then grows as more values are needed.
  requireDistinctFiles({ ...filesGiven(options), "--values": undefined });
  requireDistinctFiles({ ...filesGiven(options), "--values-out": undefined });
}

/** Writes the reports that the options ask for. */
export async function writeReports(
  { options, terminal }: Invocation,
  report: Report,
): Promise<void> {
  const { "report-junit": junit, "report-html": html } = options;
  const files: OutputFile[] = [];
  if (junit !== undefined) {
    const { junitReport } = await import("../report/junit.ts");
    files.push({ path: junit, content: junitReport(report) });
  }
  if (html !== undefined) {
    const { htmlReport } = await import("../report/html.ts");
    files.push({ path: html, content: htmlReport(report) });
  }
  writeFiles(files);
  for (const { path } of files) terminal.note(`Wrote ${path}.`);
}

/** Records the run's failures for `--update-baseline`, or else says when that would tidy up. */
export function writeBaseline(
  { options, terminal }: Invocation,
  report: Report,
  old: Baseline,
): void {
  const { results, stale, problems } = report;
  const path = options.baseline!;
  if (!options["update-baseline"]) {
    const count = stale.passing.length + stale.orphaned.length;
    const entries = counted(count, "entry", "entries");
    if (count > 0) terminal.note(`--update-baseline takes ${entries} out of ${path}.`);
  } else if (problems.length > 0) {
    terminal.warn(`${path} is left as it was: the run was not whole.`);
  } else {
    const entries = updatedEntries(old, results, stale);
    writeFiles([{ path, content: formatBaseline(entries) }]);
    terminal.note(`Wrote ${path}, with ${counted(entries.length, "known failure")}.`);
  }
}

/** Adds to the file of `--values-out` what the server wants values for, or else offers to. */
export async function writeValues(
  { options: { "values-out": path }, terminal, secrets }: Invocation,
  { results }: Report,
  contract: Snapshot,
): Promise<void> {
  if (path === undefined) {
    const needed = results.some(({ findings }) =>
      findings.some(({ check, verdict }) => check === "call.needs-values" && verdict === "fail")
    );
    if (needed) terminal.note("Add --values-out FILE to get a values file to fill in.");
    return;
  }
  const { valuesWanted } = await import("../values/wanted.ts");
  const { withBlanks } = await import("../values/blanks.ts");
  const wanted = valuesWanted(results, contract, secrets);
  const existing = readTextIfPresent(path, "values file");
  const content = await withBlanks(existing, wanted, path);
  if (content !== existing) writeFiles([{ path, content }]);
  const done = content === existing ? `There is nothing to add to ${path}.` : `Wrote ${path}.`;
  const advice = wanted.length > 0
    ? "Fill in the arguments that are commented out, and pass it to --values."
    : "No call was refused for its values.";
  terminal.note(`${done} ${advice}`);
}
