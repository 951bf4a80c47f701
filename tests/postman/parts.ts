/** Which parts of the engine a collection holds. */
import assert from "node:assert/strict";
import { PARTS } from "../../src/engine/parts.ts";

export const KINDS = [...Object.keys(PARTS.procedures), ...Object.keys(PARTS.resolvers)];

export const kindsIn = (script) =>
  [...script.matchAll(/\["\.\/(?:procedures|resolvers)\.(\w+)\.js"/g)].map(([, kind]) => kind);
export const scriptOf = (collection) => collection.event[0].script.exec.join("\n");

export function assertComplete(collection, what) {
  const held = kindsIn(scriptOf(collection));
  const named = JSON.stringify(collection.item).matchAll(/\\"kind\\":\\"(\w+)/g);
  const needed = new Set([...named].map(([, kind]) => kind).filter((it) => KINDS.includes(it)));
  assert.ok(needed.has("opening"), what);
  assert.deepEqual([...needed].filter((kind) => !held.includes(kind)), [], what);
}
