/** The kinds of record that a run can create, and which of them an argument takes. */
import { termsOf } from "../../engine/wording/keys.ts";
import { STATES } from "../../engine/wording/writing.ts";
import type { Pointer } from "./places.ts";
import { type Place, pointerOf, type Tool } from "./tools.ts";

/** How many kinds are kept under one word, the simplest first. */
const MOST_FILED = 24;
/** With more kinds than this, none is guessed for an argument that does not name its own. */
const FEW_KINDS = 4;

/** One kind of record. */
export interface Kind {
  /** Unique among the kinds. */
  noun: string;
  words: string[];
  maker: Tool;
  /** Its place in the order in which the kinds were found. */
  rank: number;
  /** The text that tells one record from another. */
  label: Place;
  /** The words of its noun, and of the keys that its maker takes. */
  scope: Set<string>;
}

/** The kind that an argument takes. One that is only guessed is `loose`. */
export interface Match {
  kind: Kind;
  loose?: boolean;
}

/**
 * A wrong match is grave: the id of our issue comment may be that of somebody's commit comment. So
 * every word on either side has to be accounted for by the other.
 */
export class Kinds {
  readonly all: Kind[] = [];
  readonly byNoun = new Map<string, Kind>();
  readonly byMaker = new Map<string, Kind>();
  private readonly byHead = new Map<string, Kind[]>();

  /** Adds the kind that a tool creates. A second maker of a noun gets a kind that nothing takes. */
  add(maker: Tool, label: Place): Kind {
    const pointer = pointerOf(label);
    const isFile = pointer?.key === "path";
    const words = maker.noun.length > 0 ? maker.noun : [isFile ? pointer.noun : "record"];
    const parents = maker.places.flatMap((it) => it.required ? pointerOf(it)?.words ?? [] : []);
    const isSecond = this.byNoun.has(words.join(" "));
    const noun = isSecond ? `${maker.name.replace(/:/g, "_")} ${words.at(-1)}` : words.join(" ");
    const rank = this.byNoun.size;
    const kind = { noun, words, maker, rank, label, scope: new Set([...words, ...parents]) };
    this.byNoun.set(noun, kind);
    this.byMaker.set(maker.name, kind);
    if (!isSecond) this.all.push(kind);
    for (const head of new Set([words.at(-1)!, ...isFile ? [`path ${pointer.noun}`] : []])) {
      const filed = this.byHead.get(head) ?? [];
      if (filed.length < MOST_FILED) this.byHead.set(head, [...filed, kind]);
    }
    return kind;
  }

  /** The kind that an argument of a tool takes, if the run can create it. */
  of(pointer: Pointer, { description }: Place, user: Tool): Match | undefined {
    const { key, bare, words } = pointer;
    if (key === "path") {
      // A marked path names no other file, whatever its kind.
      const named = user.noun.flatMap((word) => this.byHead.get(word) ?? []);
      const kind = named.find((it) => pointerOf(it.label)?.key === "path") ??
        this.byHead.get(`path ${pointer.noun}`)?.[0];
      return kind && { kind };
    }
    const isUnnamed = bare || words.length === 0;
    const own = STATES.has(user.noun.at(-1) ?? "") && user.noun.length > 1 &&
        !this.byHead.has(user.noun.at(-1)!) && user.profile.effect !== "delete" && bare
      ? user.noun.slice(0, -1)
      : user.noun;
    const said = isUnnamed ? describedNoun(description) : undefined;
    const readings = !isUnnamed ? [words] : [
      ...said ? [[said]] : [],
      bare && words !== user.noun && words.join() !== user.noun.join() ? words : own,
    ];
    const kind = readings.map((it) => this.strictly(it, user)).find(Boolean);
    if (kind) return { kind };
    if (!/^(?:u?u?id|key|name|slug)$/.test(key)) return undefined;

    const alike = (isUnnamed ? user.noun : words).flatMap((word) => this.byHead.get(word) ?? []);
    const [guess] = alike.length > 0 || !isUnnamed || this.all.length > FEW_KINDS
      ? alike
      : this.all;
    // Where a server has one kind and its tools name none, they are all about that one.
    const isOnly = isUnnamed && user.profile.verb !== undefined && user.noun.length === 0 &&
      guess?.maker.noun.length === 0;
    return guess && { kind: guess, loose: !isOnly };
  }

  private strictly(words: string[], user: Tool): Kind | undefined {
    const head = words.at(-1) ?? "";
    const at = user.noun.indexOf(head);
    const qualifiers = [...words, ...user.noun.slice(0, Math.max(at, 0))];
    const isKnown = (word: string): boolean =>
      words.includes(word) || user.noun.includes(word) ||
      user.places.some((it) => it.required && pointerOf(it)?.words.includes(word));
    return this.byHead.get(head)?.find((kind) =>
      kind.words.every(isKnown) &&
      qualifiers.every((word) => kind.scope.has(word))
    );
  }
}

/** The noun in "The name of the entity" or "Task ID". */
function describedNoun(description: string): string | undefined {
  const found = /^(?:the |an? )?(?:(?:name|id) of (?:the |an? )?(\w+)|(\w+) (?:id|name)\b)/i
    .exec(description);
  return found ? termsOf(found[1] ?? found[2]!).at(-1) : undefined;
}
