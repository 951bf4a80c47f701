import { basename, dirname, join, resolve, sep } from "node:path";
import { getOwn } from "../../common/json.ts";
import type { Field } from "../field.ts";
import type { ConfigServer } from "./server.ts";

/** A client's own folder within a project. */
const CLIENT_FOLDER = /[/\\]\.(?:vscode|cursor|gemini|zed|codex|continue(?:[/\\]\w+)?)$/;

/** The folders that a config file can name. They are no secret. */
export class Folders {
  /** The folder of the file. */
  readonly own: string;
  /** The folder of the project that the file belongs to. */
  readonly workspace: string;

  constructor(path: string, private readonly server: ConfigServer) {
    this.own = dirname(resolve(path));
    this.workspace = server.project ?? resolve(this.own.replace(CLIENT_FOLDER, sep));
  }

  /** What an editor's variable stands for. */
  ofEditor(name: string, field: Field): string | undefined {
    if (name === "userHome") return homeFolder(field);
    return getOwn({
      workspaceFolder: this.workspace,
      workspaceRoot: this.workspace,
      workspaceFolderBasename: basename(this.workspace),
      pathSeparator: sep,
      "/": sep,
    }, name);
  }

  /** What a variable of a bundle, plugin or extension stands for, unless the environment has it. */
  ofHost(name: string, field: Field): string | undefined {
    if (/^(?:HOME|DESKTOP|DOCUMENTS|DOWNLOADS)$/.test(name)) {
      return join(homeFolder(field), name === "HOME" ? "" : name[0] + name.slice(1).toLowerCase());
    }
    return getOwn({
      __dirname: this.own,
      extensionPath: this.own,
      workspacePath: resolve("."),
      CLAUDE_PLUGIN_ROOT: this.server.plugin ?? this.own,
      CLAUDE_PROJECT_DIR: this.server.plugin ? resolve(".") : this.workspace,
    }, name);
  }
}

/** The user's home folder. */
export function homeFolder(field: Field): string {
  const variable = Deno.build.os === "windows" ? "USERPROFILE" : "HOME";
  return Deno.env.get(variable) ?? field.fail(`the home folder is unknown: ${variable} is not set`);
}
