import { readCall } from "../checks/call_outcome.ts";
import { judgeLeftovers } from "../checks/leftovers.ts";
import type { RecordEvidence } from "../checks/record_evidence.ts";
import { judgeRecord, showsUpdate } from "../checks/records.ts";
import type { Task } from "../conversation/task.ts";
import type { Finding } from "../model/finding.ts";
import type { CleanupExpectation, RecordExpectation } from "../model/records.ts";
import { tidy } from "../records/cleanup.ts";
import { Ledger, type OwnRecord, type Use, type View } from "../records/ledger.ts";
import { Maker } from "../records/making.ts";
import { stemOf } from "../records/marks.ts";
import { candidatesOf, listedSoon, look, prove, view } from "../records/proof.ts";
import { changedFields } from "../records/differences.ts";
import { isThere } from "../records/sighting.ts";
import { patiently, replyTo } from "../records/steps.ts";
import type { Procedure, RunState } from "../run/run_state.ts";

/** How long a record that nobody reads is given to change by itself. */
const SETTLING_MS = 300;

type Looks = Omit<RecordEvidence, "outcome" | "reply" | "record" | "before">;
type Looker = (
  evidence: RecordEvidence & { record: OwnRecord },
  use: Use,
  run: RunState,
) => Task<Looks>;

/** What each test looks at once its own call has succeeded. */
const LOOKS: Record<RecordExpectation["test"], Looker> = {
  *created({ record }, _use, run): Task<Looks> {
    yield* prove(record, run);
    const get = record.lost ?? (yield* look(record, "get", run));
    const find = (how: "list" | "search"): Task<View["list"]> =>
      patiently(() => look(record, how, run), (seen) => !seen?.sure || seen.shows || !seen.result);
    const list = record.kind.list && (yield* find("list"));
    return { after: { get, list }, search: yield* find("search") };
  },
  *distinct({ record }, { source }, run): Task<Looks> {
    yield* prove(record, run);
    const before = yield* watch(record, run);
    const twin = yield* new Maker(source, "", run).create(record.kind, new Map(record.parents));
    if (twin) yield* prove(twin, run);
    const claimed = twin && candidatesOf(twin)[0];
    return { twin, claimed, earlier: before, after: yield* view(record, run) };
  },
  *updated(evidence, _use, run): Task<Looks> {
    const shows = (after: View): boolean => showsUpdate({ ...evidence, after }) !== false;
    return { after: yield* patiently(() => view(evidence.record, run), shows) };
  },
  *deleted({ record }, _use, run): Task<Looks> {
    return { after: yield* patiently(() => view(record, run), (seen) => !isThere(seen)) };
  },
  *unchanged({ record, before }, { source }, run): Task<Looks> {
    const after = yield* view(record, run);
    if (changedFields(record, before!, after).length === 0 || !before!.list?.ours) return { after };
    // A record that nobody reads shows whether the server changes such records by itself.
    const twin = yield* new Maker(source, "", run).create(record.kind, new Map(record.parents));
    if (!twin) return { after };
    const earlier = { list: yield* listedSoon(twin, run) };
    yield { waitMs: SETTLING_MS };
    const later = { list: yield* look(twin, "list", run) };
    const settled = earlier.list?.ours && changedFields(twin, earlier, later).length === 0;
    return { after, twin, twinChanged: earlier.list?.ours ? !settled : undefined };
  },
};

/** Calls a tool on a record of ours, and then reads what became of it. */
export const record: Procedure<RecordExpectation, RecordEvidence> = {
  *gather(trial, run): Task<RecordEvidence> {
    const { expect, transcript } = trial;
    const use = run.store(Ledger).use!;
    const record = use.creating[0] ?? use.subject;
    const evidence = {
      outcome: readCall(expect.subject, transcript, run.talk.era),
      reply: replyTo(trial, run),
      record,
      before: use.before,
      field: expect.field,
    };
    if (!record || !evidence.reply.result) return evidence;
    return { ...evidence, ...yield* LOOKS[expect.test]({ ...evidence, record }, use, run) };
  },
  judge: ({ expect }, facts, evidence) => judgeRecord(expect, facts, evidence),
  answered: (_trial, { reply }) => reply.result !== undefined,
};

/** Removes whatever is still there. Its own request is only what Postman needs to have one. */
export const cleanup: Procedure<CleanupExpectation, Finding[]> = {
  *gather(_trial, run): Task<Finding[]> {
    yield* tidy(run, true);
    const { records, litter, misses, listedBefore } = run.store(Ledger);
    // A collection may be run again in the same sandbox.
    for (const known of [litter, misses, listedBefore]) known.clear();
    return judgeLeftovers(records.splice(0), stemOf(run));
  },
  judge: (_trial, _facts, findings) => findings,
};

function* watch(record: OwnRecord, run: RunState): Task<View> {
  const get = yield* look(record, "get", run);
  return { get, list: get?.shows ? undefined : yield* listedSoon(record, run) };
}
