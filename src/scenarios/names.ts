/** What the `{{names}}` in steps stand for. */
import type { Json } from "../common/json.ts";
import { didYouMean } from "../common/suggest.ts";
import { clip } from "../common/text.ts";
import type { Source } from "../engine/model/delivery.ts";
import { holdsCredential } from "../engine/wording/credentials.ts";
import type { Field } from "../target/field.ts";
import { dynamicValue } from "../target/variables.ts";
import { placeholdersIn, type Sources } from "../values/placeholders.ts";
import { type Scope, ValueVariables } from "../values/variables.ts";

/** Stands for two opening braces, in text that must reach the server with them. */
export const BRACES = "{{$braces}}";

const BUILT_IN: Sources = new Map<string, Source>([
  ["$unique", { kind: "unique" }],
  ["$braces", { kind: "text", pieces: ["{{"] }],
]);

/** What a step can refer to, beside the user's variables. */
export interface Saved {
  /** By the steps before it. */
  before: Sources;
  /** By any step of its scenario. */
  ever: Set<string>;
}

/** A part of a step, with no secret left in it, and the source of each name in it. */
export interface Templated {
  value: Json;
  sources: Map<string, Source>;
}

/** The user's variables that steps use, and one for each secret that a step writes out. */
export class StepNames {
  readonly variables: ValueVariables;

  constructor(private readonly scope: Scope, private readonly userNames: string[]) {
    this.variables = new ValueVariables({ ...scope, inPlay: true }, "");
  }

  /** Reads what is sent to `owner`, or without one a pattern. An unknown name is a usage error. */
  read(field: Field, saved: Saved, owner?: string): Templated {
    const sources = new Map<string, Source>();
    const visit = (part: Field, key: string): Json => {
      if (Array.isArray(part.value)) return part.items().map((item) => visit(item, key));
      if (part.isMap) {
        return Object.fromEntries(part.members().map(([name, it]) => [name, visit(it, name)]));
      }
      if (typeof part.value !== "string") return part.value ?? null;
      // A pattern such as `password: "***"` is there to show that nothing secret comes back.
      const label = owner === undefined ? "expected" : key;
      const text = part.value.includes("{{") ? part.value : this.declare(part.value, label, owner);
      for (const name of placeholdersIn(text)) {
        if (name === "$unique" && owner === undefined) {
          const hint = "Save what was sent, as in save: { title: $args.title }, and expect that.";
          part.fail("{{$unique}} differs each time, so no answer holds it", hint);
        }
        const own = text === part.value ? undefined : this.variables.sources.get(name);
        sources.set(
          name,
          own ?? BUILT_IN.get(name) ?? saved.before.get(name) ??
            this.variable(name, label, part, saved),
        );
      }
      return text;
    };
    return { value: visit(field, ""), sources };
  }

  private variable(name: string, key: string, field: Field, saved: Saved): Source {
    const isSet = name.startsWith("$") ? dynamicValue(name) !== undefined : this.scope.has(name);
    const known = (): string[] => [...saved.before.keys(), ...this.userNames, ...BUILT_IN.keys()];
    const shown = `{{${clip(name, 60)}}}`;
    if (!isSet && saved.ever.has(name)) {
      field.fail(`${shown} is used before it is saved`, "Move the step that saves it up.");
    }
    // Nobody should need a credential at hand to write a collection.
    const comesLater = this.scope.isDeferred && (holdsCredential(name) || holdsCredential(key));
    const near = isSet ? undefined : didYouMean(name.trim(), known());
    if (!isSet && (near || !comesLater)) {
      field.fail(
        `${shown} is neither saved by an earlier step nor a variable that is set`,
        near ?? `Save it, or set it with --env-var or -e. To send braces, start with ${BRACES}.`,
      );
    }
    this.declare(`{{${name}}}`, key, undefined, field.line);
    return this.variables.sources.get(name)!;
  }

  private declare(text: string, key: string, owner = "", place = ""): string {
    return this.variables.read({ [key]: text }, `step ${owner}`, place)[key] as string;
  }
}
