/** Judges what a tool did to a record of ours. A check fails only on plain evidence. */
import { clip, quotedNames } from "../../common/text.ts";
import { keyOf } from "../data/keys.ts";
import { shownCall } from "../wording/shown_call.ts";
import { valueOf } from "../data/value.ts";
import type { CheckId } from "../model/catalog.ts";
import type { Facts } from "../model/facts.ts";
import { type Details, fail, type Finding, pass, skip, warn } from "../model/finding.ts";
import { FOREIGN_TEXT, type RecordExpectation } from "../model/records.ts";
import { changedFields } from "../records/differences.ts";
import type { OwnRecord, Reply, Sighting, View } from "../records/ledger.ts";
import { folded, marksIn, valuesByName } from "../records/texts.ts";
import { isThere } from "../records/sighting.ts";
import { saysCrash } from "../wording/key_refusals.ts";
import { saysGone, saysNotDone } from "../wording/records.ts";
import type { CallOutcome } from "./call_outcome.ts";

/** A call on a record of ours, and what the reading tools showed around it. */
export interface RecordEvidence {
  outcome: CallOutcome;
  reply: Reply;
  record?: OwnRecord;
  field?: string;
  before?: View;
  after?: View;
  search?: Sighting;
  /** A second record, what the first looked like before it, and whether it changed by itself. */
  twin?: OwnRecord;
  earlier?: View;
  twinChanged?: boolean;
}

type Seen = RecordEvidence & { record: OwnRecord; after: View };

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
  const crashes = test !== "unchanged" && (saysCrash(server ?? "") || isDenied) &&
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

function created({ record, reply, after: { get, list }, search }: Seen, facts: Facts): Finding[] {
  const what = `the ${record.kind.noun} that ${reply.tool} created`;
  if (record.older) {
    const message = `${reply.tool} answers with a ${record.kind.noun} that was there before`;
    return [warn("record.distinct", message, proof(reply))];
  }
  const isListed = list?.shows || search?.shows;
  const isDenied = get?.sure && get.refusal !== undefined && saysGone(get.refusal);
  if (isDenied && !isListed && list?.sure) {
    return [fail("record.read", `${what} is neither read nor listed`, proof(reply, get, list))];
  }
  const findings: Finding[] = [];
  if (get?.shows) findings.push(pass("record.read"));
  else if (
    get?.sure && get.args && !isReported(get.tool, facts) &&
    (get.result || get.refusal !== undefined)
  ) {
    const [asked, given] = [record.proved, get.records.find((it) => "id" in it.fields)]
      .map((it) => it && keyOf(it, { noun: "", key: "id" })?.text);
    const isOther = asked && given && !get.text.includes(folded(asked));
    const verdict = isListed && (isDenied || isOther) ? fail : warn;
    const how = isOther ? `answers with another record than ${what}` : `does not read ${what}`;
    if (isOther || !get.result || record.names.length > 0 && get.records.length === 0) {
      findings.push(verdict("record.read", `${get.tool} ${how}`, proof(reply, get)));
    }
  }
  for (const [check, seen] of [["record.listed", list], ["record.found", search]] as const) {
    if (
      seen?.shows &&
      (check === "record.found" || seen.tool === record.kind.list?.delivery.tool.name)
    ) {
      findings.push(pass(check));
    } else if (seen?.sure && seen.result && !seen.shows && !isReported(seen.tool, facts)) {
      const message = `${seen.tool} does not show ${what}, even after two seconds`;
      findings.push(warn(check, message, proof(reply, seen)));
    }
  }
  const fullest = [get, list, search].find((it) => it?.shows);
  return fullest ? [...findings, ...sentFields(record, reply, fullest)] : findings;
}

