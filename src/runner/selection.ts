import { Failure } from "../common/failure.ts";
import { didYouMean } from "../common/suggest.ts";
import { show } from "../common/text.ts";
import type { Suite } from "../plan/suite.ts";
import { type Case, type Folder, isFolder } from "../engine/model/case.ts";
import { groupOf, placedCases } from "../engine/model/result.ts";

/** The named cases, each with the control that it is judged against. No names select them all. */
export function selectCases(suite: Suite, names: string[]): Suite {
  if (names.length === 0) return suite;
  const all = placedCases(suite.folders);
  const byName = new Map(all.map((placed) => [placed.case.name, placed]));
  const named = names.map((name) => byName.get(name) ?? refuseName(name, byName.keys()));
  const groups = new Set(named.map(groupOf));
  const controls = all.filter((placed) => isControl(placed.case) && groups.has(groupOf(placed)));
  const kept = new Set([...named, ...controls].map((placed) => placed.case));
  return { ...suite, folders: keeping(suite.folders, kept).filter(isFolder) };
}

function isControl({ expect }: Case): boolean {
  return expect.kind === "success" && expect.control === true;
}

function keeping(items: (Folder | Case)[], kept: Set<Case>): (Folder | Case)[] {
  return items.flatMap((item): (Folder | Case)[] => {
    if (!isFolder(item)) return kept.has(item) ? [item] : [];
    const items = keeping(item.items, kept);
    return items.length === 0 ? [] : [{ ...item, items }];
  });
}

function refuseName(name: string, names: Iterable<string>): never {
  const hint = didYouMean(name, names) ?? "`test --json` lists the name of every case.";
  throw new Failure("usage", `The suite has no case named ${show(name)}.`, hint);
}
