import { type Case, type Folder, isFolder } from "../engine/model/case.ts";
import type { FittedScenario, FittedStep } from "../scenarios/fit.ts";
import { folder, label, type Planner, REFUSED } from "./planner.ts";
import { toolDelivery } from "./tool_cases.ts";

/** The generated folders, with the user's steps among them. The generated cases keep their names. */
export function withSteps(features: Folder[], rules: Folder[], planner: Planner): Folder[] {
  const { steps } = planner.options;
  if (!steps) return [...features, ...rules];
  const { around, scenarios } = steps;
  const casesOf = (list: FittedStep[], prefix: string): Case[] =>
    list.map((step) => stepCase(step, prefix, planner));
  const setup = folder({ name: "00 Setup" }, casesOf(around.steps, "setup -"));
  const own = folder(
    { name: "05 Scenarios" },
    scenarios.map(({ name, steps, cleanup }) =>
      folder({ name: label(name), description: "Run the whole folder, from its first step." }, [
        ...casesOf(steps, `${label(name)} -`),
        ...casesOf(cleanup, `${label(name)} - clean-up:`),
      ])
    ),
  );
  const teardown = folder(
    { name: "90 Teardown of the setup" },
    casesOf(around.cleanup, "teardown -"),
  );
  if (scenarios.some(needsAnswer)) judgeCoverageAfter(own!, features);
  // A folder's number is its place. From 91 on, a case may end the session or the process.
  return [...features, ...rules, setup, own, teardown].flatMap((it) => it ?? [])
    .sort((a, b) => parseInt(a.name) - parseInt(b.name));
}

function needsAnswer({ steps }: FittedScenario): boolean {
  return steps.some(({ tool, expect }) => tool && expect.error === undefined);
}

/** A run whose only answers come from scenarios has tested something too. */
function judgeCoverageAfter(scenarios: Folder, features: Folder[]): void {
  for (const { items } of features) {
    for (const [at, item] of [...items.entries()]) {
      if (isFolder(item)) continue;
      if (item.expect.kind === "listing") item.expect.unusable = item.expect.readers = undefined;
      if (item.expect.kind === "coverage") scenarios.items.push(...items.splice(at, 1));
    }
  }
}

/** A case is named for what it calls, so that a baseline survives a new step above it. */
function stepCase(step: FittedStep, prefix: string, planner: Planner): Case {
  const { method, params, delivery, expect, tool } = step;
  const { kind, name } = expect.subject;
  const verb = { tool: "", resource: "read ", prompt: "prompt " }[kind];
  const { requires, ...made } = planner.case(
    `${prefix} ${verb}${label(name)}${expect.error === undefined ? "" : REFUSED}`,
    planner.request(method, params),
    { ...expect, records: planner.options.steps!.records },
    { ...tool && toolDelivery(tool, planner), ...delivery },
  );
  const asksInMidCall = delivery.answer !== undefined && planner.era.serverMayAsk;
  if (!requires && !(asksInMidCall && planner.options.closedAnswers)) return made;
  // It stays as a skip, so that the steps after it are held back, and each run says what is left.
  const why = "Postman cannot answer a legacy server that asks in mid-call" +
    (delivery.cleanup ? ", so what it would clean up stays" : "");
  planner.leaveOut(expect.subject, `the step at ${expect.place}, as ${why}`, "unusable");
  return { ...made, delivery: { ...made.delivery, skip: `only "test" sends this step: ${why}` } };
}
