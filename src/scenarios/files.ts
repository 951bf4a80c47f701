/** Finds and reads scenario files. */
import { basename, join, resolve } from "node:path";
import { Failure } from "../common/failure.ts";
import { brief } from "../common/text.ts";
import { pathExists, readText, writeFiles } from "../system/files.ts";
import type { Field } from "../target/field.ts";
import { yamlDocuments } from "../target/yaml.ts";
import { SCENARIO_KEYS } from "./definitions.ts";
import { eachOf, membersOf } from "./keys.ts";
import { readSteps, type Step } from "./steps.ts";

const SUFFIX = /\.mcp\.ya?ml$/i;

/** One document of a scenario file. */
export interface Scenario {
  name: string;
  whole: Field;
  steps: Step[];
  cleanup: Step[];
}

/** A scenario file, with the text that was read. */
export interface ScenarioFile {
  path: string;
  text: string;
  scenarios: Scenario[];
}

/** The files that the paths name, a folder's in the order of their names. Each is read once. */
export function readScenarioFiles(paths: string[]): ScenarioFile[] {
  const distinct = new Map(paths.flatMap(filesAt).map((path) => [resolve(path), path]));
  const files = eachOf([...distinct.values()], (path) => {
    const text = readText(path, "scenario file");
    const scenarios = parseScenarios(text, path);
    if (scenarios.length > 0) return { path, text, scenarios };
    const hint = `"tools call TOOL --save-to ${path}" writes a first step.`;
    throw new Failure("usage", `The scenario file ${path} holds no scenario.`, hint);
  });
  const named = new Map<string, Scenario>();
  eachOf(files.flatMap((file) => file.scenarios), (scenario) => {
    const first = named.get(scenario.name);
    const hint = "Reports and baselines know a scenario by its name, so give each its own.";
    if (!first) return named.set(scenario.name, scenario);
    const problem = `the name ${brief(scenario.name)} is taken by ${first.whole.line}`;
    return scenario.whole.fail(problem, hint);
  });
  return files;
}

/** The scenarios of a file's text. */
export function parseScenarios(text: string, path: string): Scenario[] {
  const roots = yamlDocuments(text, path).map(({ root }) => root).filter((root) => root.present);
  return eachOf([...roots.entries()], ([index, whole]) => {
    if (!whole.isMap) {
      const hint = 'Its steps go under "steps:", and a line of --- stands between two scenarios.';
      whole.fail('a scenario must be an object with "name" and "steps"', hint);
    }
    const fields = membersOf(whole, SCENARIO_KEYS);
    const [steps, cleanup] = eachOf([fields.steps, fields.cleanup], readSteps);
    if (steps!.length === 0) whole.fail("this scenario has no steps", 'List them under "steps:".');
    const name = fields.name?.text()?.trim() || nameOfFile(path) + (index ? ` ${index + 1}` : "");
    return { name, whole, steps: steps!, cleanup: cleanup! };
  });
}

/** Writes a file's new text, with the byte order mark that reading it has taken off. */
export function rewriteScenarioFile(path: string, text: string): void {
  const hasMark = pathExists(path) && Deno.readFileSync(path)[0] === 0xef;
  writeFiles([{ path, content: hasMark ? `\ufeff${text}` : text }]);
}

/** What a scenario is called that has no name of its own. */
export function nameOfFile(path: string): string {
  return basename(path).replace(/(?:\.mcp)?\.ya?ml$/i, "");
}

function filesAt(path: string): string[] {
  if (!isFolder(path)) return [path];
  const found = filesUnder(path);
  if (found.length > 0) return found;
  const hint = "Their names must end in .mcp.yaml.";
  throw new Failure("usage", `The folder ${path} holds no scenario file.`, hint);
}

function filesUnder(folder: string): string[] {
  // Editors and macOS leave hidden copies beside a file.
  const entries = [...Deno.readDirSync(folder)].filter(({ name }) =>
    !/^\.|^node_modules$/.test(name)
  );
  return entries.sort((a, b) => a.name < b.name ? -1 : 1).flatMap(({ name, isDirectory }) => {
    const path = join(folder, name);
    return isDirectory ? filesUnder(path) : SUFFIX.test(name) ? [path] : [];
  });
}

function isFolder(path: string): boolean {
  try {
    return Deno.statSync(path).isDirectory;
  } catch {
    // Reading it as a file says what is wrong.
    return false;
  }
}
