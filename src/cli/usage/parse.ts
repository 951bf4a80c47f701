import { parseArgs } from "node:util";
import { Failure } from "../../common/failure.ts";
import { getOwn } from "../../common/json.ts";
import { didYouMean } from "../../common/suggest.ts";
import { PROGRAM } from "../../common/version.ts";
import { FILE_KEYS } from "../../project/file/keys.ts";
import { pathsIn } from "../../project/settings/distinct_files.ts";
import {
  GROUPS,
  type OptionName,
  OPTIONS,
  type OptionSpec,
} from "../../project/settings/options.ts";
import type { Layer, Settings } from "../../project/settings/settings.ts";
import { checkChoice, optionValue } from "../../project/settings/values.ts";
import { type Command, COMMANDS, optionsOf, wordsAfter } from "./commands.ts";

/** What a command line asks for. */
export type Request =
  | { kind: "version" }
  /** `topic` is the name of a command, or the first words of several. */
  | { kind: "help"; topic: string[] }
  /** `given` holds only what the command line sets. */
  | { kind: "run"; command: Command; given: Layer; positionals: string[] };

interface Flag {
  name: string;
  rawName: string;
  value?: string;
  inlineValue?: boolean;
}

/** Reads a command line. Options may stand anywhere before `--`. */
export function parseCommandLine(args: string[]): Request {
  const { flags, words, trailing } = tokenize(args);
  if (flags.some(({ name }) => name === "version")) return { kind: "version" };
  const helpWord = words[0] === "help";
  const { path, positionals } = splitCommand(helpWord ? words.slice(1) : words);
  if (helpWord || flags.some(({ name }) => name === "help")) return { kind: "help", topic: path };

  const command = COMMANDS.find(({ name }) => name === path.join(" "));
  const given = { ...readOptions(flags, command), ...trailing && { trailing } };
  if (!command) {
    const what = path.length > 0 ? `"${path.join(" ")}" needs a subcommand` : "Name a command";
    throw new Failure("usage", `${what}: ${wordsAfter(path).join(", ")}.`, seeHelp(path.join(" ")));
  }
  // What follows `--` is a server's command, unless there is no server to name.
  if (command.offline) positionals.push(...trailing ?? []);
  checkPositionals(command, positionals);
  return { kind: "run", command, given, positionals };
}

/** Whether a command line asks for JSON, however wrong the rest of it is. */
export function asksForJson(args: string[]): boolean {
  const end = args.indexOf("--");
  return (end < 0 ? args : args.slice(0, end)).includes("--json");
}

/** The paths that a command line gives, which our messages name. */
export function filesNamed(command: Command, settings: Settings, positionals: string[]): string[] {
  return [
    ...pathsIn(settings),
    ...positionals.filter((_, index) => command.positionals?.[index]?.file),
  ];
}

function tokenize(args: string[]): { flags: Flag[]; words: string[]; trailing?: string[] } {
  const options = Object.fromEntries(
    Object.entries(OPTIONS).map(([name, { value, short }]) => [
      name,
      { type: value ? "string" as const : "boolean" as const, ...short && { short } },
    ]),
  );
  // Not strict: the checks below know the command, and can say what to type instead.
  const { tokens } = parseArgs({ args, options, strict: false, tokens: true });
  const flags: Flag[] = [];
  const words: string[] = [];
  for (const token of tokens) {
    if (token.kind === "option") flags.push(token);
    else if (token.kind === "positional") words.push(token.value);
    else return { flags, words, trailing: args.slice(token.index + 1) };
  }
  return { flags, words };
}

