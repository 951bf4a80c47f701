/** How far each scenario has come, and so which of its steps are still sent. */
import type { Json } from "../../common/json.ts";
import type { Secrets } from "../../common/secrets.ts";
import type { Delivery, Turn } from "../model/delivery.ts";
import { type Finding, skip } from "../model/finding.ts";
import { slotOf } from "../model/step.ts";
import type { RunState } from "../run/run_state.ts";
import { holdsCredential } from "../wording/credentials.ts";

/** One pass through a scenario. */
export interface Pass {
  /** The latest step that had its turn. */
  index: number;
  /** The step that has not come out well, if only because it is still under way. */
  stoppedAt?: number;
  /** The scenario has had its one failure. */
  failed?: boolean;
  slots: string[];
}

class Progress {
  readonly passes = new Map<string, Pass>();
  readonly credentials = new Set<string>();
}

/** Gives a step its turn. A finding says why it is not sent. */
export function admit({ step, cleanup }: Delivery, run: RunState): Finding | undefined {
  const { scenario, index } = step!;
  const { passes } = run.store(Progress);
  let pass = passes.get(scenario);
  if (!pass || index === 0 || index < pass.index) {
    // What an earlier iteration saved names a record that is gone, or somebody else's by now.
    for (const slot of pass?.slots ?? []) run.slots.delete(slot);
    passes.set(scenario, pass = { index, slots: [] });
  }
  pass.index = index;
  if (cleanup || index === (pass.stoppedAt ??= index)) return undefined;
  const what = pass.failed ? "failed" : "did not come to its end";
  const message = `not sent, since step ${pass.stoppedAt + 1} ${what}`;
  return skip("step.succeeds", pass.failed ? "already-reported" : "not-callable", message);
}

/** The pass that an admitted step belongs to. */
export function passOf({ scenario }: Turn, run: RunState): Pass {
  return run.store(Progress).passes.get(scenario)!;
}

/** Keeps a value for the later steps. `labels` are the names that say what it is. */
export function keep(turn: Turn, name: string, value: Json, labels: string[], run: RunState): void {
  const slot = slotOf(turn.scenario, name);
  run.slots.set(slot, { value, origin: `step ${turn.index + 1} of ${turn.scenario}` });
  passOf(turn, run).slots.push(slot);
  if (typeof value === "string" && labels.some((label) => holdsCredential(label, value))) {
    run.store(Progress).credentials.add(value);
  }
}

/** The run's secrets, with the credentials that steps have saved. */
export function secretsOf(run: RunState): Secrets {
  const secrets = run.settings.secrets();
  for (const value of run.store(Progress).credentials) secrets.addIssued(value);
  return secrets;
}
