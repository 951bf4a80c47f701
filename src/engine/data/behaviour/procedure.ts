/** What the checks of read-only behaviour share. */
import type { JsonObject } from "../../../common/json.ts";
import { counted } from "../../../common/text.ts";
import type { Task } from "../../conversation/task.ts";
import type { BehaviourExpectation } from "../../model/behaviour.ts";
import type { CheckId } from "../../model/catalog.ts";
import { type Finding, skip } from "../../model/finding.ts";
import type { Trial } from "../../model/trial.ts";
import type { Procedure, RunState } from "../../run/run_state.ts";
import { entriesOf } from "../entries.ts";
import { withBestKeys } from "../listed.ts";
import { read, type Reading, readingOf } from "../reading.ts";
import { shownCall } from "../../wording/shown_call.ts";

/** What a check has to work with, once its tool's control has been accepted. */
export interface Probe<E> {
  trial: Trial<E>;
  control: Reading;
  run: RunState;
  /** Calls the tool again, with some arguments changed. */
  vary(args: JsonObject): Task<Reading>;
}

/** One check: the further calls that it makes, and its pure judge. */
export interface Behaviour<E, Evidence> {
  check: CheckId;
  /** It needs a listing with something in it. */
  lists?: true;
  gather(probe: Probe<E>): Task<Evidence>;
  judge(expect: E, control: Reading, evidence: Evidence): Finding;
}

/** There is no evidence unless the control was accepted. */
interface Probed<Evidence> {
  control: Reading;
  evidence?: Evidence;
}

/** The procedure of a check. Whatever is wrong with the control itself, its own case reports. */
export function procedureOf<E extends BehaviourExpectation, Evidence>(
  { check, lists, gather, judge }: Behaviour<E, Evidence>,
): Procedure<E, Probed<Evidence>> {
  return {
    *retry(trial, run): Task<Omit<Trial<E>, "expect">> {
      const ranAlone = run.facts.about(trial.expect.subject).control === undefined;
      return ranAlone ? yield* withBestKeys({ ...trial, expect: { lists } }, run) : trial;
    },
    *gather(trial, run): Task<Probed<Evidence>> {
      const control = readingOf(trial, run);
      if (control.outcome.kind !== "accepted") return { control };
      const vary = (args: JsonObject): Task<Reading> =>
        read({
          name: control.name,
          args: { ...control.args, ...args },
          delivery: { mirrors: trial.delivery.mirrors },
        }, run);
      return { control, evidence: yield* gather({ trial, control, run, vary }) };
    },
    learn({ expect }, { facts }, { control, evidence }): void {
      if (control.outcome.kind !== "accepted" || !/^(?:sameRecord|found)$/.test(expect.kind)) {
        return;
      }
      const { verdict } = judge(expect, control, evidence as Evidence);
      facts.about(expect.subject).unreliable = verdict === "fail" || verdict === "warning";
    },
    judge({ expect }, facts, { control, evidence }): Finding[] {
      const { outcome } = control;
      if (outcome.kind === "accepted") return [judge(expect, control, evidence as Evidence)];
      const isNew = outcome.kind === "failed" && facts.about(expect.subject).control !== "failed";
      return isNew
        ? outcome.findings
        : [unproved(check, "the simplest valid call did not succeed")];
    },
  };
}

/** The skip of a check that the server's data gives nothing to go on. */
export function unproved(check: CheckId, why: string): Finding {
  return skip(check, "proves-nothing", why);
}

/** The calls that prove a finding, each with the length of its listing. */
export function shownListings(...readings: Reading[]): string {
  return readings.map((it) => `${shownCall(it)} gave ${counted(entriesOf(it).length, "record")}`)
    .join("; ");
}
