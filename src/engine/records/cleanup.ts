/** Removes what the run created, children first. */
import type { Task } from "../conversation/task.ts";
import { keyOf } from "../data/keys.ts";
import { ownKeyIn } from "../model/records.ts";
import { whyNotCalled } from "../run/guard.ts";
import type { RunState } from "../run/run_state.ts";
import { plainName } from "../wording/keys.ts";
import { Ledger, type OwnRecord } from "./ledger.ts";
import { marksIn, valuesByName } from "./texts.ts";
import { withMarks } from "./marks.ts";
import { idOf, look, prove, sendFor, view } from "./proof.ts";
import { isThere, showsLive } from "./sighting.ts";
import { patiently } from "./steps.ts";

/** What an archived record counts for, beside one that stays in sight. */
const ARCHIVED = 0.25;

/** Removes every record but the spares, or those too. It gives the ones that it had to leave. */
export function* tidy(run: RunState, sparesToo = false): Task<OwnRecord[]> {
  const ledger = run.store(Ledger);
  const due = [...ledger.alive].filter(({ state }) => sparesToo || state === "open").reverse()
    // A record may have been moved into a parent that was made after it.
    .sort((one, other) => other.parents.size - one.parents.size);
  const spares = new Set(sparesToo ? [] : due.filter((it) => maySpare(it, run)));
  for (const record of due) {
    if (spares.has(record)) record.state = "spare";
    else {
      record.state = yield* remove(record, run);
      ledger.alive.delete(record);
    }
  }
  for (const record of due) {
    // What cannot be removed by itself goes with its parent.
    const isOrphan = [...record.parents].some(([name, { state }]) =>
      state === "gone" && !name.startsWith(`${record.kind.noun}#`)
    );
    if (isOrphan && (!record.kind.remove || record.state === "spare" || record.proved === null)) {
      record.state = "gone";
      ledger.alive.delete(record);
    }
    const weight = record.state === "left" ? 1 : record.state === "archived" ? ARCHIVED : 0;
    ledger.litter.set(record.madeFor, (ledger.litter.get(record.madeFor) ?? 0) + weight);
  }
  return due.filter(({ state }) => state !== "gone");
}

/** Whether a record would stay anyway, and is as good as new. */
function maySpare(record: OwnRecord, run: RunState): boolean {
  const { kind, used, creation, parents } = record;
  const { use, removalWorks } = run.store(Ledger);
  // Only a whole run comes to the clean-up at its end.
  const stays = !kind.remove || whyNotCalled(kind.remove.delivery.tool, run, true) !== undefined ||
    run.facts.begun && (kind.archives === true || removalWorks.get(kind.noun) === false);
  return stays && creation?.result !== undefined && (used ?? "edits") === "edits" &&
    record.proved !== null && !use?.creating.includes(record) &&
    [...parents.values()].every((parent) => maySpare(parent, run));
}

function* remove(record: OwnRecord, run: RunState): Task<OwnRecord["state"]> {
  const { kind, creation, used } = record;
  const leave = (why: string): "left" => (record.whyLeft = why, "left");
  if (creation && !creation.args) return "gone";
  // A create that was refused may have got as far as storing its record.
  if (!creation?.result && !(yield* wasStored(record, run))) {
    return creation?.refusal === undefined && !kind.list && !kind.search
      ? leave("its create was not answered, so it may exist")
      : "gone";
  }
  // Once it has gone, its key may be given to another's record.
  if (used === "deletes" || record.state === "spare" && kind.remove) {
    const seen = yield* view(record, run);
    const isUnseen = !seen.get?.sure && !seen.list?.sure && !seen.list?.shows;
    if (!isThere(seen) && (used === "deletes" || !isUnseen && !showsLive(seen.get))) {
      return kind.archives && used === "deletes" ? "archived" : "gone";
    }
  }
  if (!kind.remove) return leave("no selected tool removes them");
  const tool = kind.remove.delivery.tool.name;
  const obstacle = whyNotCalled(kind.remove.delivery.tool, run, true);
  if (obstacle) return leave(obstacle.message!.replace(/^not sent, since /, ""));

  // A call may have moved it away, and left its id to the next record.
  if (
    used === "changes" && kind.get && !kind.get.loose && record.proved && !isRemovedByName(record)
  ) {
    const { get, list } = yield* view(record, run);
    if (!get?.shows && !list?.shows) return leave("a call has moved them out of reach");
  }

  if (record.names.length > 1) yield* prove(record, run);
  const replies = [];
  for (const named of byEachName(record)) replies.push(yield* sendFor(named, kind.remove, run));
  if (kind.reopen && replies.every(({ refusal }) => refusal !== undefined)) {
    const reopened = yield* sendFor(record, {
      ...kind.reopen,
      args: withMarks(kind.reopen.args, run)[0],
    }, run);
    if (reopened.result) replies.push(yield* sendFor(record, kind.remove, run));
  }
  if (record.older || !replies.some(({ args }) => args)) {
    const list = record.marks.length > 0 ? yield* look(record, "list", run) : undefined;
    // Where ids are places in a list, a new record has the id that an older one had.
    const isAbsent = !list?.shows && (list?.sure || record.older);
    return isAbsent ? "gone" : leave("no key can be proved to be theirs");
  }
  if (!replies.some(({ result }) => result)) {
    const seen = yield* view(record, run);
    // One that a call has moved out of sight is still somewhere.
    const isGone = used !== "changes" && !showsLive(seen.get) && !isThere(seen) &&
      (seen.list?.sure || used !== undefined && seen.get?.sure);
    return isGone
      ? "gone"
      : leave(`${tool} did not remove it: ${replies[0]!.refusal ?? "no answer"}`);
  }
  if (kind.archives) return "archived";
  const { removalWorks } = run.store(Ledger);
  if (!removalWorks.has(kind.noun)) {
    const seen = yield* patiently(() => view(record, run), (it) => !isThere(it));
    removalWorks.set(kind.noun, !isThere(seen));
  }
  return removalWorks.get(kind.noun) ? "gone" : leave(`${tool} succeeds, but it is still there`);
}

function* wasStored(record: OwnRecord, run: RunState): Task<boolean> {
  if (record.marks.length === 0) return false;
  return !!(yield* prove(record, run)) || (yield* look(record, "get", run))?.shows === true;
}

/** The record under each name that it has had, if it is removed by its name. Each is a mark. */
function byEachName(record: OwnRecord): OwnRecord[] {
  const { names, sent } = record;
  if (!isRemovedByName(record) || names.length < 2) return [record];
  return names.map((name) => ({
    ...record,
    proved: null,
    names: [name],
    sent: new Map(sent).set(labelName(record), name),
  })).reverse();
}

function isRemovedByName(record: OwnRecord): boolean {
  const { noun, remove } = record.kind;
  // An argument that is only named for its noun gets the name of a record that has no id.
  const { proved, marks } = record;
  const hasId = proved !== null &&
    marksIn(proved && keyOf(proved, idOf(record))?.text, marks).length === 0;
  return [...valuesByName(remove!.args).values()].map(String).map(ownKeyIn)
    .some((it) => it?.noun === noun && (it.key ? labelName(record).endsWith(it.key) : !hasId));
}

function labelName({ kind }: OwnRecord): string {
  return plainName(kind.label.findLast((step) => step !== "0") ?? "");
}
