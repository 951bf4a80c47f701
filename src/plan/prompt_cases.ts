import type { Expectation, Subject } from "../engine/model/expectation.ts";
import { asString, getOwn, type JsonObject } from "../common/json.ts";
import { type Named, offers, type PromptArgument, promptArguments } from "../protocol/snapshot.ts";
import { promptBindings } from "./given_values.ts";
import { folder, label, type Planner, REFUSED } from "./planner.ts";
import type { Case, Folder } from "../engine/model/case.ts";
import { textValues } from "./text_values.ts";
import { UNKNOWN_NAME } from "./tool_cases.ts";

/** The folder "03 Prompts". */
export function promptsFolder(planner: Planner): Folder | undefined {
  if (!planner.options.prompts || !offers(planner.snapshot, "prompts")) return undefined;
  return folder({ name: "03 Prompts" }, [
    planner.listing("prompts"),
    ...planner.snapshot.prompts.flatMap((it) => casesOf(it, planner)),
    planner.options.protocolTests && planner.case(
      `prompts/get unknown prompt${REFUSED}`,
      planner.request("prompts/get", { name: UNKNOWN_NAME }),
      { kind: "unknown", subject: { kind: "prompt", name: UNKNOWN_NAME } },
    ),
  ]);
}

function casesOf(prompt: Named, planner: Planner): Case[] {
  const { options, snapshot } = planner;
  const subject: Subject = { kind: "prompt", name: prompt.name };
  const all = promptArguments(prompt);
  const required = all.filter((argument) => argument.required);
  const optional = all.filter((argument) => !argument.required).map(({ name }) => name);
  const given = getOwn(options.values?.prompts ?? {}, prompt.name) ?? {};
  const shared = textValues(all, getOwn(snapshot.completions?.prompts ?? {}, prompt.name), given);
  const isSent = ({ name }: PromptArgument): boolean => Object.hasOwn(shared, name);
  for (const { name } of all.filter((it) => !isSent(it))) {
    planner.leaveOut(subject, `optional '${name}'`, "harm");
  }
  const valuesOf = (chosen: PromptArgument[]): JsonObject =>
    Object.fromEntries(chosen.filter(isSent).map(({ name }) => [name, shared[name]]));
  const make = (what: string, chosen: PromptArgument[], expect: Expectation): Case => {
    const args = valuesOf(chosen);
    const body = planner.request("prompts/get", { name: prompt.name, arguments: args });
    const delivery = promptBindings(args, given, options.values?.sources ?? new Map());
    const made = planner.case(
      `prompts/get ${label(prompt.name)} - ${what}`,
      body,
      expect,
      delivery,
    );
    return { ...made, shared, description: asString(prompt.description) };
  };

  const simplest = optional.length > 0 ? "required arguments only" : "all arguments";
  const invented = all.some(({ name }) => getOwn(given, name) === undefined);
  const cases = [make(simplest, required, { kind: "success", subject, control: true, invented })];
  if (optional.length > 0) {
    const fuller = { varies: optional, adds: true, invented };
    cases.push(make("all arguments", all, { kind: "success", subject, ...fuller }));
  }
  for (const missing of options.negativeTests ? required : []) {
    cases.push(make(
      `missing required '${label(missing.name)}'${REFUSED}`,
      required.filter((argument) => argument !== missing),
      { kind: "rejection", subject, rule: "required", path: [missing.name] },
    ));
  }
  return cases;
}
