import { Failure } from "../common/failure.ts";
import { asObject, getOwn, isObject, type Json, type JsonObject, setOwn } from "../common/json.ts";
import { didYouMean } from "../common/suggest.ts";
import { brief } from "../common/text.ts";
import type { Snapshot } from "../protocol/snapshot.ts";
import type { Compile } from "../schema/types.ts";
import type { GivenCall } from "./given_call.ts";
import type { Sources } from "./placeholders.ts";
import { promptReceivers, type Receiver, templateReceivers, withHint } from "./receivers.ts";
import { EVERY_TOOL, ToolValues } from "./tool_values.ts";
import { type Scope, ValueVariables } from "./variables.ts";

/** Argument values from the user. They hold no secret: a placeholder stands for each. */
export interface Values {
  /** The arguments of each tool's first call, which its generated cases start from. */
  tools: Record<string, JsonObject>;
  /** All the calls of each tool, the first included. */
  calls: Record<string, GivenCall[]>;
  prompts: Record<string, JsonObject>;
  /** By the text of the template. */
  templates: Record<string, JsonObject>;
  sources: Sources;
  /** The value of each variable that has one by now. All are secret. */
  variables: Record<string, string>;
}

/** A values file, as it was read. */
export interface ValuesFile {
  path: string;
  document: Json;
}

/** Merges values files, of which a later one wins, and names all in one that does not fit the server. */
export function parseValues(
  files: ValuesFile[],
  snapshot: Snapshot,
  compile: Compile,
  scope: Scope,
): Values {
  const variables = new ValueVariables(scope, JSON.stringify(files));
  const tools = new ToolValues(snapshot.tools, variables, compile, scope.warn);
  const [prompts, templates]: Record<string, JsonObject>[] = [{}, {}];

  for (const { path, document } of files) {
    const problems: string[] = [];
    const readSection = (
      section: Json | undefined,
      noun: string,
      receivers: Map<string, Receiver>,
      values: Record<string, JsonObject>,
    ): void => {
      if (!isObject(section ?? {})) problems.push(`The ${noun}s must be an object of names.`);
      for (const [name, written] of Object.entries(asObject(section))) {
        const receiver = receivers.get(name);
        if (!receiver) problems.push(unknown(noun, name, receivers.keys()));
        else if (!isObject(written)) {
          problems.push(`${noun} ${name}: expected an object of arguments, not ${brief(written)}.`);
        } else {
          const given = variables.read(written, name, path);
          problems.push(...receiver.problems(given).map((it) => `${noun} ${name}: ${it}`));
          setOwn(values, receiver.key, { ...getOwn(values, receiver.key), ...given });
        }
      }
    };

    if (!isObject(document)) {
      problems.push('Expected an object such as { "tool": { "argument": 1 } }.');
    }
    const { $prompts, $templates, $schema: _forEditors, ...byTool } = asObject(document);
    for (const [name, written = null] of Object.entries(byTool)) {
      if (tools.has(name)) {
        problems.push(...tools.add(name, written, path).map((it) => `tool ${name}: ${it}`));
      } else if (name === EVERY_TOOL) {
        problems.push(...tools.addForAll(written, path).map((it) => `"${name}": ${it}`));
      } else {
        const names = [...snapshot.tools.map((tool) => tool.name), "$prompts", "$templates"];
        problems.push(unknown("tool", name, names));
      }
    }
    readSection($prompts, "prompt", promptReceivers(snapshot), prompts!);
    readSection($templates, "template", templateReceivers(snapshot), templates!);
    if (problems.length > 0) {
      const list = problems.map((problem) => `\n  ${problem}`).join("");
      throw new Failure("usage", `The values file ${path} does not fit the server:${list}`);
    }
  }

  const calls = tools.calls();
  return {
    tools: Object.fromEntries(calls.map(([name, [first]]) => [name, first!.args])),
    calls: Object.fromEntries(calls),
    prompts: prompts!,
    templates: templates!,
    sources: variables.sources,
    variables: variables.known,
  };
}

function unknown(noun: string, name: string, names: Iterable<string>): string {
  return withHint(`The server has no ${noun} "${name}".`, didYouMean(name, names));
}
