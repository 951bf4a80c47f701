import type { Json, JsonObject } from "../common/json.ts";
import { didYouMean } from "../common/suggest.ts";
import { brief } from "../common/text.ts";
import { promptArguments, type Snapshot } from "../protocol/snapshot.ts";
import { templateVariables } from "../protocol/uri_template.ts";

/** A prompt or a template that a values file can name, and what is wrong with the values for it. */
export interface Receiver {
  key: string;
  problems(given: JsonObject): string[];
}

/** The prompts, by name. Of two with one name, the first stands. */
export function promptReceivers({ prompts }: Snapshot): Map<string, Receiver> {
  return new Map(
    prompts.toReversed().map((prompt) => [prompt.name, {
      key: prompt.name,
      problems: (given) =>
        misfits(
          given,
          promptArguments(prompt).map(({ name }) => name),
          (value) => typeof value === "string" ? undefined : "a string; put it in quotes",
        ),
    }]),
  );
}

/** The templates, by their text and by their name. */
export function templateReceivers({ resource_templates }: Snapshot): Map<string, Receiver> {
  const named = (key: "uriTemplate" | "name"): [string, Receiver][] =>
    resource_templates.map((template) => [String(template[key]), {
      key: template.uriTemplate,
      problems: (given) =>
        misfits(
          given,
          templateVariables(template.uriTemplate).map(({ name }) => name),
          (value) => value === null ? "text, a number or a list" : undefined,
        ),
    }]);
  return new Map([...named("uriTemplate"), ...named("name")].toReversed());
}

function misfits(
  given: JsonObject,
  names: string[],
  expected: (value: Json | undefined) => string | undefined,
): string[] {
  return Object.entries(given).flatMap(([name, value]) => {
    if (!names.includes(name)) {
      const hint = didYouMean(name, names) ?? `It has: ${names.join(", ") || "none"}.`;
      return withHint(`there is no argument "${name}".`, hint);
    }
    const wanted = expected(value);
    return wanted ? `"${name}" is ${brief(value)}, but must be ${wanted}.` : [];
  });
}

/** A problem as a sentence, and what to do about it. */
export function withHint(problem: string, hint: string | undefined): string {
  const sentence = /[.?]$/.test(problem) ? problem : `${problem}.`;
  return hint ? `${sentence} ${hint}` : sentence;
}
