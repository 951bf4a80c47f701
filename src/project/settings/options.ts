import { LONGEST_TIMER_MS } from "../../common/limits.ts";
import { HOST_NAMES } from "../../lint/hosts.ts";
import { VERSIONS } from "../../protocol/versions.ts";

/** One option. The parser, the help, the completions and the manual all come from these. */
export interface OptionSpec {
  help: string;
  short?: string;
  /** What stands for the value in help. Absent for a switch. `FILE` completes as a path. */
  value?: string;
  repeatable?: true;
  choices?: readonly string[];
  number?: { min: number; max: number; fractions?: true };
  default?: string | number;
}

type Group = Record<string, OptionSpec>;

const PORT = { min: 0, max: 65_535 } as const;

const TARGET = {
  url: { value: "URL", help: "A server over Streamable HTTP or the legacy HTTP+SSE transport" },
  stdio: { value: "COMMAND", help: "Start a local server; quotes group words" },
  command: { value: "COMMAND", help: "Like --stdio, but needs --allow-stdio" },
  config: { value: "FILE", help: "Take the server from an editor's MCP config file" },
  project: { value: "FILE", help: "Take servers and options from a project file" },
  server: { value: "NAME", help: "The server to use when the config or project file has several" },
  request: { value: "FILE", help: "A saved Postman MCP request, by its path or its id" },
  "allow-stdio": { help: "Let --command, --request or the words after -- start a process" },
  input: {
    value: "ID=VALUE",
    repeatable: true,
    help: "Supply a value that a config file asks for",
  },
} as const satisfies Group;

const CONNECTION = {
  header: { short: "H", value: "NAME:VALUE", repeatable: true, help: "Send an HTTP header" },
  env: {
    value: "KEY[=VALUE]",
    repeatable: true,
    help: "Set a variable for a stdio server, or pass on one of yours",
  },
  "command-env": { value: "KEY=VALUE", repeatable: true, help: "The same as --env" },
  "inherit-env": { help: "Give a stdio server your whole environment" },
  transport: { value: "KIND", choices: ["http", "stdio"], help: "Check the target's transport" },
  insecure: { short: "k", help: "Do not verify TLS certificates" },
  "ca-file": { value: "FILE", help: "Also trust the certificates in a PEM file" },
  timeout: {
    value: "SECONDS",
    number: { min: 0, max: Math.floor(LONGEST_TIMER_MS / 1000), fractions: true },
    help: "The limit for each operation: 60 unless given, 0 for none",
  },
  "timeout-request": {
    value: "MS",
    number: { min: 0, max: LONGEST_TIMER_MS },
    help: "The same limit, in milliseconds",
  },
  "protocol-version": {
    value: "VERSION",
    choices: ["auto", "legacy", ...VERSIONS],
    help: "The protocol to speak; auto tries the newest first",
  },
  environment: {
    short: "e",
    value: "FILE",
    help: "Resolve {{variables}} from a Postman environment",
  },
  "env-var": {
    value: "KEY[=VALUE]",
    repeatable: true,
    help: "Set a {{variable}}, or take it from the environment",
  },
  "client-id": {
    value: "ID",
    help: "The OAuth client; its secret is read from MCP2POSTMAN_CLIENT_SECRET",
  },
  scope: { value: "SCOPES", help: "The OAuth scopes to ask for, separated by spaces" },
} as const satisfies Group;

const GENERAL = {
  json: { help: "Print one JSON document on stdout, for errors too" },
  debug: { help: "Print each event on stderr, without headers or bodies" },
  quiet: { short: "q", help: "Print no progress" },
  help: { short: "h", help: "Show help" },
  version: { help: "Show the version" },
} as const satisfies Group;

const ANSWERS = {
  answer: {
    value: "ANSWER",
    help: "What to say to a form: accept, decline, cancel, or its fields as JSON",
  },
  root: { value: "DIR", repeatable: true, help: "Name this folder when the server asks for roots" },
} as const satisfies Group;

const SUITE = {
  "from-snapshot": { value: "FILE", help: "Take the server's contract from a snapshot" },
  "snapshot-out": { value: "FILE", help: "Also save a snapshot of the server" },
  "include-tool": { value: "GLOB", repeatable: true, help: "Test only the tools that match" },
  "exclude-tool": { value: "GLOB", repeatable: true, help: "Leave out the tools that match" },
  "allow-writes": { help: "Also call the tools that may write" },
  "allow-tool": {
    value: "GLOB",
    repeatable: true,
    help: "Call the tools that match, even if they may write",
  },
  values: {
    value: "FILE",
    repeatable: true,
    help: "Real argument values, in place of invented ones",
  },
  scenarios: {
    value: "PATH",
    repeatable: true,
    help: "Add your own tests: a *.mcp.yaml file, or a folder of them",
  },
  "only-scenarios": { help: "Leave out the generated cases" },
  baseline: { value: "FILE", help: "Known failures, which do not fail the run" },
  drift: {
    value: "LEVEL",
    choices: ["breaking", "schema", "all"],
    default: "schema",
    help: "Which changes to the contract fail",
  },
  host: {
    value: "NAME",
    repeatable: true,
    choices: [...HOST_NAMES, "none"],
    help: "Fail on what this host refuses",
  },
  strict: { help: "Count warnings as failures" },
  "no-negative-tests": { help: "Leave out the calls with invalid arguments" },
  "no-wrong-type-tests": { help: "Leave out the calls with a value of the wrong type" },
  "no-constraint-tests": { help: "Leave out the calls that probe enums, bounds and patterns" },
  "no-optional-variants": { help: "Leave out the call for each optional attribute" },
  "no-real-data": {
    help: "Take no ids or names from the server's answers, and check no behaviour",
  },
  "no-protocol-tests": { help: "Leave out the JSON-RPC and protocol version checks" },
  "protocol-versions": {
    value: "V1,V2",
    help: "The versions to check negotiation with, or none",
  },
  "no-resources": { help: "Leave out resources" },
  "no-prompts": { help: "Leave out prompts" },
  "no-teardown": { help: "Leave out the end of the session" },
} as const satisfies Group;

