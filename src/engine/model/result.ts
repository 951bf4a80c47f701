import type { Subject } from "./expectation.ts";
import type { Finding, Verdict } from "./finding.ts";
import { type Case, type Folder, isFolder } from "./case.ts";
import type { Difference } from "./step.ts";

/** A case, with the folders that it is in, outermost first. */
export interface PlacedCase {
  case: Case;
  folders: Folder[];
}

/** What became of one case. */
export interface CaseResult extends PlacedCase {
  verdict: Verdict;
  findings: Finding[];
  durationMs: number;
  /** Absent when the request was not sent. */
  sent?: Sent;
  /** Set when a tool gave a real answer to the case. */
  answered?: true;
  /** How a step's answer differs, for `--update-expected`. It may hold secrets, so no report shows it. */
  differences?: Difference[];
  /** For each value that was bound as the suite ran: its argument, and where it came from. */
  origins?: { argument: string; origin: string }[];
}

/** What was sent and what came back. The texts hold no secret, and a pass has none of them. */
export interface Sent {
  /** That of an HTTP answer. */
  status?: number;
  /** The message, with its bound values. */
  request?: string;
  /** The words of a refusal, or the kind and size of a success. */
  reply?: string;
}

/** What became of a suite. */
export interface Run {
  /** One for each case, in suite order. */
  results: CaseResult[];
  /** Why the run ended early, with the remaining cases skipped. */
  stopped?: string;
  /** The user ended it. Only the clean-up was still sent. */
  cancelled?: true;
}

/** Every case under the given items, in order, with its place. */
export function placedCases(items: (Folder | Case)[], folders: Folder[] = []): PlacedCase[] {
  return items.flatMap((item) =>
    isFolder(item) ? placedCases(item.items, [...folders, item]) : { case: item, folders }
  );
}

/** The tool whose folder a case is in. */
export function toolOf({ folders }: PlacedCase): Folder["tool"] {
  return folders.find((folder) => folder.tool)?.tool;
}

/** The tool, prompt, resource or template that a case calls. */
export function subjectOf({ expect }: Case): Subject | undefined {
  const calls = "subject" in expect && expect.kind !== "unknown";
  return calls && expect.subject.name !== "" ? expect.subject : undefined;
}

/** What a case is listed under: the tool, prompt or resource that it calls, or else its folder. */
export function groupOf(placed: PlacedCase): string {
  const { step } = placed.case.delivery;
  if (step) return `scenario ${step.scenario}`;
  const subject = subjectOf(placed.case);
  return subject ? `${subject.kind} ${subject.name}` : placed.folders[0]?.name ?? "";
}
