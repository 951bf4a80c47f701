/** Judges what a tool did to a record of ours. A check fails only on plain evidence. */
import { quotedNames } from "../../common/text.ts";
import { valueOf } from "../data/value.ts";
import type { CheckId } from "../model/catalog.ts";
import type { Facts } from "../model/facts.ts";
import { fail, type Finding, pass, skip, warn } from "../model/finding.ts";
import type { RecordExpectation } from "../model/records.ts";
import { changedFields } from "../records/differences.ts";
import { folded, marksIn, valuesByName } from "../records/texts.ts";
import { isThere } from "../records/sighting.ts";
import { mayBeCrash } from "../wording/crashes.ts";
import { saysGone, saysNotDone } from "../wording/records.ts";
import { created, distinct } from "./record_creation.ts";
import { isReported, proof, type RecordEvidence, type Seen } from "./record_evidence.ts";

const JUDGES: Record<
  RecordExpectation["test"],
  [CheckId, (seen: Seen, facts: Facts) => Finding[]]
> = {
  created: ["record.read", created],
  distinct: ["record.distinct", distinct],
  updated: ["record.updated", updated],
  deleted: ["record.deleted", deleted],
  unchanged: ["record.unchanged", unchanged],
};

/** Judges one test of a record's life. The form of the answer is judged in the tool's own cases. */
export function judgeRecord(
  { test, subject }: RecordExpectation,
  facts: Facts,
  evidence: RecordEvidence,
): Finding[] {
  const { outcome, reply, record, after } = evidence;
  const [check, judge] = JUDGES[test];
  if (record && after) {
    const findings = judge({ ...evidence, record, after }, facts);
    if (findings.length > 0) return findings;
    return [
      skip(check, "proves-nothing", `no reading tool shows enough of our ${record.kind.noun}`),
    ];
  }
  const { control } = facts.about(subject);
  const server = reply.refusal;
  if (outcome.kind !== "refused" && (outcome.kind !== "failed" || control !== "failed")) {
    return outcome.findings;
  }
  const isDenied = saysGone(server ?? "") && evidence.before && isThere(evidence.before);
  const crashes = test !== "unchanged" && (mayBeCrash(server ?? "") || isDenied) &&
    record?.creation?.result;
  if (
    control === "failed" || !crashes || control === "refused" && facts.failed ||
    isReported(subject.name, facts)
  ) {
    return [skip(check, "proves-nothing", `${subject.name} refused the call`, { server })];
  }
  const message = `${subject.name} fails on a ${record!.kind.noun} that this run created`;
  return [warn(check, message, { ...proof(record!.creation, reply), server, once: "subject" })];
}

/** Whether a look after an update shows its new value. Undefined when it does not show the field. */
export function showsUpdate({ record, reply, field, before, after }: Seen): boolean | undefined {
  const value = valuesByName(reply.args!).get(field!);
  const seen = [after.get, after.list].find((it) => it?.shows);
  if (!seen) return undefined;
  const [mark] = marksIn(value, record.marks);
  const now = seen.fields[fieldSetBy(field)];
  if (mark === undefined) {
    return now === undefined ? undefined : folded(now).includes(folded(value));
  }
  if ([after.get, after.list].some((it) => it?.text.includes(mark))) return true;
  const old = marksIn(record.sent.get(fieldSetBy(field)), record.marks);
  const wasShown = marksIn((before?.get ?? before?.list)?.text, old).length > 0;
  return now !== undefined || wasShown ? false : undefined;
}

/** The argument new_title sets the title. */
function fieldSetBy(argument = ""): string {
  return argument.replace(/^new(?=.{3})/, "");
}

function updated(seen: Seen): Finding[] {
  const { record, reply, before, after } = seen;
  const field = fieldSetBy(seen.field);
  const how = after.get?.shows ? "get" : "list";
  const [was, is] = [before?.[how], after[how]];
  const lasts = showsUpdate(seen);
  if (lasts === undefined) return [];
  const details = proof(record.creation, reply, is);
  if (!lasts) {
    const isAsBefore = was?.shows && folded(was.fields[field]) === folded(is!.fields[field]);
    const isPlain = isAsBefore && !saysNotDone(folded(valueOf(reply.result!)));
    const message = `${reply.tool} succeeds, but the update does not last`;
    return [(isPlain ? fail : warn)("record.updated", message, { ...details, once: "subject" })];
  }
  // A text that goes by another name in the update may be the very one that was created.
  const isOwnField = record.sent.has(field) || Object.hasOwn(is!.fields, field);
  const touched = [...valuesByName(reply.args!).keys()].map(fieldSetBy);
  const others = [...record.sent].filter(([name, value]) =>
    isOwnField && !touched.includes(fieldSetBy(name)) &&
    marksIn(value, record.marks).some((mark) => was?.text.includes(mark))
  );
  const lost = others.filter(([, value]) =>
    marksIn(is!.text, marksIn(value, record.marks)).length === 0
  );
  if (lost.length === 0) {
    return [
      pass("record.updated"),
      ...others.slice(0, 1).map(() => pass("record.kept")),
    ];
  }
  const message = `${reply.tool} also changes ${
    quotedNames(lost.map(([name]) => name))
  }, which it was not sent`;
  const verdict = /replace|put|set|overwrite/i.test(reply.tool) ? warn : fail;
  return [pass("record.updated"), verdict("record.kept", message, { ...details, once: "subject" })];
}

function deleted({ record, reply, before, after }: Seen): Finding[] {
  if (!before || !isThere(before)) return [];
  const isListed = before.list?.shows && after.list?.result;
  // Where the listing had it and now lacks it, it is gone, though a get may still show it.
  if (!isThere(after) || isListed && !after.list!.shows) return [pass("record.deleted")];
  const isPlain = isListed && (after.get?.shows || !after.get?.sure) &&
    changedFields(record, before, after).length === 0 &&
    !saysNotDone(folded(valueOf(reply.result!)));
  const message = `${reply.tool} succeeds, but the ${record.kind.noun} is still there`;
  const shown = after.list?.shows ? after.list : after.get;
  return [(isPlain ? fail : warn)("record.deleted", message, proof(record.creation, reply, shown))];
}

function unchanged({ record, reply, before, after, twinChanged }: Seen): Finding[] {
  if (!before?.get?.shows && !before?.list?.shows) return [];
  const [change] = changedFields(record, before, after);
  if (!change) return [pass("record.unchanged")];
  if (twinChanged) return [];
  const message = `${reply.tool} passes for read-only, but changes our ${record.kind.noun}: ` +
    `${change} differs`;
  const details = proof(record.creation, reply, after.list ?? after.get);
  return [(twinChanged === false ? fail : warn)("record.unchanged", message, details)];
}