/** Holds the texts that a create was sent against those that come back. */
function sentFields({ sent, marks }: OwnRecord, reply: Reply, seen: Sighting): Finding[] {
  const { fields } = seen;
  let isShown = false;
  for (const [name, value] of sent) {
    const [mark] = marksIn(value, marks);
    if (mark === undefined) continue;
    const details = { ...proof(reply, seen), expected: String(value) };
    if (seen.text.includes(folded(value))) isShown = true;
    else if (seen.text.includes(mark)) {
      // A server may make a slug of a text, or cut it short. None means to garble it.
      const isGarbled = folded(value).includes(folded(FOREIGN_TEXT)) &&
        new RegExp(`${mark} zo(?:[?\ufffd]|ã«|ë [?\ufffdæ])`).test(seen.text);
      const message = `'${name}' does not come back from ${seen.tool} as ${reply.tool} was sent it`;
      return [(isGarbled ? fail : warn)("record.fields", message, details)];
    } else if (Object.hasOwn(fields, name)) {
      const message = `${seen.tool} shows another '${name}' than ${reply.tool} was sent`;
      return [warn("record.fields", message, details)];
    }
  }
  return isShown ? [pass("record.fields")] : [];
}

function distinct({ record, twin, reply, earlier, after }: Seen): Finding[] {
  if (!twin || record.lost) return [];
  const [one, other] = [record, twin].map(({ proved }) =>
    proved && keyOf(proved, { noun: record.kind.noun.split(" ").pop()!, key: "id" })
  );
  const was = earlier?.get?.shows ? "get" : "list";
  const isReplaced = earlier?.[was]?.shows && after[was]?.sure && !after[was].shows &&
    after[was].args !== undefined && !after.list?.shows;
  const isSame = one?.field && other?.field && one.text === other.text;
  if (isSame || isReplaced) {
    const message =
      `a second call of ${reply.tool}, with other text, replaces the first ${record.kind.noun}`;
    const verdict = isSame && isReplaced ? fail : warn;
    return [verdict("record.distinct", message, proof(reply, twin.creation, after[was]))];
  }
  return one && other || after[was]?.shows ? [pass("record.distinct")] : [];
}

/** Whether a look after an update shows its new value. Undefined when it does not show the field. */
export function showsUpdate({ record, reply, field, before, after }: Seen): boolean | undefined {
  const value = valuesByName(reply.args!).get(field!);
  const seen = [after.get, after.list].find((it) => it?.shows);
  if (!seen) return undefined;
  const [mark] = marksIn(value, record.marks);
  const now = seen.fields[field!];
  if (mark === undefined) {
    return now === undefined ? undefined : folded(now).includes(folded(value));
  }
  if ([after.get, after.list].some((it) => it?.text.includes(mark))) return true;
  const old = marksIn(record.sent.get(field!), record.marks);
  const wasShown = marksIn((before?.get ?? before?.list)?.text, old).length > 0;
  return now !== undefined || wasShown ? false : undefined;
}

function updated(seen: Seen): Finding[] {
  const { record, reply, field, before, after } = seen;
  const how = after.get?.shows ? "get" : "list";
  const [was, is] = [before?.[how], after[how]];
  const lasts = showsUpdate(seen);
  if (lasts === undefined) return [];
  const details = proof(record.creation, reply, is);
  if (!lasts) {
    const isAsBefore = was?.shows && folded(was.fields[field!]) === folded(is!.fields[field!]);
    const isPlain = isAsBefore && !saysNotDone(folded(valueOf(reply.result!)));
    const message = `${reply.tool} succeeds, but the update does not last`;
    return [(isPlain ? fail : warn)("record.updated", message, { ...details, once: "subject" })];
  }
  // A text that goes by another name in the update may be the very one that was created.
  const isOwnField = record.sent.has(field!) || Object.hasOwn(is!.fields, field!);
  const touched = valuesByName(reply.args!);
  const others = [...record.sent].filter(([name, value]) =>
    isOwnField && !touched.has(name) &&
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
    `${change.name} was ${clip(change.was, 60)} and is ${clip(change.is, 60)}`;
  const details = proof(record.creation, reply, after.list ?? after.get);
  return [(twinChanged === false ? fail : warn)("record.unchanged", message, details)];
}

/** Whether a tool's own cases have shown that it misses or mixes up records. */
function isReported(name: string, facts: Facts): boolean {
  const { unreliable, control } = facts.about({ kind: "tool", name });
  return unreliable === true || control === "failed" || control === "refused" && facts.failed;
}

/** The calls that prove a finding, in order. An answer may hold others' data, so none is quoted. */
function proof(...replies: (Reply | undefined)[]): Details {
  const calls = replies.flatMap((it) =>
    it?.args ? shownCall({ name: it.tool, args: it.args }) : []
  );
  return { actual: `after ${calls.join(", then ")}`, server: replies.at(-1)?.refusal };
}
