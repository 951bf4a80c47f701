import type { Subject } from "../engine/model/expectation.ts";
import { isLargeInteger } from "../common/exact_json.ts";
import { getOwn, type Json, type JsonObject, parseJson } from "../common/json.ts";
import type { Case } from "../engine/model/case.ts";
import { withoutVariables } from "./names.ts";

/** A variable of the collection or of its environment. */
export interface Variable {
  key: string;
  value: string;
  secret?: boolean;
  /** Set on a body variable: the argument that it stands for. */
  argument?: Argument;
}

/** An argument of a tool or a prompt. A string's variable stands inside quotes. */
export interface Argument {
  subject: Subject;
  name: string;
  quoted: boolean;
}

/** Hands out variable names. One that is taken gets `_2`, `_3` and so on. */
export class VariableNames {
  private readonly lastCopy = new Map<string, number>();

  constructor(taken: string[]) {
    for (const name of taken) this.lastCopy.set(name, 1);
  }

  /** The wanted name, or the first free one like it. */
  claim(wanted: string): string {
    let name = wanted;
    while (this.lastCopy.has(name)) {
      this.lastCopy.set(wanted, this.lastCopy.get(wanted)! + 1);
      name = `${wanted}_${this.lastCopy.get(wanted)}`;
    }
    this.lastCopy.set(name, 1);
    return name;
  }
}

/** The variables of `--body-variables`: one for each top-level argument of a tool or prompt. */
export class BodyVariables {
  readonly all: Variable[] = [];
  private readonly references = new Map<JsonObject, Map<string, string>>();

  constructor(cases: Case[], names: VariableNames) {
    for (const { shared, expect } of cases) {
      if (!shared || this.references.has(shared) || !("subject" in expect)) continue;
      const { subject } = expect;
      const references = new Map<string, string>();
      for (const [name, value] of Object.entries(shared)) {
        const wanted = `${subject.kind === "prompt" ? "prompt_" : ""}${subject.name}_${name}`;
        const key = names.claim(wanted.replace(/\W/g, "_"));
        const quoted = typeof value === "string";
        this.all.push({ key, value: storedText(value), argument: { subject, name, quoted } });
        references.set(name, quoted ? `"{{${key}}}"` : `{{${key}}}`);
      }
      this.references.set(shared, references);
    }
  }

  /** What stands for an argument in a body. A value that a case varies stays as it is. */
  reference({ shared }: Case, name: string, value: Json | undefined): string | undefined {
    if (!shared || getOwn(shared, name) !== value) return undefined;
    return this.references.get(shared)?.get(name);
  }
}

/** Postman pastes a value in as it is, so a string is stored escaped, and the rest as JSON. */
function storedText(value: Json | undefined): string {
  if (typeof value === "string") return withoutVariables(JSON.stringify(value)).slice(1, -1);
  if (typeof value !== "object" || isLargeInteger(value)) return JSON.stringify(value);
  const spaced = JSON.stringify(value, null, 1).replace(
    /(,)?\n */g,
    (_, comma) => comma ? ", " : "",
  );
  return withoutVariables(spaced);
}

/** The value that a body variable's text stands for. Undefined when it is not JSON. */
export function storedValue(text: string, quoted: boolean): Json | undefined {
  try {
    return parseJson(quoted ? `"${text}"` : text);
  } catch {
    return undefined;
  }
}
