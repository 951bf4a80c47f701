import { clipAt, counted } from "../../common/text.ts";
import { keyOf } from "../data/keys.ts";
import { type Finding, pass, skip, warn } from "../model/finding.ts";
import type { OwnRecord } from "../records/ledger.ts";

const CHECK = "cleanup.left";
/** A finding's text is short, so a long list takes several. */
const MOST_NAMED = 8;

/** Lists what a whole run has left behind. */
export function judgeLeftovers(records: OwnRecord[], stem: string): Finding[] {
  if (records.length === 0) return [skip(CHECK, "not-applicable", "this run created nothing")];
  const findings = judgeLeftAlone(records.filter(({ state }) => state !== "gone"), stem);
  return findings.length > 0 ? findings : [pass(CHECK)];
}

/** Lists the records that stay, by their kind and the reason. */
export function judgeLeftAlone(left: OwnRecord[], stem: string): Finding[] {
  const groups = new Map<string, OwnRecord[]>();
  for (const record of left) {
    const key = `${record.kind.noun} ${whyLeft(record).split(":")[0]}`;
    groups.set(key, [...groups.get(key) ?? [], record]);
  }
  return [...groups.values()].flatMap((group) => {
    const { noun } = group[0]!.kind;
    const message = `left behind: ${counted(group.length, `${noun} record`)}, since ` +
      whyLeft(group[0]!);
    const findings: Finding[] = [];
    for (let at = 0; at < group.length; at += MOST_NAMED) {
      const actual = group.slice(at, at + MOST_NAMED).map(nameOf).join(", ");
      findings.push(warn(CHECK, message, { at: noun, expected: `nothing with ${stem}`, actual }));
    }
    return findings;
  });
}

function whyLeft({ state, whyLeft, kind }: OwnRecord): string {
  if (state === "left") return whyLeft!;
  return state === "archived"
    ? `${kind.remove!.delivery.tool.name} only archives`
    : "no tool that is switched on removes them";
}

function nameOf({ names, proved, kind, creation }: OwnRecord): string {
  const name = clipAt(" ", names.at(-1) ?? `one from ${creation?.tool}`, 40);
  const key = proved && keyOf(proved, { noun: kind.noun.split(" ").pop()!, key: "id" });
  return key && key.field?.endsWith("id") ? `${key.text} (${name.split(" ")[0]})` : name;
}
