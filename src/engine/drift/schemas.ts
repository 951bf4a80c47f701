import { asArray, asObject, canonical, getOwn, isObject } from "../../common/json.ts";
import type { Json, JsonObject } from "../../common/json.ts";
import { decodedFragment, pointedAt, pointerKeys } from "../../common/pointer.ts";
import { SCHEMA_KEYWORDS, SCHEMA_MAP_KEYWORDS } from "../../protocol/subschemas.ts";
import { type Change, change, keyed, membersOf, placeOf, sameValue } from "./change.ts";
import { type Effect, effectOf, WORDING } from "./keywords.ts";
import { areExclusive, asUnionLike, type Branch, pairBranches } from "./unions.ts";

/** The one effect that harms no client: an input may widen, an output may narrow. */
export type Tolerated = "widens" | "narrows" | "nothing";

/** Two subschemas at one place. An absent one accepts everything. */
interface Pair {
  place: string;
  before: Json | undefined;
  after: Json | undefined;
  tolerated: Tolerated;
}

/** Past this, references are compared by name: cycles of unlike length meet in very many ways. */
const MOST_INLINED = 10_000;

/** The changes in meaning between two versions of one JSON Schema. */
export function compareSchemas(root: Pair): Change[] {
  return new Comparison(root).run();
}

class Comparison {
  private readonly changes = new Map<string, Change>();
  // A queue, since a chain of references can be longer than the stack is deep.
  private readonly queue: Pair[] = [];
  private readonly seen = new Map<Json | undefined, Map<Json | undefined, Tolerated>>();
  private inlined = 0;
  private definitionsCompared = false;

  constructor(private readonly root: Pair) {}

  run(): Change[] {
    this.enqueue(this.root);
    for (const pair of this.queue) this.compare(pair);
    return [...this.changes.values()].sort((a, b) => a.place < b.place ? -1 : 1);
  }

  private enqueue(pair: Pair): void {
    if (isObject(pair.before) || isObject(pair.after)) {
      const partners = this.seen.get(pair.before) ?? new Map();
      const earlier = partners.get(pair.after);
      if (earlier === pair.tolerated || earlier === "nothing") return;
      this.seen.set(pair.before, partners.set(pair.after, pair.tolerated));
    }
    this.queue.push(pair);
  }

  private report(pair: Pair, effect: Effect | undefined, summary?: string): void {
    if (!effect || this.changes.get(pair.place)?.class === "breaking") return;
    const harmless = effect === "annotates" || effect === pair.tolerated;
    const kind = effect === "rewords" ? "wording" : harmless ? "compatible" : "breaking";
    if (pair.before !== undefined && pair.after !== undefined) {
      summary ??= effect === "narrows"
        ? "was narrowed"
        : effect === "widens"
        ? "was widened"
        : undefined;
    }
    this.changes.set(pair.place, change(pair.place, kind, pair.before, pair.after, summary));
  }

  private compare(pair: Pair): void {
    const { before = true, after = true } = pair;
    if ([before, after].some((schema) => schema !== true && !isObject(schema))) {
      const effect = after === false ? "narrows" : before === false ? "widens" : "shifts";
      return this.report(pair, sameValue(before, after) ? undefined : effect);
    }
    if (this.followReferences(pair)) return;
    const old = asUnionLike(asObject(before), asObject(after));
    const now = asUnionLike(asObject(after), old);
    const listsValues = old.enum !== undefined || now.enum !== undefined;
    const [first, second] = listsValues ? [withEnum(old), withEnum(now)] : [old, now];
    for (const [keyword, before, after] of membersOf(first, second)) {
      this.compareKeyword(keyword, { ...pair, place: placeOf(pair.place, keyword), before, after });
    }
    this.compareProperties(pair, old, now);
  }

  /** True when the pair was replaced by one with its references written out. */
  private followReferences(pair: Pair): boolean {
    const [oldRef, newRef] = [asObject(pair.before).$ref, asObject(pair.after).$ref];
    const before = pointedAt(oldRef, this.root.before);
    const after = pointedAt(newRef, this.root.after);
    if (oldRef === newRef && before !== undefined && after !== undefined) {
      const place = pointerKeys(decodedFragment(String(oldRef))).reduce(placeOf, this.root.place);
      this.enqueue({ ...pair, place, before, after });
    } else if ((before ?? after) !== undefined && this.inlined++ < MOST_INLINED) {
      this.queue.push({
        ...pair,
        before: inline(pair.before, before),
        after: inline(pair.after, after),
      });
      return true;
    } else if (
      !this.definitionsCompared && (oldRef ?? newRef ?? asObject(pair.after).$dynamicRef)
    ) {
      // Any definition may be the one that is meant.
      const [before, after] = [this.root.before, this.root.after].map(definitionsOf);
      const place = `${this.root.place}.$defs`;
      this.compareMembers({ place, before, after, tolerated: "nothing" });
      this.definitionsCompared = true;
    }
    return false;
  }

