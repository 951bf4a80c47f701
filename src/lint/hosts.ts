/** A program or a model API that takes a server's tools. */
interface HostSpec {
  title: string;
  /** A special mode, which is judged only when it is named. */
  special?: true;
  /** The host whose rules hold in this mode too. */
  modeOf?: string;
}

const TABLE = {
  claude: { title: "Claude API and Claude Desktop" },
  "claude-code": { title: "Claude Code" },
  openai: { title: "ChatGPT and the OpenAI API" },
  vscode: { title: "VS Code" },
  cursor: { title: "Cursor" },
  gemini: { title: "Gemini" },
  "typescript-sdk": { title: "Clients on the official TypeScript SDK 1.x" },
  "openai-strict": { title: "OpenAI in strict mode", special: true, modeOf: "openai" },
  "openai-review": { title: "OpenAI's review of submitted apps", special: true, modeOf: "openai" },
  "gemini-openapi": { title: 'Gemini through "parameters"', special: true, modeOf: "gemini" },
  moonshot: { title: "Moonshot", special: true },
} as const satisfies Record<string, HostSpec>;

/** What `--host` calls a host. */
export type Host = keyof typeof TABLE;

/** Every host. */
export const HOSTS: Readonly<Record<Host, HostSpec>> = TABLE;

/** The names of the hosts, in the order of a report. */
export const HOST_NAMES = Object.keys(TABLE) as Host[];

/** The hosts to judge, and those among them whose rules are failures. */
export interface HostChoice {
  judged: Host[];
  required: Host[];
}

/** What the values of `--host` ask for. "none" leaves out every host that is not named. */
export function chooseHosts(named: readonly string[] = []): HostChoice {
  const required = HOST_NAMES.filter((host) => named.includes(host));
  const byDefault = (host: Host): boolean => !HOSTS[host].special && !named.includes("none");
  const judged = HOST_NAMES.filter((host) => byDefault(host) || required.includes(host));
  return { judged, required };
}
