import { fail, type Finding } from "../model/finding.ts";
import type { CallOutcome } from "./call_outcome.ts";

/** What is known of a call once it has been answered. */
export interface CallEvidence {
  outcome: CallOutcome;
  /** What became of the control when it was sent again, after a refusal that does not say why. */
  control?: CallOutcome;
}

/** Whether the control, sent again, shows that the server now refuses whatever it is sent. */
export function controlStopped({ control }: CallEvidence): boolean {
  return control?.kind === "refused" || control?.kind === "failed";
}

/** The one failure of a subject whose control has stopped working. */
export function stoppedWorking({ control }: CallEvidence): Finding {
  const cause = control?.findings.find(({ verdict }) => verdict === "fail");
  const message =
    "the valid call that succeeded before now fails, so this refusal proves nothing. " +
    "If the server limits the rate of calls, raise its limit for the test";
  return fail("call.repeatable", message, {
    expected: "success",
    actual: cause?.actual ?? cause?.message,
    server: control?.kind === "refused" ? control.words : cause?.server,
  });
}
