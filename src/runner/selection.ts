import { Failure } from "../common/failure.ts";
import { didYouMean } from "../common/suggest.ts";
import { show } from "../common/text.ts";
import type { Suite } from "../plan/suite.ts";
import { type Case, type Folder, isFolder } from "../engine/model/case.ts";
import { groupOf, type PlacedCase, placedCases } from "../engine/model/result.ts";
import { SETUP } from "../engine/model/step.ts";

/**
 * The named cases, each with the control that it is judged against. A step brings the steps before
 * it and the clean-up, and a scenario's name brings all of it. No names select every case.
 */
export function selectCases(suite: Suite, names: string[]): Suite {
  if (names.length === 0) return suite;
  const all = placedCases(suite.folders);
  const byName = new Map<string, PlacedCase>([
    ...all.flatMap((it) =>
      it.case.delivery.step ? [[it.case.delivery.step.scenario, it] as const] : []
    ),
    ...all.map((it) => [it.case.name, it] as const),
  ]);
  const named = names.map((name) => byName.get(name) ?? refuseName(name, byName.keys()));
  const groups = new Set(named.map(groupOf));
  const controls = all.filter((placed) => isControl(placed.case) && groups.has(groupOf(placed)));
  const kept = new Set(
    [...named, ...controls, ...stepsFor(named, all), ...cleanupFor(named, all)].map((placed) =>
      placed.case
    ),
  );
  return { ...suite, folders: keeping(suite.folders, kept).filter(isFolder) };
}

/** The last clean-up, if one of the named cases may create a record. */
function cleanupFor(named: PlacedCase[], all: PlacedCase[]): PlacedCase[] {
  const creates = named.some((it) =>
    it.case.delivery.bind?.some(({ from }) => from.kind === "records")
  );
  return creates ? all.filter((it) => it.case.expect.kind === "cleanup") : [];
}

/** The steps that the named cases need: those of their own scenarios, and the setup's. */
function stepsFor(named: PlacedCase[], all: PlacedCase[]): PlacedCase[] {
  const last = new Map<string, number>();
  for (const { scenario, index } of named.flatMap((it) => it.case.delivery.step ?? [])) {
    last.set(scenario, Math.max(index, last.get(scenario) ?? 0));
  }
  if (named.some((it) => it.case.delivery.step?.scenario !== SETUP)) last.set(SETUP, Infinity);
  return all.filter(({ case: { delivery: { step, cleanup } } }) =>
    step && last.has(step.scenario) && (cleanup || step.index <= last.get(step.scenario)!)
  );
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
