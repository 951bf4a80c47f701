import { getOwn } from "../../common/json.ts";
import type { Secrets } from "../../common/secrets.ts";
import type { Part } from "../expansion.ts";
import type { Field } from "../field.ts";

/** What to ask the user for a value that a config file leaves open. */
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

/** The values that a file leaves to the user: from `--input`, the terminal, or their defaults. */
export class Inputs {
  private readonly answers = new Map<string, Part & { isDefault?: boolean }>();

  constructor(private readonly context: ConfigContext) {}

  /** Whether `--input` has a value for this id. */
  isGiven(id: string): boolean {
    return getOwn(this.context.inputs, id) !== undefined;
  }

  /** The value of an input, which is asked for once. `usedAt` is where an error points. */
  valueOf(id: string, declared: Field | undefined, usedAt: Field): Part & { isDefault?: boolean } {
    const answer = this.answers.get(id) ?? this.askFor(id, declared, usedAt);
    this.answers.set(id, answer);
    return answer;
  }

  private askFor(
    id: string,
    input: Field | undefined,
    usedAt: Field,
  ): ReturnType<Inputs["valueOf"]> {
    // An input that is not declared may be anything, so it is not echoed either.
    const hidden = !input || isSecret(input);
    const preset = input?.get("default");
    const fallback = Array.isArray(preset?.value) ? JSON.stringify(preset.value) : preset?.text();
    const options = (input?.get("options", "choices").items() ?? [])
      .map((option) => (option.isMap ? option.get("value") : option).text());
    const text = (input?.get("description", "title").text() ?? id) +
      (options.length > 0 ? ` (${options.join(", ")})` : "") +
      (fallback && !hidden ? ` [${fallback}]` : "");
    const given = getOwn(this.context.inputs, id);
    const answer = given ?? this.context.ask({ text, hidden });
    if (given === undefined && !answer && fallback !== undefined) {
      return { text: fallback, variable: hidden ? id : undefined, isDefault: true };
    }
    if (answer === undefined) {
      const hint = `Supply it with --input "${id}=VALUE".`;
      return usedAt.fail(`the input ${id} needs a value, and there is no terminal to ask on`, hint);
    }
    if (hidden) this.context.secrets.add(answer, "password");
    return { text: answer, variable: id };
  }
}

function isSecret(input: Field): boolean {
  return input.get("password", "sensitive", "isSecret", "is_secret").flag() === true;
}
