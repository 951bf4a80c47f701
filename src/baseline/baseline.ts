import { type CheckId, CHECKS } from "../engine/model/catalog.ts";
import type { KnownFailure } from "../engine/model/expectation.ts";
import { Failure } from "../common/failure.ts";
import { asObject, getOwn, type Json } from "../common/json.ts";
import { didYouMean } from "../common/suggest.ts";
import { show } from "../common/text.ts";

const BASELINE_FORMAT = "mcp2postman/baseline@1";

/** The failures that are known, by the name of their case. */
export type Baseline = Map<string, KnownFailure[]>;

/** One entry of a baseline file. */
export type BaselineEntry = { case: string; check: CheckId; at?: string; answer?: string };

/** Reads the content of a baseline file. `path` names it in errors. */
export function parseBaseline(document: Json, path: string): Baseline {
  const { format, failures } = asObject(document);
  if (format !== BASELINE_FORMAT || !Array.isArray(failures)) {
    const problem = format === BASELINE_FORMAT
      ? 'it has no "failures" array'
      : `its "format" is ${show(format)}, not "${BASELINE_FORMAT}"`;
    throw new Failure(
      "usage",
      `${path} is not a baseline: ${problem}.`,
      "Write one with: mcp2postman test <target> --baseline FILE --update-baseline",
    );
  }
  const baseline: Baseline = new Map();
  failures.forEach((written, index) => {
    const { case: name, ...known } = readEntry(written, `Entry ${index + 1} of ${path}`);
    if (!baseline.has(name)) baseline.set(name, []);
    baseline.get(name)!.push(known);
  });
  return baseline;
}

function readEntry(written: Json, where: string): BaselineEntry {
  const { case: name, check, at, answer } = asObject(written);
  if (
    typeof name !== "string" || typeof check !== "string" ||
    [at, answer].some((it) => typeof (it ?? "") !== "string")
  ) {
    const hint = 'An entry is { "case": "…", "check": "…" }, with an optional "at" and "answer".';
    throw new Failure("usage", `${where} is malformed.`, hint);
  }
  if (getOwn(CHECKS, check) === undefined) {
    const hint = didYouMean(check, Object.keys(CHECKS)) ?? "docs/checks.md lists the checks.";
    throw new Failure("usage", `${where} names the unknown check ${show(check)}.`, hint);
  }
  return {
    case: name,
    check: check as CheckId,
    ...(typeof at === "string" && { at }),
    ...(typeof answer === "string" && { answer }),
  };
}

/** An entry as one line of JSON. Two entries are the same exactly when their lines are. */
export function lineOf(entry: BaselineEntry): string {
  const at = entry.at === undefined ? "" : `, "at": ${show(entry.at)}`;
  const answer = entry.answer === undefined ? "" : `, "answer": ${show(entry.answer)}`;
  return `{ "case": ${show(entry.case)}, "check": ${show(entry.check)}${at}${answer} }`;
}

/** The text of a baseline file: sorted, with one line for each entry, so that it diffs well. */
export function formatBaseline(entries: BaselineEntry[]): string {
  const lines = [...new Set(entries.map(lineOf))].sort().map((line) => `\n    ${line}`);
  const failures = lines.length === 0 ? "[]" : `[${lines.join(",")}\n  ]`;
  return `{\n  "format": "${BASELINE_FORMAT}",\n  "failures": ${failures}\n}\n`;
}
