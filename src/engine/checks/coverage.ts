import type { Facts } from "../model/facts.ts";
import { fail, type Finding, pass, skip } from "../model/finding.ts";

const CHECK = "run.answered";

/** Green means that something was tested: a run that selected tools needs an answer from one. */
export function judgeCoverage({ toolCoverage, failed }: Facts): Finding {
  if (toolCoverage === "answered") return pass(CHECK);
  if (toolCoverage === "none") {
    return skip(CHECK, "not-applicable", "no tool ran before this request");
  }
  if (failed) return skip(CHECK, "already-reported", "no tool gave a real answer");
  return fail(CHECK, "no tool gave a real answer, so none was tested; each skipped case says why");
}
