/** What follows any request that was given records, whatever its case expects. */
import { judgeLeftAlone } from "../checks/leftovers.ts";
import type { Task } from "../conversation/task.ts";
import type { Expectation } from "../model/expectation.ts";
import type { Finding } from "../model/finding.ts";
import { lastRound } from "../model/transcript.ts";
import { follow, type Followed } from "../run/call.ts";
import type { RunState } from "../run/run_state.ts";
import { namesRecord } from "../wording/records.ts";
import { tidy } from "./cleanup.ts";
import { Ledger, type Use } from "./ledger.ts";
import { stemOf, withMarks } from "./marks.ts";
import { marksIn, valuesByName } from "./texts.ts";
import { sendFor } from "./proof.ts";
import { replyTo } from "./steps.ts";

/**
 * Notes what a request did to our records. A valid one that is refused may need its record in
 * another state, as reopening needs a closed one, so it is tried again after each likely step.
 */
export function* noteOutcome(
  first: Followed,
  { kind }: Partial<Pick<Expectation, "kind">>,
  run: RunState,
): Task<Followed> {
  const use = useOf(first, run);
  if (!use) return first;
  const { source, subject, creating } = use;
  let followed = first;
  let reply = replyTo(followed, run);
  for (const record of creating) record.creation = reply;
  if (!subject || !source.does) return followed;

  for (const step of kind === "success" || kind === "record" ? source.prepares ?? [] : []) {
    if (reply.refusal === undefined) break;
    const [args, marks] = withMarks(step.args, run);
    if (!(yield* sendFor(subject, { ...step, args }, run)).result) continue;
    subject.used = "changes";
    subject.marks.push(...marks);
    const outgoing = run.talk.again(first.outgoing);
    followed = yield* follow({ ...first, outgoing }, run);
    reply = replyTo(followed, run);
  }
  if (reply.refusal !== undefined) return followed;
  if (source.does !== "edits" || !subject.used) {
    // A delete that did not come to an end may have left its record as it was.
    subject.used = source.does === "deletes" && !reply.result ? "changes" : source.does;
  }
  subject.marks.push(...use.marks);
  for (const [name, value] of valuesByName(reply.args!)) {
    const isNewName = namesRecord(name) && marksIn(value, use.marks).length > 0;
    if (isNewName && reply.result) subject.names.push(String(value));
  }
  return followed;
}

/** Removes the records of a request. What it has to leave is reported, if no clean-up will follow. */
export function* tidyAfter(followed: Followed, run: RunState): Task<Finding[]> {
  if (!useOf(followed, run)) return [];
  // A server that has stopped answering is given up first. The next case tidies for this one.
  const left = lastRound(followed.transcript).got.broken === undefined ? yield* tidy(run) : [];
  run.store(Ledger).use = undefined;
  return run.facts.begun ? [] : judgeLeftAlone(left, stemOf(run));
}

function useOf({ delivery }: Followed, run: RunState): Use | undefined {
  const isGiven = delivery.bind?.some(({ from }) => from.kind === "records");
  return isGiven ? run.store(Ledger).use : undefined;
}
