/** Real data for the arguments of prompts and the variables of templates. */
import { getOwn } from "../../common/json.ts";
import type { Case } from "../../engine/model/case.ts";
import { type Named, promptArguments } from "../../protocol/snapshot.ts";
import { templateVariables } from "../../protocol/uri_template.ts";
import type { Planner } from "../planner.ts";
import { textValues } from "../text_values.ts";
import { bindCases } from "./bindings.ts";
import { keyNamed } from "./key_arguments.ts";
import type { User } from "./links.ts";
import { readName } from "./profile.ts";
import type { Recipes } from "./recipes.ts";

/** A completion is real already, and wins like a value of the user's. */
export function bindPromptsAndTemplates(
  cases: Case[],
  recipes: Recipes,
  { snapshot, options }: Planner,
): void {
  const prompts = new Map(snapshot.prompts.map((it) => [it.name, it]));
  for (const section of ["prompts", "templates"] as const) {
    const bySubject = Map.groupBy(cases, ({ expect, delivery }) => {
      const isCall = (expect.kind === "success" || expect.kind === "rejection") && !delivery.skip;
      return isCall && `${expect.subject.kind}s` === section ? expect.subject.name : undefined;
    });
    bySubject.forEach((own, name) => {
      if (name === undefined) return;
      const completed = getOwn(snapshot.completions?.[section] ?? {}, name);
      const values = getOwn(options.values?.[section] ?? {}, name);
      const given = { ...completed, ...values };
      const template = section === "templates"
        ? { text: name, values: textValues(templateVariables(name), completed, values) }
        : undefined;
      const user = template ? templateUser(name) : promptUser(prompts.get(name)!);
      const wishes = recipes.wishesOf(user, { args: template?.values ?? own[0]!.shared, given });
      bindCases(own, { user, given, wishes, template }, recipes);
    });
  }
}

function promptUser(prompt: Named): User {
  const { noun } = readName(prompt.name);
  const keys = promptArguments(prompt).flatMap(({ name, description = "", required }) => {
    const key = keyNamed(name, description, noun, "get");
    return key ? { ...key, into: [name], required } : [];
  });
  return { noun, keys };
}

/** In notes://folders/{name}/notes/{id}, each variable belongs to the word before it. */
function templateUser(text: string): User {
  const nounBefore = (name: string): string[] => {
    const before = text.slice(0, text.lastIndexOf("{", text.indexOf(name, text.indexOf("{"))));
    const exact = text.includes(`{${name}}`) ? text.slice(0, text.indexOf(`{${name}}`)) : before;
    return readName(exact.replace(/\{.*?\}/g, "").split(/[:/]+/).findLast(Boolean) ?? "").noun;
  };
  const keys = templateVariables(text).flatMap(({ name, required }) => {
    const key = keyNamed(name, "", nounBefore(name), "get");
    return key ? { ...key, into: [name], required } : [];
  });
  // What follows the last variable, as in {id}/history, is not the record itself.
  return { noun: text.endsWith("}") ? keys.at(-1)?.words ?? [] : [], keys, verb: "read" };
}
