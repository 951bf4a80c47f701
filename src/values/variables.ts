import { getOwn, type JsonObject, setOwn } from "../common/json.ts";
import type { Secrets } from "../common/secrets.ts";
import type { Source } from "../engine/model/delivery.ts";
import { givesCredential, holdsCredential } from "../engine/wording/credentials.ts";
import { labelAt, mapTexts, placeholdersIn, type Sources } from "./placeholders.ts";

/** What the placeholders of a values file can refer to. */
export interface Scope {
  /** The value of a variable that the user set. It fails for one that is not set. */
  resolve(name: string, place: string): string;
  /** Whether a variable is set, or is one that makes its own value, such as `$guid`. */
  has(name: string): boolean;
  /** The user gave some variables. Otherwise braces are ordinary text, as many servers take them. */
  inPlay: boolean;
  /** The suite becomes a collection, whose variables may be set later. */
  isDeferred: boolean;
  /** What the steps of a setup save. */
  saved?: Sources;
  secrets: Secrets;
  warn(message: string): void;
}

/** The variables of the values files: those that they name, and one for each secret written out. */
export class ValueVariables {
  readonly sources = new Map<string, Source>();
  /** The value of each variable that has one by now. */
  readonly known: Record<string, string> = {};
  private readonly leftAlone = new Set<string>();

  /** `taken` is the text of all the files, so that no new variable gets a name that they use. */
  constructor(private readonly scope: Scope, private readonly taken: string) {}

  /** Takes note of the placeholders in the values for `owner`, and puts one in place of each secret. */
  read(values: JsonObject, owner: string, file: string): JsonObject {
    return mapTexts(values, (text, path) => {
      const keys = path.filter((step) => typeof step === "string");
      const key = labelAt(values, path);
      const names = placeholdersIn(text);
      for (const name of names) this.declare(name, key, file);
      if (names.length > 0) return text;
      const { secrets } = this.scope;
      if (!givesCredential(key, text) && secrets.redactData(text) === text) return text;
      return `{{${this.hide(text, [owner, ...keys])}}}`;
    });
  }

  private declare(name: string, key: string, file: string): void {
    const { scope } = this;
    const saved = name === "$unique" ? { kind: "unique" } as const : scope.saved?.get(name);
    if (saved) return void this.sources.set(name, saved);
    const isSecret = holdsCredential(name) || holdsCredential(key);
    if (!scope.inPlay && !(scope.isDeferred && isSecret)) return this.leaveAlone(name, file);
    this.sources.set(name, { kind: "variable", name });
    if (scope.isDeferred && !scope.has(name)) return;
    const value = scope.resolve(name, file);
    if (name.startsWith("$")) return;
    setOwn(this.known, name, value);
    if (isSecret) scope.secrets.add(value, "secret");
  }

  private leaveAlone(name: string, file: string): void {
    if (this.leftAlone.has(name)) return;
    this.leftAlone.add(name);
    this.scope.warn(
      `{{${name}}} in ${file} is sent as it is, since no variable was given. ` +
        "If it is one, set it with --env-var or -e.",
    );
  }

  private hide(secret: string, path: string[]): string {
    this.scope.secrets.add(secret, "secret");
    const wanted = ["value", ...path].join("_").replace(/[\W_]+/g, "_");
    const isFree = (name: string): boolean =>
      (getOwn(this.known, name) ?? secret) === secret && !this.taken.includes(`{{${name}}}`);
    let name = wanted;
    for (let copy = 2; !isFree(name); copy++) name = `${wanted}_${copy}`;
    setOwn(this.known, name, secret);
    this.sources.set(name, { kind: "variable", name });
    return name;
  }
}
