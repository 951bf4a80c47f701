import { Failure } from "../common/failure.ts";
import { getOwn, type Json, type JsonObject } from "../common/json.ts";
import { LIMITS, MESSAGE_LIMIT } from "../common/limits.ts";
import { namesCredential, type Secrets } from "../common/secrets.ts";
import { shellQuote } from "../common/shell.ts";
import { didYouMean } from "../common/suggest.ts";
import { expand, type Part, textOf } from "./expansion.ts";
import { addUrlSecrets } from "./url.ts";

/** Postman's variable scopes, the one that wins first. */
const SCOPES = ["local", "environment", "collection", "globals"] as const;

/** The variables of each scope. */
export type Scopes = Record<typeof SCOPES[number], JsonObject>;

const PLACEHOLDER = /\{\{([^{}]+)\}\}/g;
const DEEPEST_NESTING = 20;

const DYNAMIC: Record<string, () => Json> = {
  $guid: () => crypto.randomUUID(),
  $randomUUID: () => crypto.randomUUID(),
  $timestamp: () => Math.floor(Date.now() / 1000),
  $isoTimestamp: () => new Date().toISOString(),
  $randomInt: () => Math.floor(Math.random() * 1001),
};

/** A new value of a dynamic variable, such as `$guid`. Undefined for any other name. */
export function dynamicValue(name: string): string | undefined {
  const make = getOwn(DYNAMIC, name);
  return make && String(make());
}

/** Postman's `{{variables}}`. */
export class Variables {
  private readonly scopes: Scopes = { local: {}, environment: {}, collection: {}, globals: {} };

  constructor(private readonly secrets: Secrets) {}

  /** The variables as they are now. */
  get current(): Readonly<Scopes> {
    return this.scopes;
  }

  /** Replaces whole scopes. A credential is a secret from here on, since a script may print it. */
  replace(scopes: Partial<Scopes>): void {
    for (const scope of SCOPES) {
      const values = scopes[scope];
      if (!values) continue;
      this.scopes[scope] = values;
      for (const [name, value] of Object.entries(values)) {
        if (typeof value !== "string" || value.includes("{{")) continue;
        if (namesCredential(name)) this.secrets.add(value, name);
        else if (/^[\w+.:-]+\/\/[^/]*@/.test(value)) addUrlSecrets(value, this.secrets);
      }
    }
  }

  /** Resolves every variable in the text. `place` names the text in errors: "the URL". */
  resolve(text: string, place: string): Part[] {
    const known = new Map<string, string>();
    const resolveWithin = (source: string, outer: string[]): Part[] => {
      let length = 0;
      return expand(source, PLACEHOLDER, ([, name = ""]) => {
        const given = this.lookUp(name);
        const dynamic = given === undefined ? dynamicValue(name) : undefined;
        if (dynamic !== undefined) return [{ text: dynamic }];
        if (given === undefined) throw this.unset(name, place);
        if (outer.includes(name) || outer.length >= DEEPEST_NESTING) {
          const problem = `refers to itself, or nests deeper than ${DEEPEST_NESTING} variables`;
          throw new Failure("usage", `The variable {{${name}}} in ${place} ${problem}.`);
        }
        const value = known.get(name) ?? textOf(resolveWithin(given, [...outer, name]));
        known.set(name, value);
        if ((length += value.length) > LIMITS.messageBytes) {
          throw new Failure("usage", `The variables in ${place} grow past ${MESSAGE_LIMIT}.`);
        }
        return [{ text: value, variable: name }];
      });
    };
    const parts = resolveWithin(text, []);
    // Only now: searching values on their way to the limit would hold up the refusal for seconds.
    for (const [name, value] of known) this.secrets.add(value, name);
    return parts;
  }

  /**
   * Resolves the variables in JSON text. Within a string a value is escaped, so that it stays that
   * string; outside one it stands as it is, which is how a number is given.
   */
  resolveJson(text: string, place: string): string {
    let inString = false;
    return this.resolve(text, place).map((part) => {
      if (part.variable !== undefined) {
        return inString ? JSON.stringify(part.text).slice(1, -1) : part.text;
      }
      for (const [token] of part.text.matchAll(/\\.|"/g)) if (token === '"') inString = !inString;
      return part.text;
    }).join("");
  }

  /** Remembers a setting's secrets ahead of its use, whether or not all its variables are set. */
  rememberSecretsOf(text: string, name?: string): void {
    if (name !== undefined && !text.includes("{{")) this.secrets.add(text, name);
    for (const [, variable = ""] of text.matchAll(PLACEHOLDER)) {
      const value = this.lookUp(variable);
      if (value !== undefined && !value.includes("{{")) this.secrets.add(value, name ?? variable);
    }
  }

  private lookUp(name: string): string | undefined {
    const value = SCOPES.map((scope) => getOwn(this.scopes[scope], name))
      .find((found) => found !== undefined);
    return typeof value === "string" || value === undefined ? value : JSON.stringify(value);
  }

  private unset(name: string, place: string): Failure {
    if (name.startsWith("$")) {
      const hint = `These are: ${Object.keys(DYNAMIC).join(", ")}. ` +
        `Or set it with --env-var ${shellQuote(`${name}=VALUE`)}.`;
      return new Failure(
        "usage",
        `The dynamic variable {{${name}}} in ${place} is not offered.`,
        hint,
      );
    }
    const names = SCOPES.flatMap((scope) => Object.keys(this.scopes[scope]));
    const remedy = `Set it with --env-var "${name}=VALUE", or in the environment file of -e.`;
    const hint = `${didYouMean(name, names) ?? ""} ${remedy}`.trim();
    return new Failure("usage", `The variable {{${name}}} in ${place} is not set.`, hint);
  }
}