  /** Compares the subschemas of a map or of a tuple. */
  private compareMembers(pair: Pair): void {
    for (const [name, before, after] of membersOf(Object(pair.before), Object(pair.after))) {
      const member = { ...pair, place: placeOf(pair.place, name), before, after };
      if (Array.isArray(before) && Array.isArray(after)) {
        this.report(member, effectOf("enum", before, after) && "shifts");
      } else if (before === undefined || after === undefined) this.report(member, "shifts");
      else this.enqueue(member);
    }
  }

  private compareKeyword(keyword: string, pair: Pair): void {
    const { before, after } = pair;
    if (/^(properties|required|\$defs|definitions)$/.test(keyword)) return;
    if (/^(all|any|one)Of$/.test(keyword)) {
      if (Array.isArray(before) && Array.isArray(after)) return this.compareBranches(keyword, pair);
    } else if (/^(not|if|contains)$/.test(keyword)) {
      if (before !== undefined && after !== undefined) {
        return this.enqueue({ ...pair, tolerated: "nothing" });
      }
    } else if (SCHEMA_MAP_KEYWORDS.has(keyword)) return this.compareMembers(pair);
    else if (SCHEMA_KEYWORDS.has(keyword)) {
      if (!Array.isArray(before) && !Array.isArray(after)) return this.enqueue(pair);
      if (Array.isArray(before) && Array.isArray(after)) return this.compareMembers(pair);
    }
    this.report(pair, effectOf(keyword, before, after));
  }

  private compareBranches(keyword: string, pair: Pair): void {
    const old = branchesOf(pair.before, this.root.before);
    const now = branchesOf(pair.after, this.root.after);
    // A value that comes to fit a second branch of a oneOf no longer fits the whole.
    const overlaps = keyword === "oneOf" && !(areExclusive(old) && areExclusive(now));
    const tolerated = overlaps ? "nothing" : pair.tolerated;
    pairBranches(old, now).forEach(([before, after], index) => {
      const branch: Pair = { place: `${pair.place}[${index}]`, before, after, tolerated };
      if (before !== undefined && after !== undefined) return this.enqueue(branch);
      this.report(branch, (before === undefined) === (keyword === "allOf") ? "narrows" : "widens");
    });
  }

  private compareProperties(parent: Pair, old: JsonObject, now: JsonObject): void {
    const requiredChanges = new Map<string, boolean>();
    const [wasRequired, isRequired] = [old, now].map((it) => keyed(asArray(it.required), nameOf));
    for (const [name, before, after] of membersOf(wasRequired!, isRequired!)) {
      if (before === undefined || after === undefined) {
        requiredChanges.set(name, after !== undefined);
      }
    }
    const properties = membersOf(asObject(old.properties), asObject(now.properties));
    for (const [name, before, after] of properties) {
      const pair = { ...parent, place: placeOf(`${parent.place}.properties`, name), before, after };
      if (before !== undefined && after !== undefined) {
        this.enqueue(pair);
        continue;
      }
      if (after === undefined) this.report(pair, "shifts");
      else if (requiredChanges.get(name)) {
        this.report(pair, "narrows", "was added, and is required");
      } else if (getOwn(wasRequired!, name) !== undefined) this.report(pair, "narrows");
      else this.report(pair, parent.tolerated === "nothing" ? "shifts" : "annotates");
      requiredChanges.delete(name);
    }
    for (const [name, after] of requiredChanges) {
      const place = placeOf(`${parent.place}.required`, name);
      const summary = after ? "is now required" : "is no longer required";
      this.report(
        { ...parent, place, before: !after, after },
        after ? "narrows" : "widens",
        summary,
      );
    }
  }
}

function nameOf(value: Json): string {
  return typeof value === "string" ? value : canonical(value);
}

function withEnum(schema: JsonObject): JsonObject {
  if (schema.enum !== undefined || schema.const === undefined) return schema;
  return { ...schema, const: undefined, enum: [schema.const] };
}

function definitionsOf(root: Json | undefined): JsonObject {
  return { ...asObject(asObject(root).definitions), ...asObject(asObject(root).$defs) };
}

function branchesOf(union: Json | undefined, root: Json | undefined): Branch[] {
  return asArray(union).map((written) => ({
    written,
    resolved: asObject(inline(written, pointedAt(asObject(written).$ref, root))),
  }));
}

/** A schema with the target of its `$ref` in the reference's place. */
function inline(schema: Json | undefined, target: Json | undefined): Json | undefined {
  if (target === undefined) return schema;
  const { $ref: _, ...siblings } = asObject(schema);
  const keywords = Object.keys(siblings);
  if (keywords.length === 0) return target;
  const merges = isObject(target) &&
    keywords.every((keyword) => WORDING.test(keyword) || getOwn(target, keyword) === undefined);
  if (merges) return { ...target, ...siblings };
  return { ...siblings, allOf: [...asArray(siblings.allOf), target] };
}