const COLLECTION = {
  output: { short: "o", value: "FILE", help: "Where the collection goes; - for stdout" },
  "environment-out": { value: "FILE", help: "Where the environment goes" },
  "body-variables": { help: "Keep argument values in the environment, not in the bodies" },
  "base-url": { value: "URL", help: "The value of {{baseUrl}}" },
  name: { value: "NAME", help: "The name of the collection" },
  "embed-header-values": { help: "Write header values and other secrets into the files" },
} as const satisfies Group;

const RUN = {
  case: { value: "NAME", repeatable: true, help: "Run only this case" },
  concurrency: {
    value: "N",
    number: { min: 1, max: 256 },
    default: 4,
    help: "How many read-only tools run side by side",
  },
  "report-junit": { value: "FILE", help: "Write a JUnit XML report" },
  "report-html": { value: "FILE", help: "Write a report as one HTML page" },
  "report-markdown": { value: "FILE", help: "Write a short summary of the run as Markdown" },
  "report-github": { value: "FILE", help: "Write the failures as annotations for GitHub Actions" },
  "min-coverage": {
    value: "PERCENT",
    number: { min: 0, max: 100, fractions: true },
    help: "Fail when fewer of the tools give a real answer",
  },
  "values-out": { value: "FILE", help: "Write a values file for what refused invented values" },
  "update-expected": { help: "Rewrite the scenarios' expectations that have changed" },
  "update-baseline": { help: "Record this run's failures in the --baseline file" },
} as const satisfies Group;

const ARGUMENTS = {
  arg: { value: "KEY=VALUE", repeatable: true, help: "Set one argument" },
  args: { value: "JSON", help: "All arguments as a JSON object: inline, @FILE, or - for stdin" },
  unchecked: { help: "Send without checking the name or the arguments first" },
} as const satisfies Group;

const LOGIN = {
  "no-browser": { help: "Print the sign-in URL instead of opening it" },
  "client-metadata-url": { value: "URL", help: "Identify with a client metadata document" },
  "callback-port": { value: "PORT", number: PORT, help: "The port of the loopback redirect" },
} as const satisfies Group;

const TABLE = {
  ...TARGET,
  ...CONNECTION,
  ...GENERAL,
  ...SUITE,
  ...COLLECTION,
  ...RUN,
  ...ARGUMENTS,
  ...ANSWERS,
  ...LOGIN,
  "save-to": { value: "FILE", help: "Append the call and its answer to a scenario file" },
  markdown: { help: "Print Markdown, for a pull request" },
  port: {
    value: "PORT",
    number: PORT,
    default: 3000,
    help: "The loopback port to listen on; 0 for any free one",
  },
} as const satisfies Group;

/** The table with its literal types, from which the type of the settings follows. */
export type OptionTable = typeof TABLE;

/** The long flag of an option, without its dashes. */
export type OptionName = keyof typeof TABLE;

/** Every option of every command. */
export const OPTIONS: Readonly<Record<OptionName, OptionSpec>> = TABLE;

/** The name of every option. */
export const OPTION_NAMES: readonly OptionName[] = namesIn(TABLE);

/** The options that each name a server. */
export const TARGET_OPTIONS = ["url", "stdio", "command", "config", "request"] as const;

/** Options that commands take together. */
export const GROUPS = {
  target: namesIn(TARGET),
  connection: namesIn(CONNECTION),
  general: namesIn(GENERAL),
  suite: namesIn(SUITE),
  collection: namesIn(COLLECTION),
  run: namesIn(RUN),
  arguments: namesIn(ARGUMENTS),
  answers: namesIn(ANSWERS),
  login: namesIn(LOGIN),
} as const;

function namesIn<Name extends string>(group: Record<Name, OptionSpec>): Name[] {
  return Object.keys(group) as Name[];
}

/** Whether an option's value is a path. */
export function isPath(name: OptionName): boolean {
  return /^(?:FILE|PATH|DIR)$/.test(OPTIONS[name].value ?? "");
}
