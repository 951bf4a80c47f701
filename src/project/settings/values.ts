import { Failure } from "../../common/failure.ts";
import { didYouMean } from "../../common/suggest.ts";
import type { OptionSpec } from "./options.ts";

/** The text of an option as its value. `what` names the option in errors. */
export function optionValue(what: string, text: string, spec: OptionSpec): string | number {
  if (spec.choices) checkChoice(what, text, spec.choices);
  return spec.number ? numberOf(what, text, spec.number) : text;
}

function numberOf(flag: string, text: string, range: NonNullable<OptionSpec["number"]>): number {
  const number = Number(text);
  const written = range.fractions ? /^(\d+\.?\d*|\.\d+)$/ : /^\d+$/;
  if (written.test(text) && number >= range.min && number <= range.max) return number;
  const kind = range.fractions ? "number" : "whole number";
  const message = `${flag} takes a ${kind} from ${range.min} to ${range.max}, not "${text}".`;
  throw new Failure("usage", message);
}

/** Refuses a word that is none of the choices. */
export function checkChoice(what: string, text: string, choices: readonly string[]): void {
  if (choices.includes(text)) return;
  const message = `${what} is one of ${choices.join(", ")}; not "${text}".`;
  throw new Failure("usage", message, didYouMean(text, choices));
}
