import { counted, oneLine } from "../../common/text.ts";
import { casesIn } from "../../engine/model/case.ts";
import type { Suite } from "../../plan/suite.ts";
import type { Invocation } from "../invocation.ts";

const MOST_NAMED = 30;
const WHY_CUT = {
  budget: "over the budget",
  unproved: "could not be proved",
  given: "cannot go with your values",
  harm: "could do harm",
};
const MOST_CUTS = 5;

/** Says what a suite covers, what it leaves out, and which tools it does not call. */
export function reportCoverage({ terminal, command }: Invocation, suite: Suite): void {
  const { tools, validCases, invalidCases, switchedOff, leftOut } = suite.coverage;
  const cases = casesIn(suite.folders);
  const [requests, steps] = [cases.length, cases.filter(({ delivery }) => delivery.step).length];
  const kinds = [
    counted(validCases, "valid call"),
    counted(invalidCases, "invalid call"),
    ...steps > 0 ? [counted(steps, "step")] : [],
    counted(requests - validCases - invalidCases - steps, "other"),
  ];
  terminal.note(
    steps === requests
      ? `${counted(steps, "step")}, and no generated case.`
      : `${counted(requests, "request")} for ${counted(tools, "tool")}: ${kinds.join(", ")}.`,
  );

  const cuts: string[] = [];
  // What was held back for safety matters most, and the list is cut short.
  const ordered = leftOut.toSorted((a, b) => +(b.why === "harm") - +(a.why === "harm"));
  for (const { subject, what, why } of ordered) {
    const text = oneLine(`${subject.kind} ${subject.name}: ${what}`);
    if (why === "unusable") terminal.warn(`Left out for ${text}`);
    else cuts.push(`${text} (${WHY_CUT[why]})`);
  }
  if (cuts.length > 0) terminal.note(`Left out:\n  ${firstOf(cuts, MOST_CUTS).join("\n  ")}`);
  for (const cut of cuts.slice(MOST_CUTS)) terminal.debug(`Left out for ${cut}`);

  const directOnly = firstOf((suite.coverage.directOnly ?? []).map(oneLine), MOST_NAMED);
  if (directOnly.length > 0) {
    terminal.note(
      `Only "test" covers, as Postman cannot keep a stream open: ${directOnly.join(", ")}.`,
    );
  }
  for (const name of suite.coverage.directOnly?.slice(MOST_NAMED) ?? []) {
    terminal.debug(`Only "test" covers: ${oneLine(name)}`);
  }

  if (switchedOff.length === 0) return;
  const names = firstOf(switchedOff.map(oneLine), MOST_NAMED).join(", ");
  const atRunTime = command.name === "generate" ? ", or set the variable allowWrites to true" : "";
  terminal.note(`Switched off, as not plainly read-only by readOnlyHint and name: ${names}.`);
  terminal.note(
    `To call tools that may write, use --allow-writes or --allow-tool GLOB${atRunTime}.`,
  );
  for (const name of switchedOff.slice(MOST_NAMED)) {
    terminal.debug(`Switched off: ${oneLine(name)}`);
  }
}

function firstOf(items: string[], most: number): string[] {
  if (items.length <= most) return items;
  return [...items.slice(0, most), `and ${items.length - most} more, which --debug lists`];
}
