import { dirname, isAbsolute, join } from "node:path";
import { namesCredential } from "../../common/secrets.ts";
import { didYouMean } from "../../common/suggest.ts";
import { clip, show, wordsOf } from "../../common/text.ts";
import { pathExists, readText } from "../../system/files.ts";
import type { Field } from "../../target/field.ts";
import { yamlDocuments, yamlField } from "../../target/yaml.ts";
import type { Log, Steps } from "../context.ts";
import { isPath, type OptionName, OPTIONS, TARGET_OPTIONS } from "../settings/options.ts";
import { type Layer, namesTarget } from "../settings/settings.ts";
import { optionValue } from "../settings/values.ts";
import { FILE_KEYS, isOfOneServer, isOfRun, separatorOf, STEP_LISTS } from "./keys.ts";

/** The keys whose text reaches the server with no shell on the way. */
const SENT_AS_WRITTEN = /^(?:url|header|env|command-env|env-var|input)$/;

/** What the top of a project file, or one of its servers, sets. */
export interface Section {
  layer: Layer;
  steps: Steps;
}

/** A project file, checked against the option table. Its paths start at the working folder. */
export interface ProjectFile extends Section {
  servers: Map<string, Section>;
}

/** Reads a project file. Whatever is wrong with it is a usage error that starts with its place. */
export function readProjectFile(path: string, log: Pick<Log, "warn">): ProjectFile {
  const text = readText(path, "project file");
  const root = yamlField(text, path);
  // An option's 19.90 is text as it was typed, and a step's is a number.
  const data = yamlDocuments(text, path)[0]?.root ?? root;
  const named = root.get("servers").members();
  const layer = layerOf(root, path, log, [...FILE_KEYS, "servers", "$schema"]);
  for (const [key, field] of root.members()) {
    if (
      named.length > 1 && isOfOneServer(key) || named.length > 0 && namesTarget({ [key]: true })
    ) {
      field.fail(`"${key}" belongs to one server`, 'Move it into an entry of "servers".');
    }
  }
  const servers = named.map(([name, entry]): [string, Section] => {
    for (const [key, field] of entry.members()) {
      if (isOfRun(key)) field.fail(`"${key}" covers all servers`, "Move it to the top level.");
    }
    const own = layerOf(entry, path, log, FILE_KEYS);
    checkTarget(entry, own);
    return [name, { layer: own, steps: stepsOf(data.get("servers").get(name)) }];
  });
  if (servers.length === 0) checkTarget(root, layer);
  return { layer, steps: stepsOf(data), servers: new Map(servers) };
}

/** The paths at the top of a project file that has a mistake elsewhere. */
export function salvagePaths(path: string): Layer {
  try {
    const root = yamlField(readText(path, "project file"), path);
    const names = FILE_KEYS.filter((name) => isPath(name) && root.get(name).present);
    return Object.fromEntries(names.map((name) => [name, valueOf(name, root.get(name), path)]));
  } catch {
    return {};
  }
}

function layerOf(
  section: Field,
  path: string,
  log: Pick<Log, "warn">,
  keys: readonly string[],
): Layer {
  const known = [...keys, ...Object.keys(STEP_LISTS)];
  const layer: Record<string, unknown> = {};
  for (const [key, field] of section.members()) {
    if (!known.includes(key)) refuseKey(key, field, known);
    if (!Object.hasOwn(OPTIONS, key)) continue;
    layer[key] = valueOf(key as OptionName, field, path);
    if (SENT_AS_WRITTEN.test(key) && /\$\{[\w:.-]+\}|\$\{\{ /.test(String(layer[key]))) {
      field.fail(
        `"${key}" holds a \${…}, which is no variable here and would be sent as it is`,
        'Write {{NAME}}, and list NAME under "env-var" to take it from the environment.',
      );
    }
    const secret = literalSecretIn(key as OptionName, layer[key]);
    if (secret) {
      log.warn(`${path} holds the value of ${secret}. Write a {{variable}} in its place.`);
    }
  }
  return layer;
}

function stepsOf(section: Field): Steps {
  const steps = Object.keys(STEP_LISTS).map((key) => [key, section.get(key)] as const);
  return Object.fromEntries(steps.filter(([, field]) => field.present));
}

function refuseKey(key: string, field: Field, known: string[]): never {
  if (Object.hasOwn(OPTIONS, key)) {
    field.fail(`"${key}" cannot be set in a project file`, `Give --${key} on the command line.`);
  }
  const near = didYouMean(wordsOf(key).join("-"), known);
  field.fail(
    `there is no key ${show(clip(key, 40))}`,
    near ?? "The keys are the long names of options.",
  );
}

function checkTarget(section: Field, layer: Layer): void {
  const named = TARGET_OPTIONS.filter((name) => layer[name] !== undefined);
  if (named.length > 1) {
    section.get(named[1]!).fail(
      `"${named[0]}" and "${named[1]}" are two targets`,
      "Keep one of them.",
    );
  }
  if (named.length === 0 && layer["from-snapshot"] === undefined) {
    section.fail("no server is named", 'Add "url", "stdio", "config" or "request".');
  }
}

function valueOf(name: OptionName, field: Field, path: string): unknown {
  const spec = OPTIONS[name];
  // A list may be left empty, as when its items are commented out.
  if (!field.present) return spec.repeatable ? [] : field.fail(`"${name}" has no value`);
  if (!spec.value) return field.flag();
  const one = (item: Field): string | number => {
    // Quotes around a list or an object would only hide the mistake.
    if (item.isMap || Array.isArray(item.value)) {
      const what = isPath(name) ? "the path of a file" : "one line";
      item.fail(`"${name}" must be text`, `Write ${what}, as after --${name}.`);
    }
    const text = item.text() || item.fail(`"${name}" has an empty value`);
    const value = item.check(() => optionValue(`"${name}"`, text, spec));
    return isPath(name) ? relativeTo(path, text, name) : value;
  };
  if (!spec.repeatable) return one(field);
  const separator = separatorOf(name);
  const pairOf = ([key, it]: [string, Field]): string => {
    if (it.present) return `${key}${separator}${it.text()}`;
    // Where the value is optional, a name alone takes it from the environment.
    return spec.value!.includes("[") ? key : it.fail(`an item of "${name}" has no value`);
  };
  const itemsIn = (item: Field): (string | number)[] =>
    separator && item.isMap
      // `- Name: value` without quotes is a map too.
      ? item.members().map(pairOf)
      : [one(item)];
  return (Array.isArray(field.value) ? field.items() : [field]).flatMap(itemsIn);
}

function relativeTo(file: string, path: string, name: OptionName): string {
  if (isAbsolute(path) || path === "-") return path;
  const joined = join(dirname(file), path);
  // A saved request may be named by its id.
  return name === "request" && !pathExists(joined) ? path : joined;
}

/** The name of a header or variable that is a credential, and whose value is written out. */
function literalSecretIn(name: OptionName, pairs: unknown): string | undefined {
  const separator = separatorOf(name);
  if (!separator) return undefined;
  return (pairs as string[]).filter((pair) => pair.includes(separator) && !pair.includes("{{"))
    .map((pair) => pair.split(separator)[0]!).find(namesCredential);
}
