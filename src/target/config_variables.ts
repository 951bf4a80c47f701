import { basename, dirname, resolve, sep } from "node:path";
import { optionalVariable } from "../system/environment.ts";
import { readText } from "../system/files.ts";
import { getOwn } from "../common/json.ts";
import type { Secrets } from "../common/secrets.ts";
import type { ConfigServer, Syntax } from "./config_layouts.ts";
import { expand, type Part } from "./expansion.ts";
import type { Field } from "./field.ts";

/** What to ask the user for an `${input:id}`. */
export interface Question {
  text: string;
  hidden: boolean;
}

/** What reading a config file needs from the command line. */
export interface ConfigContext {
  secrets: Secrets;
  /** The values of `--input`. */
  inputs: Record<string, string>;
  /** Undefined when there is no terminal to ask on. */
  ask(question: Question): string | undefined;
  /** Resolves the Postman variables in text that is otherwise literal. */
  resolveLiteral(text: string): Part[];
  warn(message: string): void;
}

/** A default may hold one more level of braces: another variable, or a JSON object. */
const FALLBACK = String.raw`(?::-(?<fallback>[^{}]*(?:\{[^{}]*\}[^{}]*)*))?`;
const BRACED = String.raw`\$\{(?:(?<kind>env|input|file|config|command|workspaceFolder):(?!-)` +
  String.raw`(?<subject>[^{}]+?)|(?<name>[A-Za-z_]\w*|/))${FALLBACK}\}`;
const OPENS_FALLBACK = /\$\{(?:env:)?[A-Za-z_]\w*:-/;
const BARE = String.raw`\$(?<bare>[A-Za-z_]\w*)`;
const PATTERNS: Record<Syntax, RegExp> = {
  braced: new RegExp(BRACED, "g"),
  bare: new RegExp(`${BRACED}|${BARE}`, "g"),
  opencode: /\{(?<kind>env|file):(?<subject>[^{}]+)\}/g,
  none: /(?!)/g,
};

/** Expands the variables of one server of a config file. */
export class ConfigVariables {
  /** The folder of the file. */
  readonly folder: string;
  /** The folder of the project that the file belongs to. */
  readonly workspace: string;
  private readonly answers = new Map<string, Part>();
  private readonly warnedOf = new Set<string>();
  /** Variables whose values are no secret. */
  private readonly places: Record<string, (field: Field) => string> = {
    workspaceFolder: () => this.workspace,
    workspaceRoot: () => this.workspace,
    workspaceFolderBasename: () => basename(this.workspace),
    userHome: homeFolder,
    pathSeparator: () => sep,
    "/": () => sep,
  };

  constructor(
    path: string,
    private readonly server: ConfigServer,
    private readonly context: ConfigContext,
  ) {
    this.folder = dirname(resolve(path));
    const inProject = /^\.(?:vscode|cursor|gemini|zed)$/.test(basename(this.folder));
    this.workspace = server.project ?? (inProject ? dirname(this.folder) : this.folder);
  }

  /** The text of a field, or a word of it, with every variable expanded. */
  expand(field: Field, text = field.text() ?? ""): Part[] {
    return this.partsOf(text, field).flatMap((part) => {
      if (part.variable === undefined) return this.literal(part.text, field);
      this.context.secrets.add(part.text, part.variable);
      return [part];
    });
  }

  private partsOf(text: string, field: Field): Part[] {
    const pattern = PATTERNS[this.server.syntax];
    return expand(text, pattern, (match) => [this.valueOf(match, field)].flat());
  }

  private literal(text: string, field: Field): Part[] {
    if (["braced", "bare"].includes(this.server.syntax) && OPENS_FALLBACK.test(text)) {
      const problem = "a default is not closed, or has more than one level of braces in it";
      field.fail(problem, "Write ${NAME:-text} or ${NAME:-${OTHER}}.");
    }
    const bare = /(?:^|[ =])\$([A-Z_][A-Z\d_]*)$/.exec(text)?.[1];
    const isNews = bare && this.server.syntax === "braced" && !this.warnedOf.has(bare);
    if (isNews && optionalVariable(bare) !== undefined) {
      this.warnedOf.add(bare);
      this.context.warn(`$${bare} is taken literally in this file. The variable is \${${bare}}.`);
    }
    return this.context.resolveLiteral(text);
  }

  private valueOf(match: RegExpExecArray, field: Field): Part | Part[] {
    const { kind, subject = "", name, bare, fallback } = match.groups!;
    const place = name === undefined ? undefined : getOwn(this.places, name);
    if (place) return { text: place(field) };
    if (kind === "input") return this.input(subject, field);
    if (kind === "file") {
      const path = resolve(this.folder, subject.replace(/^~(?=[/\\])/, () => homeFolder(field)));
      return { text: readText(path, "included file").trim(), variable: basename(path) };
    }
    if (kind !== undefined && kind !== "env") {
      const hint = "Write the value, or an environment variable as ${env:NAME}.";
      field.fail(`only the editor knows the value of ${match[0]}`, hint);
    }
    const variable = name ?? bare ?? subject;
    if (/[=\0]/.test(variable)) field.fail("this variable's name is malformed");
    const text = Deno.env.get(variable);
    if (!text && fallback !== undefined) return this.partsOf(fallback, field);
    if (text !== undefined) return { text, variable };
    // Without braces, what looks like a name may be the end of a password.
    const named = bare === undefined || /^[A-Z]+(?:_[A-Z\d]+)*$/.test(bare);
    const problem = `the environment variable ${named ? variable : "after the $"} is not set`;
    return field.fail(problem, "Export it before running this command.");
  }

  private input(id: string, field: Field): Part {
    const answer = this.answers.get(id) ?? this.askFor(id, field);
    this.answers.set(id, answer);
    return answer;
  }

  private askFor(id: string, field: Field): Part {
    const input = this.server.inputs.find((candidate) => candidate.get("id").text() === id);
    // An input that is not declared may be anything, so it is not echoed either.
    const hidden = !input || input.get("password").flag() === true;
    const fallback = input?.get("default").text();
    const options = (input?.get("options").items() ?? [])
      .map((option) => (option.isMap ? option.get("value") : option).text());
    const text = (input?.get("description").text() ?? id) +
      (options.length > 0 ? ` (${options.join(", ")})` : "") +
      (fallback && !hidden ? ` [${fallback}]` : "");
    const given = getOwn(this.context.inputs, id);
    const answer = given ?? this.context.ask({ text, hidden });
    if (given === undefined && !answer && fallback !== undefined) {
      return { text: fallback, variable: hidden ? id : undefined };
    }
    if (answer === undefined) {
      const hint = `Supply it with --input "${id}=VALUE".`;
      return field.fail(`\${input:${id}} needs a value, and there is no terminal to ask on`, hint);
    }
    if (hidden) this.context.secrets.add(answer, "password");
    return { text: answer, variable: id };
  }
}

function homeFolder(field: Field): string {
  const variable = Deno.build.os === "windows" ? "USERPROFILE" : "HOME";
  return Deno.env.get(variable) ?? field.fail(`the home folder is unknown: ${variable} is not set`);
}
