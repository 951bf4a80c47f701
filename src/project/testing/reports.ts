import { incompleteReport, type Report } from "../../report/report.ts";
import { isStream, type OutputFile, writeFiles } from "../../system/files.ts";
import type { Context } from "../context.ts";
import type { OptionName } from "../settings/options.ts";
import type { Settings } from "../settings/settings.ts";

type Format = (reports: Report[]) => Iterable<string>;

/** The format of each report file, by the option that names the file. */
const FORMATS = {
  "report-junit": async () => (await import("../../report/junit.ts")).junitReport,
  "report-html": async () => (await import("../../report/html/page.ts")).htmlReport,
  "report-markdown": async () => (await import("../../report/summary.ts")).markdownReport,
  "report-github": async () => (await import("../../report/annotations.ts")).githubAnnotations,
} satisfies Partial<Record<OptionName, () => Promise<Format>>>;

/** Writes the reports that the settings ask for. */
export async function writeReports({ settings, log }: Context, reports: Report[]): Promise<void> {
  const files = await reportFiles(settings, reports);
  writeFiles(files);
  if (files.length > 0) log.note(`Wrote ${files.map(({ path }) => path).join(", ")}.`);
}

/** Puts incomplete reports in place at once, so that a killed run leaves no earlier green one. */
export async function startReports(
  settings: Settings,
  problem = "The run did not come to its end.",
): Promise<void> {
  const files = await reportFiles(settings, [incompleteReport(problem)]);
  // What goes into a pipe cannot be taken back.
  writeFiles(files.filter(({ path }) => !isStream(path)));
}

async function reportFiles(settings: Settings, reports: Report[]): Promise<OutputFile[]> {
  const files: OutputFile[] = [];
  for (const [name, load] of Object.entries(FORMATS)) {
    const path = settings[name as keyof typeof FORMATS];
    if (path !== undefined) files.push({ path, content: (await load())(reports) });
  }
  return files;
}
