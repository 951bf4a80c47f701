import type { JsonObject } from "../../common/json.ts";
import type { Expectation } from "./expectation.ts";
import type { Delivery } from "./delivery.ts";

/** A named group of cases. None is empty. */
export interface Folder {
  name: string;
  description?: string;
  /** Set on a tool's folder. Its cases run in order; read-only folders may run side by side. */
  tool?: { name: string };
  items: (Folder | Case)[];
}

/** One request and its expectation. */
export interface Case {
  /** Unique in the suite; baselines and reports know a case by it. */
  name: string;
  description?: string;
  /** The message. Text is sent as it is: broken JSON on purpose, or nothing for DELETE. */
  body: JsonObject | string;
  delivery: Delivery;
  expect: Expectation;
  /** The argument values that the subject's cases share, which `--body-variables` lifts out. */
  shared?: JsonObject;
  /** It answers in mid-stream or keeps a stream open, so a collection leaves it out. */
  requires?: "streaming";
}

/** Whether an item of a folder is itself a folder. */
export function isFolder(item: Folder | Case): item is Folder {
  return "items" in item;
}

/** Every case under the given items, in order. */
export function casesIn(items: (Folder | Case)[]): Case[] {
  const cases: Case[] = [];
  const gather = (item: Folder | Case): void =>
    isFolder(item) ? item.items.forEach(gather) : void cases.push(item);
  items.forEach(gather);
  return cases;
}
