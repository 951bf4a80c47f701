/** A call and its answer as a step, and that step at the end of a scenario file. */
import { isMap, isScalar, isSeq, type Node } from "yaml";
import { Failure } from "../common/failure.ts";
import { asObject, canonical, type Json, type JsonObject } from "../common/json.ts";
import type { Secrets } from "../common/secrets.ts";
import { contentOf } from "../engine/steps/reading.ts";
import { statedError } from "../engine/wording/stated_errors.ts";
import { yamlDocuments } from "../target/yaml.ts";
import { nameOfFile } from "./files.ts";
import { patternOf } from "./snapshot.ts";
import { readSteps } from "./steps.ts";
import { type Edit, edited, endOf, indented, lineStart, yamlOf } from "./text_edits.ts";

/** The step that makes a call again and expects its reply. `args` must hold no secret. */
export function stepOf(
  tool: string,
  args: JsonObject,
  reply: { result?: JsonObject; error?: Json },
  secrets: Secrets,
): JsonObject {
  const { result } = reply;
  const { value, text } = contentOf(reply);
  const step = { call: tool, ...Object.keys(args).length > 0 && { args } };
  if (!result) return { ...step, error: patternOf(text, secrets) };
  const pattern = value === null ? { $type: "null" } : patternOf(value, secrets);
  if (result.isError !== true && statedError(result, tool, JSON.stringify(args)) === undefined) {
    return { ...step, expect: pattern };
  }
  return { ...step, error: typeof value === "object" ? pattern : patternOf(text, secrets) };
}

/** The text of a new file with one scenario. */
export function scenarioText(name: string, steps: JsonObject[]): string {
  return `${yamlOf({ name, steps })}\n`;
}

/** A scenario file's text with one more step in its last scenario. The text may be empty. */
export function withStep(text: string, path: string, step: JsonObject): string {
  const last = yamlDocuments(text, path).findLast(({ root }) => root.present);
  if (!last) {
    const first = (/[^\r\n]$/.test(text) ? "\n" : "") + scenarioText(nameOfFile(path), [step]);
    return edited(text, [{ start: text.length, end: text.length, text: first }]);
  }
  const steps = last.root.get("steps");
  readSteps(steps);
  const { contents } = last.document;
  const pair = isMap(contents) ? contents.items.find(({ key }) => String(key) === "steps") : null;
  if (!pair) return last.root.fail('this is no scenario, as it has no "steps"');
  const result = edited(text, [insertion(text, pair.key as Node, pair.value as Node, step)]);

  const now = yamlDocuments(result, path).findLast(({ root }) => root.present)!.root;
  const wanted = { ...asObject(last.root.value), steps: [...steps.value as Json[] ?? [], step] };
  if (canonical(now.value) === canonical(wanted)) return result;
  throw new Failure("usage", `No step can be added to ${path} as its last steps are written.`);
}

function insertion(text: string, key: Node, list: Node, step: JsonObject): Edit {
  const column = (node: Node): number => node.range![0] - lineStart(text, node.range![0]);
  if (isSeq(list) && list.flow) {
    const last = list.items.at(-1) as Node | undefined;
    const at = last ? endOf(text, last) : list.range![0] + 1;
    return { start: at, end: at, text: (last ? ", " : "") + yamlOf(step, true) };
  }
  const isEmpty = isScalar(list);
  const rest = /[^\r\n]*/y;
  rest.lastIndex = endOf(text, isEmpty ? key : list);
  rest.test(text);
  const block = indented(`\n${yamlOf([step])}`, isEmpty ? column(key) + 2 : column(list));
  return { start: rest.lastIndex, end: rest.lastIndex, text: block };
}
