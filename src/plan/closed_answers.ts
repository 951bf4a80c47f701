/** What becomes of a suite for a runner that reads only closed answers, as Postman does. */
import { type Case, type Folder, isFolder } from "../engine/model/case.ts";
import { subjectOf } from "../engine/model/result.ts";
import type { Suite } from "./suite.ts";

/** A suite without the cases that require streaming. Its coverage names them. */
export function withClosedAnswers(suite: Suite): Suite {
  const [dropped, kept] = [new Map<string, string>(), new Set<string>()];
  const closed = (items: (Folder | Case)[]): (Folder | Case)[] =>
    items.flatMap((item): (Folder | Case)[] => {
      if (isFolder(item)) {
        const items = closed(item.items);
        return items.length > 0 ? [{ ...item, items }] : [];
      }
      const subject = subjectOf(item);
      const group = subject ? `${subject.kind} ${subject.name}` : item.name;
      if (item.requires) dropped.set(item.name, group);
      else kept.add(group);
      return item.requires ? [] : [item];
    });
  const folders = closed(suite.folders).filter(isFolder);
  const names = [...dropped].map(([name, group]) => kept.has(group) ? name : group);
  return { ...suite, folders, coverage: { ...suite.coverage, directOnly: [...new Set(names)] } };
}
