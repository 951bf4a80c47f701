import { basename, join, resolve } from "node:path";
import { jsonIn } from "../../common/json.ts";
import { optionalVariable } from "../../system/environment.ts";
import { pathExists, readText } from "../../system/files.ts";
import { expand, type Part } from "../expansion.ts";
import type { Field } from "../field.ts";
import { parseEnvFile } from "./env_file.ts";
import { Folders, homeFolder } from "./folders.ts";
import { type ConfigContext, Inputs } from "./inputs.ts";
import type { ConfigServer, Dialect } from "./server.ts";

/** A default may hold one more level of braces: another variable, or a JSON object. */
const FALLBACK = String.raw`(?::-(?<fallback>[^{}]*(?:\{[^{}]*\}[^{}]*)*))?`;
const BRACED = String.raw`\$\{(?:(?<kind>(?:env|input|file|config|command|workspaceFolder):(?!-)` +
  String.raw`|user_config\.)(?<subject>[^{}]+?)|(?<name>[A-Za-z_]\w*|/))${FALLBACK}\}`;
const OPENS_FALLBACK = /\$\{(?:env:)?[A-Za-z_]\w*:-/;
const BARE = String.raw`\$(?<bare>[A-Za-z_]\w*)`;
const NOTHING = /(?!)/g;
const PATTERNS: Record<Dialect, RegExp> = {
  common: new RegExp(BRACED, "g"),
  gemini: new RegExp(`${BRACED}|${BARE}`, "g"),
  opencode: /\{(?<kind>env:|file:)(?<subject>[^{}]+)\}/g,
  continue: /\$\{\{\s*(?<kind>secrets\.|inputs\.)(?<subject>[^{}\s]+)\s*\}\}/g,
  zed: NOTHING,
  codex: NOTHING,
  registry: NOTHING,
};
/** Some client's placeholder, which neither a shell nor a server would expand. */
const PLACEHOLDER = /\$\{\{\s*\w+\.[^{}]*\}\}|\$\{[A-Za-z_]\w*[.:-][A-Za-z_][\w.:/-]*\}/;
const ONE_SETTING = /^\$\{user_config\.([^{}:]+)\}$/;

/** Expands the variables of one server of a config file. */
export class ConfigVariables {
  readonly folders: Folders;
  private readonly inputs: Inputs;
  private readonly warnedOf = new Set<string>();

  constructor(
    path: string,
    private readonly server: ConfigServer,
    private readonly context: ConfigContext,
  ) {
    this.folders = new Folders(path, server);
    this.inputs = new Inputs(context);
  }

  /** The text of a field, or a word of it, with every variable expanded. */
  expand(field: Field, text = field.text() ?? ""): Part[] {
    return this.remembered(this.partsOf(text, field), (text) => this.literal(text, field));
  }

  /** The words that an argument stands for: one, unless it is a setting that takes several values. */
  words(field: Field): Part[][] {
    const id = ONE_SETTING.exec(field.text() ?? "")?.[1] ?? "";
    const declared = this.server.inputs.get(id);
    if (!declared?.get("multiple").flag()) return [this.expand(field)];
    if (this.isLeftOut(field)) return [];
    const { text, variable, isDefault } = this.inputs.valueOf(id, declared, field);
    const list = text.startsWith("[") ? jsonIn(text) : undefined;
    return (Array.isArray(list) ? list.map(String) : [text])
      .map((text) => isDefault ? this.expand(field, text) : this.remembered([{ text, variable }]));
  }

  /** Whether a field is nothing but an optional setting that has no value. */
  isLeftOut(field: Field): boolean {
    const id = typeof field.value === "string" ? ONE_SETTING.exec(field.value)?.[1] : undefined;
    return id !== undefined && this.isUnset(id);
  }

  /** The value of a variable that the file names without a placeholder, if it has one. */
  named(variable: string, field: Field): Part[] | undefined {
    if (/^$|[=\0]/.test(variable)) field.fail("this variable's name is malformed");
    if (this.server.dialect !== "common" && this.inputs.isGiven(variable)) {
      return this.remembered([this.inputs.valueOf(variable, undefined, field)]);
    }
    const text = this.inEnvFiles(variable) ?? Deno.env.get(variable);
    return text === undefined ? undefined : this.remembered([{ text, variable }]);
  }

  /** Like {@link named}, for a variable that must be set. */
  required(variable: string, field: Field, shown = variable): Part[] {
    const hint = "Export it before running this command.";
    return this.named(variable, field) ??
      field.fail(`the environment variable ${shown} is not set`, hint);
  }

  private remembered(parts: Part[], literal = (text: string): Part[] => [{ text }]): Part[] {
    return parts.flatMap(({ text, variable }) => {
      if (variable === undefined) return literal(text);
      this.context.secrets.add(text, variable);
      return [{ text, variable }];
    });
  }

  private partsOf(text: string, field: Field): Part[] {
    return expand(text, PATTERNS[this.server.dialect], (match) => this.valueOf(match, field));
  }

  private literal(text: string, field: Field): Part[] {
    const { dialect } = this.server;
    const hasBraces = dialect === "common" || dialect === "gemini";
    if (hasBraces && OPENS_FALLBACK.test(text)) {
      const problem = "a default is not closed, or has more than one level of braces in it";
      field.fail(problem, "Write ${NAME:-text} or ${NAME:-${OTHER}}.");
    }
    // A shell or a wrapper may expand a plain ${NAME} in its arguments; nothing expands it elsewhere.
    const plain = /\$\{[A-Za-z_]\w*\}/.exec(text)?.[0];
    const isStranded = !field.isListItem && (dialect === "codex" || dialect === "continue");
    const unknown = PLACEHOLDER.exec(text)?.[0] ?? (isStranded ? plain : undefined);
    if (unknown) {
      const hint = "Write the value, or replace it with --env or -H.";
      field.fail(
        `${unknown} is no variable in this kind of file, and would be sent as it is`,
        hint,
      );
    }
    if (plain) this.warnOnce(`${plain} is taken literally in this file, as its client takes it.`);
    const bare = /(?:^|[ =])\$([A-Z_][A-Z\d_]*)$/.exec(text)?.[1];
    if (bare && dialect === "common" && optionalVariable(bare) !== undefined) {
      this.warnOnce(`$${bare} is taken literally in this file. The variable is \${${bare}}.`);
    }
    return this.context.resolveLiteral(text);
  }

  private warnOnce(message: string): void {
    if (!this.warnedOf.has(message)) this.context.warn(message);
    this.warnedOf.add(message);
  }

  private valueOf(match: RegExpExecArray, field: Field): Part[] {
    const { kind, subject = "", name, bare, fallback } = match.groups!;
    const place = name === undefined ? undefined : this.folders.ofEditor(name, field);
    if (place) return [{ text: place }];
    if (kind === "user_config.") return this.setting(subject, fallback, field);
    if (kind === "secrets." || kind === "inputs.") {
      return this.named(subject, field) ?? [this.inputs.valueOf(subject, undefined, field)];
    }
    if (kind === "input:") {
      return [this.inputs.valueOf(subject, this.server.inputs.get(subject), field)];
    }
    if (kind === "file:") {
      const given = subject.replace(/^~(?=[/\\])/, () => homeFolder(field));
      const path = resolve(this.folders.own, given);
      return [{ text: readText(path, "included file").trim(), variable: basename(path) }];
    }
    if (kind !== undefined && kind !== "env:") {
      const hint = "Write the value, or an environment variable as ${env:NAME}.";
      field.fail(`only the editor knows the value of ${match[0]}`, hint);
    }
    const variable = name ?? bare ?? subject;
    if (fallback !== undefined) {
      const value = this.named(variable, field);
      return value?.[0]?.text ? value : this.partsOf(fallback, field);
    }
    const folder = name && !optionalVariable(name) && this.folders.ofHost(name, field);
    if (folder) return [{ text: folder }];
    // Without braces, what looks like a name may be the end of a password.
    const isName = bare === undefined || /^[A-Z]+(?:_[A-Z\d]+)*$/.test(bare);
    return this.required(variable, field, isName ? variable : "after the $");
  }

  /** A setting of a bundle or plugin. Its default may name folders, but no other setting. */
  private setting(id: string, fallback: string | undefined, field: Field): Part[] {
    if (fallback !== undefined && !this.inputs.isGiven(id)) return this.partsOf(fallback, field);
    if (this.isUnset(id)) return [];
    const value = this.inputs.valueOf(id, this.server.inputs.get(id), field);
    const expands = value.isDefault && !value.variable && !value.text.includes("${user_config.");
    return expands ? this.partsOf(value.text, field) : [value];
  }

  private isUnset(id: string): boolean {
    const declared = this.server.inputs.get(id);
    return declared?.get("required").flag() === false && !declared.get("default").present &&
      !this.inputs.isGiven(id);
  }

  /** Continue keeps its secrets in `.env` files, and so does a Gemini CLI extension. */
  private inEnvFiles(variable: string): string | undefined {
    const { dialect, inputs } = this.server;
    const { own, workspace } = this.folders;
    const home = optionalVariable("HOME") ?? optionalVariable("USERPROFILE") ?? workspace;
    const folders = dialect === "continue"
      ? [workspace, join(workspace, ".continue"), join(home, ".continue")]
      : dialect === "gemini" && inputs.has(variable)
      ? [own]
      : [];
    for (const path of folders.map((it) => join(it, ".env")).filter((it) => pathExists(it))) {
      const value = parseEnvFile(readText(path, ".env file"), path).get(variable);
      if (value !== undefined) return value;
    }
    return undefined;
  }
}
