import { PROGRAM } from "../../common/version.ts";
import { GROUPS, type OptionName } from "../../project/settings/options.ts";

/** One command, as help describes it. Its code is named in `commands/load.ts`. */
export interface Command {
  /** The words that select it. */
  name: string;
  summary: string;
  /** Its own arguments, as help shows them. One in brackets may be left out. */
  positionals?: { name: string; choices?: readonly string[]; file?: true }[];
  /** Its options, besides the shared ones. */
  options?: readonly OptionName[];
  /** Set when it reaches no server, and so takes no target. */
  offline?: true;
  /** Set when it works through all the servers of a project file. It calls `serversOf` itself. */
  inTurn?: true;
  /** A permission that it needs whatever the target is. */
  keeps?: "net" | "run";
  /** What follows the command's name in each example. */
  examples: string[];
}

const URL_TARGET = "--url http://localhost:3000/mcp";
const STDIO_TARGET = '--stdio "node server.js"';

function listCommand(name: string, what: string): Command {
  return {
    name,
    summary: `List the server's ${what}`,
    examples: [URL_TARGET, "--json --allow-stdio -- node server.js"],
  };
}

/** Every command, in the order of the help. */
export const COMMANDS: readonly Command[] = [
  {
    name: "generate",
    summary: "Write a Postman collection that tests the server",
    inTurn: true,
    options: [...GROUPS.collection, ...GROUPS.suite, ...GROUPS.answers],
    examples: [
      URL_TARGET,
      "--config .mcp.json --server shop --values values.json -o shop.postman_collection.json",
      "--from-snapshot mcp.snapshot.json --base-url https://staging.example.com/mcp",
    ],
  },
  {
    name: "test",
    summary: "Run the same tests directly, without Postman",
    inTurn: true,
    options: [...GROUPS.run, ...GROUPS.suite, ...GROUPS.answers],
    examples: [
      STDIO_TARGET,
      `${URL_TARGET} --from-snapshot mcp.snapshot.json --report-junit junit.xml`,
    ],
  },
  {
    name: "init",
    summary: "Start a project file, with a snapshot and a first scenario",
    examples: [STDIO_TARGET, `${URL_TARGET} -H "Authorization: Bearer {{TOKEN}}" --env-var TOKEN`],
  },
  {
    name: "lint",
    summary: "Say which hosts would refuse the server or lose its tools",
    options: ["from-snapshot", "host", "strict", "markdown"],
    examples: [STDIO_TARGET, "--from-snapshot mcp.snapshot.json --host claude --host vscode"],
  },
  {
    name: "diff",
    summary: "Compare a snapshot with another, or with a live server",
    positionals: [{ name: "OLD", file: true }, { name: "[NEW]", file: true }],
    options: ["drift", "markdown"],
    examples: ["old.snapshot.json new.snapshot.json", `mcp.snapshot.json ${URL_TARGET} --markdown`],
  },
  {
    name: "inspect",
    summary: "Show what the server offers; with --json, a snapshot",
    options: ["from-snapshot"],
    examples: [URL_TARGET, `${STDIO_TARGET} --json > mcp.snapshot.json`],
  },
  listCommand("tools list", "tools"),
  {
    name: "tools call",
    summary: "Call a tool and print the result",
    positionals: [{ name: "TOOL" }],
    options: [...GROUPS.arguments, ...GROUPS.answers, "save-to"],
    examples: [
      `add --arg a=2 --arg b=3 ${URL_TARGET}`,
      `search_items --args @query.json --json ${STDIO_TARGET}`,
    ],
  },
  listCommand("resources list", "resources"),
  listCommand("resources templates list", "resource templates"),
  {
    name: "resources read",
    summary: "Print a resource",
    positionals: [{ name: "URI" }],
    options: GROUPS.answers,
    examples: [`file:///readme.md ${URL_TARGET}`],
  },
  listCommand("prompts list", "prompts"),
  {
    name: "prompts get",
    summary: "Print the messages of a prompt",
    positionals: [{ name: "NAME" }],
    options: [...GROUPS.arguments, ...GROUPS.answers],
    examples: [`summarize --arg "text=A long story" ${URL_TARGET}`],
  },
  {
    name: "bridge",
    summary: "Serve a stdio or HTTP+SSE server as Streamable HTTP, for Postman",
    options: ["port"],
    keeps: "net",
    examples: [`${STDIO_TARGET} --port 3000`],
  },
  {
    name: "login",
    summary: "Sign in to a protected server through the browser",
    options: GROUPS.login,
    keeps: "run",
    examples: [
      "--url https://mcp.example.com/mcp",
      "--config .mcp.json --server shop --no-browser",
    ],
  },
  {
    name: "logout",
    summary: "Forget the stored token of a server",
    examples: ["--url https://mcp.example.com/mcp"],
  },
  {
    name: "completions",
    summary: "Print a completion script for a shell",
    positionals: [{ name: "SHELL", choices: ["bash", "zsh", "fish"] }],
    offline: true,
    examples: [
      `bash > ~/.local/share/bash-completion/completions/${PROGRAM}`,
      `zsh > ~/.zfunc/_${PROGRAM}`,
      `fish > ~/.config/fish/completions/${PROGRAM}.fish`,
    ],
  },
];

/** Every option that a command takes. */
export function optionsOf(command: Command): OptionName[] {
  const reaching = command.offline ? [] : [...GROUPS.target, ...GROUPS.connection];
  return [...command.options ?? [], ...reaching, ...GROUPS.general];
}

/** The commands whose names start with the given words. */
export function commandsUnder(words: readonly string[]): Command[] {
  return COMMANDS.filter(({ name }) => {
    const own = name.split(" ");
    return words.every((word, index) => own[index] === word);
  });
}

/** The words that may follow the given ones in the name of a command. */
export function wordsAfter(words: readonly string[]): string[] {
  return [
    ...new Set(commandsUnder(words).flatMap(({ name }) => name.split(" ")[words.length] ?? [])),
  ];
}