/** Takes the words of a command's name, as far as they go. */
function splitCommand(words: string[]): { path: string[]; positionals: string[] } {
  const path: string[] = [];
  for (const word of words) {
    const expected = wordsAfter(path);
    if (expected.length === 0) break;
    if (!expected.includes(word)) {
      const near = didYouMean(word, expected) ??
        didYouMean([...path, word].join(" "), COMMANDS.map(({ name }) => name));
      const message = `There is no command "${[...path, word].join(" ")}".`;
      throw new Failure("usage", message, near ?? `Use one of: ${expected.join(", ")}.`);
    }
    path.push(word);
  }
  return { path, positionals: words.slice(path.length) };
}

function readOptions(flags: Flag[], command: Command | undefined): Layer {
  const options: Record<string, unknown> = {};
  const taken: string[] = command ? optionsOf(command) : Object.keys(OPTIONS);
  for (const flag of flags) {
    if (!taken.includes(flag.name)) throw unknownOption(flag, taken, command);
    const name = flag.name as OptionName;
    const spec = OPTIONS[name];
    const value = valueOf(flag, spec);
    if (spec.repeatable) ((options[name] ??= []) as unknown[]).push(value);
    else if (typeof options[name] === "string" && (GROUPS.target as string[]).includes(name)) {
      throw new Failure("usage", `--${name} is given twice.`, "Name one server.");
    } else options[name] = value;
  }
  return options as Layer;
}

function unknownOption(flag: Flag, taken: string[], command: Command | undefined): Failure {
  if (command && getOwn(OPTIONS, flag.name)) {
    const others = COMMANDS.filter((other) => optionsOf(other).includes(flag.name as OptionName));
    const hint = `It belongs to: ${others.map(({ name }) => name).join(", ")}.`;
    return new Failure("usage", `"${command.name}" has no option ${flag.rawName}.`, hint);
  }
  const near = didYouMean(flag.name, taken)?.replace('"', '"--');
  return new Failure(
    "usage",
    `There is no option ${flag.rawName}.`,
    near ?? seeHelp(command?.name),
  );
}

function valueOf(flag: Flag, spec: OptionSpec): string | number | boolean {
  const { rawName, value } = flag;
  if (!spec.value) {
    if (value === undefined) return true;
    // The only way to undo what a project file switches on.
    if (value === "false" && FILE_KEYS.includes(flag.name as OptionName)) return false;
    throw new Failure("usage", `${rawName} takes no value.`, `Write ${rawName} alone, or omit it.`);
  }
  const needs = `${rawName} needs a value: ${rawName} ${spec.value}.`;
  if (!value) throw new Failure("usage", needs, "If a shell variable supplies it, is that set?");
  if (!flag.inlineValue && /^-[-a-z]/i.test(value)) {
    const hint = `A value that starts with a dash is written --${flag.name}=VALUE.`;
    throw new Failure("usage", needs, hint);
  }
  // In `-o=file`, parseArgs leaves the equals sign on the value.
  const text = flag.inlineValue && rawName === `-${spec.short}` ? value.replace(/^=/, "") : value;
  return optionValue(rawName, text, spec);
}

function checkPositionals(command: Command, given: string[]): void {
  const expected = command.positionals ?? [];
  const example = `For example: ${PROGRAM} ${command.name} ${command.examples[0]}`;
  expected.forEach(({ name, choices }, index) => {
    const word = given[index];
    if (word === undefined && !name.startsWith("[")) {
      throw new Failure("usage", `"${command.name}" needs ${name}.`, example);
    }
    if (word !== undefined && choices) checkChoice(name, word, choices);
  });
  if (given.length <= expected.length) return;
  // The stray word is not repeated: often it is the secret half of an unquoted header.
  const takes = expected.length > 0
    ? `only ${expected.map(({ name }) => name).join(" ")}`
    : "no argument";
  throw new Failure(
    "usage",
    `"${command.name}" takes ${takes}, but got ${given.length - expected.length} more.`,
    `Put quotes around a value that has spaces. ${example}`,
  );
}

function seeHelp(topic = ""): string {
  return `See "${[PROGRAM, topic, "--help"].filter(Boolean).join(" ")}".`;
}
