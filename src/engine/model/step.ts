/** A step of a scenario, as the engine gets it. */
import type { Json } from "../../common/json.ts";
import type { Path, Source } from "./delivery.ts";

/** The name of the steps around a whole run, which are a scenario to the engine. */
export const SETUP = "setup";

/** A value to keep of a step that the server accepted. */
export interface Saving {
  name: string;
  /** A place in the result's value or in the arguments that were sent, or a regular expression. */
  from: { result: Path } | { sent: Path } | { matches: string };
  /** As the user wrote it. */
  text: string;
}

/** What the user expects of one call. */
export interface StepExpectation {
  kind: "step";
  subject: { kind: "tool" | "prompt" | "resource"; name: string };
  /** The file and line of the step. */
  place: string;
  /** A pattern over the result's value. */
  value?: Json;
  /** The call must be refused: in any words, or in those of a pattern. */
  error?: Json;
  /** What the `{{names}}` in the pattern stand for. */
  sources?: Record<string, Source>;
  save?: Saving[];
  withinMs?: number;
  /** Until the answer is as expected, the call is sent again. */
  retry?: { times?: number; forMs?: number; everyMs: number };
  outputSchema?: Json;
  /** The run records these failures, so the scenario goes on after one. */
  records?: ("standard" | "differences")[];
}

/** A place at which a value is not as its pattern says. */
export interface Difference {
  /** The place in the value. */
  at: Path;
  /** The part of the pattern that does not hold, with its saved values filled in. */
  expected: Json;
  actual?: Json;
  /** The place of that part in the pattern, if it only describes the value and can be rewritten. */
  written?: Path;
}

/** The slot that keeps a saved value. Its name is shown when the slot is empty. */
export function slotOf(scenario: string, name: string): string {
  return `'${name}' in '${scenario}'`;
}
