import { counted } from "../../common/text.ts";
import type { CaseResult } from "../../engine/model/result.ts";
import { readScenarioFiles, rewriteScenarioFile } from "../../scenarios/files.ts";
import { withChanges } from "../../scenarios/update.ts";
import type { Context } from "../context.ts";

/** Rewrites the expectations that a run has found changed. Returns whether no failure remains. */
export function updateExpected(
  { settings, secrets, log }: Context,
  results: CaseResult[],
): boolean {
  const changes = results.flatMap((result) => {
    const { differences, case: { delivery: { step } } } = result;
    // What the baseline lists is a fault that somebody means to mend, not the new truth.
    const isNew = result.findings.some((it) => it.verdict === "fail" && isDifference(it.check));
    return differences && step && isNew ? { ...step, differences, result } : [];
  });
  const rewritten = new Set<CaseResult>();
  for (const file of changes.length > 0 ? readScenarioFiles(settings.scenarios) : []) {
    const names = new Set(file.scenarios.map(({ name }) => name));
    const own = changes.filter(({ scenario }) => names.has(scenario));
    const { text, made } = withChanges(file, own, secrets);
    if (made.length === 0) continue;
    rewriteScenarioFile(file.path, text);
    log.note(
      `Rewrote what ${counted(made.length, "step expects", "steps expect")} in ${file.path}.`,
    );
    for (const { result } of made) rewritten.add(result);
  }
  if (changes.length === 0) log.note("No expectation has changed.");
  if (rewritten.size < changes.length) {
    log.warn(
      `${counted(changes.length - rewritten.size, "step is", "steps are")} left to you: ` +
        "a rule such as $contains, a {{value}}, an anchor and a setup are never rewritten.",
    );
  }
  return results.every((result) =>
    result.findings.every(({ check, verdict }) =>
      verdict !== "fail" || rewritten.has(result) && isDifference(check)
    )
  );
}

function isDifference(check: string): boolean {
  return check === "step.expect" || check === "step.error";
}
