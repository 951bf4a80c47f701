/** Reads a list of steps. Whether they fit a server is another question. */
import type { Path } from "../engine/model/delivery.ts";
import type { Saving, StepExpectation } from "../engine/model/step.ts";
import { LONGEST_TIMER_MS } from "../common/limits.ts";
import { brief } from "../common/text.ts";
import type { Field } from "../target/field.ts";
import { ACTIONS, DURATION, EXCLUSIONS, RETRY_KEYS, SAVE_KEYS, STEP_KEYS } from "./definitions.ts";
import { checkRegExp, eachOf, membersOf } from "./keys.ts";

const UNIT_MS: Record<string, number> = { ms: 1, s: 1_000, m: 60_000 };
const RETRY_EVERY_MS = 500;
const PATH_STEP = /\.(\$?[^.[\]\s*$]+)|\[(-?\d+)\]|\["([^"]*)"\]|\['([^']*)'\]/gy;

/** A step as it is written. Its fields know their places in the file. */
export interface Step extends Pick<StepExpectation, "withinMs" | "retry"> {
  action: typeof ACTIONS[number];
  whole: Field;
  fields: Partial<Record<keyof typeof STEP_KEYS, Field>>;
  save: Saving[];
}

/** The steps of a list, which may be absent. Whatever is wrong is a usage error with its place. */
export function readSteps(list: Field | undefined): Step[] {
  return eachOf(list?.items() ?? [], readStep);
}

function readStep(whole: Field): Step {
  const example = 'Write it as "- call: TOOL".';
  if (!whole.isMap) whole.fail("a step must be an object of names and values", example);
  // These have keys of their own, of which a misspelt one deserves a suggestion.
  const [retry, save] = [whole.get("retry"), whole.get("save")];
  if (retry.isMap) membersOf(retry, RETRY_KEYS);
  const savings = save.isMap ? save.members().map(savingOf) : [];
  const fields = membersOf(whole, STEP_KEYS);

  const [action, second] = ACTIONS.filter((it) => fields[it]);
  if (!action) {
    const hint = 'If it belongs to the step above, take away the "-".';
    whole.fail('this step has none of "call", "read" and "prompt"', hint);
  }
  if (second) {
    fields[second]!.fail(`this step has both "${action}" and "${second}"`, 'Start each with "-".');
  }
  for (const [one, other, hint] of EXCLUSIONS) {
    if (fields[one]) fields[other]?.fail(`a step with "${one}" cannot have "${other}"`, hint);
  }
  for (const key of ["expect", "error"] as const) {
    const hint = 'Indent its pattern below it. For a null, write { $type: "null" }.';
    if (fields[key]?.present === false) fields[key].fail(`"${key}" is empty`, hint);
  }
  if (fields.error?.value === false) {
    fields.error.fail('"error" cannot be false', "Leave it out: a step must then succeed.");
  }
  return {
    action,
    whole,
    fields,
    save: savings,
    withinMs: millisecondsOf(whole.get("within")),
    retry: retryOf(retry),
  };
}

function retryOf(retry: Field): Step["retry"] {
  if (!retry.present) return undefined;
  if (typeof retry.value === "number") return { times: retry.value, everyMs: RETRY_EVERY_MS };
  if (!retry.isMap) return { forMs: millisecondsOf(retry), everyMs: RETRY_EVERY_MS };
  return {
    times: retry.get("times").count(),
    forMs: millisecondsOf(retry.get("for")),
    everyMs: millisecondsOf(retry.get("every")) ?? RETRY_EVERY_MS,
  };
}

function millisecondsOf(field: Field): number | undefined {
  const [, amount, unit] = DURATION.exec(field.text() ?? "") ?? [];
  if (unit === undefined) return undefined;
  return Math.min(Math.round(Number(amount) * UNIT_MS[unit]!), LONGEST_TIMER_MS);
}

function savingOf([name, field]: [string, Field]): Saving {
  if (!/^[\p{L}_][\p{L}\d_.-]*$/u.test(name)) {
    field.fail(`${brief(name)} cannot be the name of a value`, "Use letters, digits, _ and -.");
  }
  if (!field.isMap) {
    const text = String(field.value);
    const [, root, rest = ""] = /^(\$args|\$)([^]*)/.exec(text) ?? [];
    const path = root === undefined ? undefined : pathOf(rest);
    if (path) return { name, text, from: root === "$" ? { result: path } : { sent: path } };
    const hint = /^[\w.]+$/.test(text)
      ? `Did you mean "$.${text}"?`
      : 'Write it like $.id, "$.items[0].id" or "$.items[-1]". There are no wildcards or filters.';
    field.fail(`what is saved as "${name}" is no path`, hint);
  }
  const expression = membersOf(field, SAVE_KEYS).$matches ?? field.fail('"$matches" is missing');
  checkRegExp(expression);
  const matches = expression.text()!;
  return { name, text: `a match of /${matches}/`, from: { matches } };
}

function pathOf(text: string): Path | undefined {
  const steps = [...text.matchAll(PATH_STEP)];
  if (steps.map(([whole]) => whole).join("") !== text) return undefined;
  return steps.map(([, name, index, double, single]) => name ?? double ?? single ?? Number(index));
}
