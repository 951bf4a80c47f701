import { PROGRAM } from "../../common/version.ts";
import { GROUPS, type OptionName, OPTIONS } from "../../project/settings/options.ts";
import { columns, wrap } from "../output/layout.ts";
import type { Paint } from "../output/terminal.ts";
import { type Command, commandsUnder } from "./commands.ts";

const WIDTH = 100;

const EXIT_CODES = [
  "0 success, 1 failure, 2 usage error, 3 credentials refused or needed, 4 partial result,",
  "5 cancelled, 8 a stdio target without --allow-stdio",
];

const ENVIRONMENT = [
  ["MCP2POSTMAN_CLIENT_SECRET", "The secret of --client-id"],
  ["MCP2POSTMAN_CLIENT_KEY", "A private key in PEM form, in place of the secret"],
  ["MCP2POSTMAN_CLIENT_ISSUER", "The only authorization server that may be sent either"],
  ["HTTP_PROXY, HTTPS_PROXY, NO_PROXY", "The proxy to use"],
  ["BROWSER", "The program that login opens"],
  ["NO_COLOR", "Turns colour off"],
];

type Section = [title: string, lines: string[]];

/** The help for one command, for the commands that start with some words, or for all. */
export function helpOn(topic: string[], paint: Paint = (_style, text) => text): string {
  const commands = commandsUnder(topic);
  const command = commands.find(({ name }) => name === topic.join(" "));
  const lead = command?.summary ?? "Test an MCP server: with Postman, directly, or by hand";
  const sections = (command ? commandSections(command) : overviewSections(commands))
    .filter(([, lines]) => lines.length > 0)
    .map(([title, lines]) => [paint("bold", `${title}:`), ...lines].join("\n  "));
  return [`${lead}.`, ...sections].join("\n\n");
}

/** A command with its own arguments: `tools call TOOL`. */
export function synopsisOf({ name, positionals = [] }: Command): string {
  return [name, ...positionals.map((positional) => positional.name)].join(" ");
}

/** How an option is typed, and what it does with its choices and default. */
export function describeOption(name: OptionName): [usage: string, meaning: string] {
  const { short, value, help, choices, repeatable, default: preset } = OPTIONS[name];
  const notes = [
    choices?.join(", "),
    preset !== undefined && `default ${preset}`,
    repeatable && "repeatable",
  ].filter(Boolean);
  return [
    `${short ? `-${short}, ` : ""}--${name}${value ? ` ${value}` : ""}`,
    notes.length > 0 ? `${help} (${notes.join("; ")})` : help,
  ];
}

function overviewSections(commands: Command[]): Section[] {
  const sampled = commands.filter((command, index) => index < 2 || command.name === "tools call");
  return [
    ["Usage", [`${PROGRAM} COMMAND TARGET [options]`, `${PROGRAM} COMMAND --help`]],
    ["Commands", columns(commands.map((command) => [synopsisOf(command), command.summary]))],
    targetSection(),
    ["General options", optionLines(GROUPS.general)],
    ["Examples", sampled.map(({ name, examples }) => `${PROGRAM} ${name} ${examples[0]}`)],
    ["Environment", columns(ENVIRONMENT)],
    ["Exit codes", EXIT_CODES],
  ];
}

function commandSections(command: Command): Section[] {
  const reaching: Section[] = command.offline
    ? []
    : [targetSection(), ["Connection options", optionLines(GROUPS.connection)]];
  return [
    ["Usage", [`${PROGRAM} ${synopsisOf(command)}${command.offline ? "" : " TARGET [options]"}`]],
    ["Examples", command.examples.map((example) => `${PROGRAM} ${command.name} ${example}`)],
    ["Options", optionLines(command.options ?? [])],
    ...reaching,
    ["General options", optionLines(GROUPS.general)],
  ];
}

function targetSection(): Section {
  const trailing = ["-- PROGRAM [ARG...]", "Like --command, but each word goes as it is"];
  return ["Target", optionLines(GROUPS.target, trailing)];
}

function optionLines(names: readonly OptionName[], ...more: string[][]): string[] {
  const rows = [...names.map(describeOption), ...more];
  const room = WIDTH - 4 - Math.max(0, ...rows.map(([usage]) => usage!.length));
  return columns(
    rows.flatMap(([usage, meaning]) =>
      wrap(meaning!, room).map((line, index) => [index === 0 ? usage! : "", line])
    ),
  );
}
