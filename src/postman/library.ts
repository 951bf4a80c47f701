import type { Case } from "../engine/model/case.ts";
import bundle from "./sandbox/bundle.generated.txt" with { type: "text" };
import { hasAdditions, type OwnWork } from "./stored/own_work.ts";

/** What stands before a chunk that only some kinds of expectation or source need. */
const LABEL = /^\/\* (.+?) \*\//;

/** The chunks of the engine that the cases and a user's own requests need, as lines of an array. */
export function libraryFor(cases: Case[], own?: OwnWork): string {
  const kinds = new Set<unknown>();
  const gather = (value: object): void => {
    if ("kind" in value) kinds.add(value.kind);
    // Each case of a tool repeats its output schema, which is large and holds nothing of ours.
    const schema = "outputSchema" in value && value.outputSchema;
    for (const inner of Object.values(value)) {
      if (inner && typeof inner === "object" && inner !== schema) gather(inner);
    }
  };
  for (const { expect } of cases) gather(expect);
  new Set(cases.map(({ delivery }) => delivery)).forEach(gather);
  // A user's copy of a request holds its kinds as text, in a script and in a header.
  const added = own && hasAdditions(own) ? JSON.stringify(own) : "";
  for (const [, kind] of added.matchAll(/kind\W+(\w+)/g)) kinds.add(kind);
  return bundle.trimEnd().split("\n")
    .filter((line) => LABEL.exec(line)?.[1]?.split(" ").some((kind) => kinds.has(kind)) ?? true)
    .join("\n");
}
