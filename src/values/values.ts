import { Failure } from "../common/failure.ts";
import { asObject, getOwn, isObject, type Json, type JsonObject, setOwn } from "../common/json.ts";
import { didYouMean } from "../common/suggest.ts";
import { brief } from "../common/text.ts";
import { promptArguments, type Snapshot } from "../protocol/snapshot.ts";
import { templateVariables } from "../protocol/uri_template.ts";
import { givenProblems } from "../schema/validate/given.ts";
import type { Compile } from "../schema/types.ts";

/** Argument values from the user: by tool, by prompt, and by the text of a template. */
export interface Values {
  tools: Record<string, JsonObject>;
  prompts: Record<string, JsonObject>;
  templates: Record<string, JsonObject>;
}

/** What a values file can name, and what is wrong with the values given for it. */
interface Receiver {
  key: string;
  problems(given: JsonObject): string[];
}

/** Reads the content of a values file, and names everything in it that does not fit the server. */
export function parseValues(
  document: Json,
  path: string,
  snapshot: Snapshot,
  compile: Compile,
): Values {
  const problems: string[] = [];
  const read = (
    section: Json | undefined,
    noun: string,
    receivers: [string, Receiver][],
  ): Record<string, JsonObject> => {
    const values: Record<string, JsonObject> = {};
    const byName = new Map(receivers.toReversed());
    if (!isObject(section ?? {})) problems.push(`The ${noun}s must be an object of names.`);
    for (const [name, given] of Object.entries(asObject(section))) {
      const receiver = byName.get(name);
      if (!receiver) {
        const others = noun === "tool"
          ? [...byName.keys(), "$prompts", "$templates"]
          : byName.keys();
        problems.push(withHint(`The server has no ${noun} "${name}".`, didYouMean(name, others)));
      } else if (!isObject(given)) {
        problems.push(`${noun} ${name}: expected an object of arguments, not ${brief(given)}.`);
      } else {
        problems.push(...receiver.problems(given).map((problem) => `${noun} ${name}: ${problem}`));
        setOwn(values, receiver.key, { ...getOwn(values, receiver.key), ...given });
      }
    }
    return values;
  };

  if (!isObject(document)) {
    problems.push('Expected an object such as { "tool": { "argument": 1 } }.');
  }
  const { $prompts, $templates, $schema: _forEditors, ...tools } = asObject(document);
  const values = {
    tools: read(tools, "tool", toolReceivers(snapshot, compile)),
    prompts: read($prompts, "prompt", promptReceivers(snapshot)),
    templates: read($templates, "template", templateReceivers(snapshot)),
  };
  if (problems.length === 0) return values;
  const list = problems.map((problem) => `\n  ${problem}`).join("");
  throw new Failure("usage", `The values file ${path} does not fit the server:${list}`);
}

function toolReceivers({ tools }: Snapshot, compile: Compile): [string, Receiver][] {
  return tools.map(({ name, inputSchema }) => [name, {
    key: name,
    problems: (given) =>
      givenProblems(inputSchema, given, compile)
        .map(({ message, hint }) => withHint(message, hint)),
  }]);
}

function promptReceivers({ prompts }: Snapshot): [string, Receiver][] {
  return prompts.map((prompt) => [prompt.name, {
    key: prompt.name,
    problems: (given) =>
      misfits(
        given,
        promptArguments(prompt).map(({ name }) => name),
        (value) => typeof value === "string" ? undefined : "a string; put it in quotes",
      ),
  }]);
}

function templateReceivers({ resource_templates }: Snapshot): [string, Receiver][] {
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
  return [...named("uriTemplate"), ...named("name")];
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

function withHint(problem: string, hint: string | undefined): string {
  const sentence = /[.?]$/.test(problem) ? problem : `${problem}.`;
  return hint ? `${sentence} ${hint}` : sentence;
}
