/** Judges what a create made. */
import { keyOf } from "../data/keys.ts";
import type { Facts } from "../model/facts.ts";
import { fail, type Finding, pass, warn } from "../model/finding.ts";
import { FOREIGN_TEXT } from "../model/records.ts";
import type { OwnRecord, Reply, Sighting } from "../records/ledger.ts";
import { folded, marksIn } from "../records/texts.ts";
import { saysGone } from "../wording/records.ts";
import { isReported, proof, type Seen } from "./record_evidence.ts";

/** What was created can be read, listed and found, as it was sent. */
export function created(
  { record, reply, after: { get, list }, search }: Seen,
  facts: Facts,
): Finding[] {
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
    // A get may leave out a text, but not the value that was stored under its key.
    const isBare = record.names.length > 0 && get.records.length === 0 || record.sent.has("value");
    if (isOther || !get.result || isBare) {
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
    } else if (Object.hasOwn(fields, name) || seen.ours?.text && isLabelIn(seen.text, name)) {
      const message = `${seen.tool} shows another '${name}' than ${reply.tool} was sent`;
      return [warn("record.fields", message, details)];
    }
  }
  return isShown ? [pass("record.fields")] : [];
}

/** A label with nothing after it is not read as a field. */
function isLabelIn(text: string, name: string): boolean {
  return text.split(/s?\**:/).slice(0, -1).some((it) => it.split(/\W/).pop() === name);
}

/** Two creates give two records. */
export function distinct({ record, twin, claimed, reply, earlier, after }: Seen): Finding[] {
  if (!twin || record.lost) return [];
  const [one, proved, said] = [record.proved, twin.proved, claimed].map((it) =>
    it && keyOf(it, { noun: record.kind.noun.split(" ").pop()!, key: "id" })
  );
  const other = proved?.field ? proved : said ?? proved;
  const was = earlier?.get?.shows ? "get" : "list";
  const isReplaced = earlier?.[was]?.shows && after[was]?.sure && !after[was].shows &&
    after[was].args !== undefined && !after.list?.shows;
  const isSame = one?.field && other?.field && one.text === other.text;
  if (isSame || isReplaced) {
    const does = isReplaced ? "replaces" : "gives the key of";
    const message =
      `a second call of ${reply.tool}, with other text, ${does} the first ${record.kind.noun}`;
    const verdict = isSame && isReplaced ? fail : warn;
    return [verdict("record.distinct", message, proof(reply, twin.creation, after[was]))];
  }
  return one && other || after[was]?.shows ? [pass("record.distinct")] : [];
}
