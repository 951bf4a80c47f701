import { type Change, failsAt } from "../engine/drift/listings.ts";
import type { DriftLevel } from "../engine/model/expectation.ts";
import type { Json, JsonObject } from "../common/json.ts";
import { clip, counted, oneLine, show } from "../common/text.ts";
import { type CostChange, costChangeText } from "../lint/cost.ts";
import { code, table } from "./markdown.ts";

const CLASSES = ["breaking", "compatible", "wording"] as const;
const LONGEST_VALUE = 160;
/** How much of what two long values share is shown before they part. */
const LEAD_IN = 30;

/** The outcome of comparing two contracts. */
export interface Diff {
  server: string;
  /** The protocol revisions of the two sides. */
  versions: { before: string; after: string };
  level: DriftLevel;
  cost: CostChange;
  /** The gravest first. */
  changes: (Change & { fails: boolean })[];
}

/** Orders changes, and marks those that fail at a level. */
export function graded(changes: Change[], level: DriftLevel): Diff["changes"] {
  return CLASSES.flatMap((kind) => changes.filter((change) => change.class === kind))
    .map((change) => ({ ...change, fails: failsAt(change, level) }));
}

/** The counts of a diff, and whether it fails, in a sentence or two. */
export function conclusionOf({ changes, level, versions }: Diff): string {
  const revisions = versions.before === versions.after
    ? ""
    : ` The protocol revisions differ (${versions.before}, then ${versions.after}).`;
  if (changes.length === 0) return `No changes.${revisions}`;
  const { failing, ...classes } = countsOf(changes);
  const parts = Object.entries(classes).flatMap(([kind, count]) => count ? `${count} ${kind}` : []);
  const verdict = failing === 0 ? "None fails" : failing === 1 ? "1 fails" : `${failing} fail`;
  return `${counted(changes.length, "change")}: ${parts.join(", ")}. ` +
    `${verdict} at --drift ${level}.${revisions}`;
}

/** The old and the new value on one short line each, from just before where they part. */
export function valuesOf({ before, after }: Change): { before?: string; after?: string } {
  const [old, now] = [show(before), show(after)];
  let shared = 0;
  if (Math.max(old.length, now.length) > LONGEST_VALUE) {
    while (shared < old.length && old[shared] === now[shared]) shared++;
  }
  const excerpt = (value: Json | undefined, text: string): string | undefined => {
    if (value === undefined) return undefined;
    const rest = shared > LEAD_IN ? `…${text.slice(shared - LEAD_IN).toWellFormed()}` : text;
    return oneLine(clip(rest, LONGEST_VALUE));
  };
  return { before: excerpt(before, old), after: excerpt(after, now) };
}

/** A diff as the document of `--json`. */
export function diffDocument({ server, versions, level, cost, changes }: Diff): JsonObject {
  const summary = countsOf(changes);
  const ok = summary.failing === 0;
  const format = "mcp2postman/diff@1";
  return { format, server, versions, drift: level, ok, summary, cost, changes };
}

/** A diff as Markdown for a pull request. Whatever the server wrote is inside a code span. */
export function diffMarkdown(diff: Diff): string {
  const versions = { before: code(diff.versions.before), after: code(diff.versions.after) };
  const cost = costChangeText(diff.cost, code);
  const rows = diff.changes.map((change) => {
    const { before, after } = valuesOf(change);
    const what = `${code(change.place)} ${change.summary}`;
    return [change.fails ? "❌" : "", change.class, what, code(before), code(after)];
  });
  return [
    `### Contract of ${code(diff.server)}\n`,
    `${conclusionOf({ ...diff, versions })}\n`,
    ...cost ? [`${cost}\n`] : [],
    ...rows.length > 0
      ? [table(["Fails", "Class", "Change", "Before", "After"], rows, "change")]
      : [],
  ].join("\n");
}

function countsOf(changes: Diff["changes"]): Record<Change["class"] | "failing", number> {
  const counts = { breaking: 0, compatible: 0, wording: 0, failing: 0 };
  for (const change of changes) {
    counts[change.class]++;
    if (change.fails) counts.failing++;
  }
  return counts;
}
