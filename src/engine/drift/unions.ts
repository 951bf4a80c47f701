import { asArray, asObject, canonical, getOwn, isObject } from "../../common/json.ts";
import type { Json, JsonObject } from "../../common/json.ts";
import { ANNOTATION, WORDING } from "./keywords.ts";

/** A branch of `anyOf`, `oneOf` or `allOf`, with the schema that its `$ref` leads to. */
export interface Branch {
  written: Json;
  resolved: JsonObject;
}

/** From the strictest likeness to the loosest. */
const LIKENESSES: ((branch: Branch) => string)[] = [
  ({ written }) => canonical(written),
  ({ written }) => fingerprint(written),
  ({ resolved }) => fingerprint(resolved),
  ({ written }) => canonical(asObject(written).$ref),
  ({ resolved }) => kindOf(resolved) + Object.keys(asObject(resolved.properties)).sort().join(),
  ({ resolved }) => kindOf(resolved),
];

/** For each old branch, in order, the new one that is most like it; then the new ones left over. */
export function pairBranches(before: Branch[], after: Branch[]): [Json?, Json?][] {
  const partners = new Map<Branch, Branch>();
  const free = new Set(after);
  const pairBy = (likeness: (branch: Branch) => string): void => {
    const candidates = new Map<string, Branch[]>();
    for (const branch of [...free].reverse()) {
      const key = likeness(branch);
      if (key !== "") (candidates.get(key) ?? candidates.set(key, []).get(key)!).push(branch);
    }
    for (const branch of before) {
      const partner = partners.has(branch) ? undefined : candidates.get(likeness(branch))?.pop();
      if (partner && free.delete(partner)) partners.set(branch, partner);
    }
  };
  LIKENESSES.forEach(pairBy);
  if (free.size === 1 && before.length === after.length) pairBy(() => "the last one");
  return [
    ...before.map((branch): [Json, Json?] => [branch.written, partners.get(branch)?.written]),
    ...[...free].map((branch): [undefined, Json] => [undefined, branch.written]),
  ];
}

/** Whether no value fits two of the branches, so that `oneOf` means no more than `anyOf`. */
export function areExclusive(branches: Branch[]): boolean {
  const toldApartBy = (mark: (schema: JsonObject) => Json | undefined): boolean => {
    const marks = branches.map(({ resolved }) => canonical(mark(resolved)));
    return !marks.includes("") && new Set(marks).size === marks.length;
  };
  const tags = Object.keys(asObject(branches[0]?.resolved.properties));
  return toldApartBy(constantOf) ||
    toldApartBy(({ type }) =>
      type === "integer" ? "number" : Array.isArray(type) ? undefined : type
    ) ||
    tags.some((tag) => toldApartBy((it) => constantOf(getOwn(asObject(it.properties), tag))));
}

/** A schema written as `anyOf`, to be compared with one that is nothing but an `anyOf`. */
export function asUnionLike(schema: JsonObject, other: JsonObject): JsonObject {
  const constrains = (keyword: string): boolean =>
    !WORDING.test(keyword) && !ANNOTATION.test(keyword);
  const otherIsUnion = Object.keys(other).filter(constrains).join() === "anyOf";
  if (!otherIsUnion || schema.type === undefined || schema.anyOf) return schema;
  const entries = Object.entries(schema);
  const rules = Object.fromEntries(entries.filter(([keyword]) => constrains(keyword)));
  const listsValues = rules.enum !== undefined || rules.const !== undefined;
  return {
    ...Object.fromEntries(entries.filter(([keyword]) => !constrains(keyword))),
    anyOf: [schema.type].flat()
      .map((type) => type === "null" && !listsValues ? { type } : { ...rules, type }),
  };
}

function constantOf(schema: Json | undefined): Json | undefined {
  const { const: constant, enum: members } = asObject(schema);
  return asArray(members).length === 1 ? asArray(members)[0] : constant;
}

/** The type of a branch, with the constants that tag it. */
function kindOf(schema: JsonObject): string {
  const tags = Object.entries(asObject(schema.properties))
    .map(([name, property]) => [name, constantOf(property)]);
  return fingerprint([schema.type ?? null, constantOf(schema) ?? null, Object.fromEntries(tags)]);
}

/** The same for two schemas that differ only in order. */
function fingerprint(value: Json | undefined): string {
  if (Array.isArray(value)) return `[${value.map(fingerprint).sort().join()}]`;
  if (!isObject(value)) return canonical(value);
  const keys = Object.keys(value).filter((key) => value[key] !== undefined).sort();
  return `{${keys.map((key) => `${key}:${fingerprint(value[key])}`).join()}}`;
}
