/** Rewrites the expectations of a scenario file where the answers have changed. */
import { CST, isCollection, isMap, isNode, isSeq, Lexer, type Node, type Pair } from "yaml";
import { asObject, type Json } from "../common/json.ts";
import type { Secrets } from "../common/secrets.ts";
import type { Path } from "../engine/model/delivery.ts";
import type { Difference } from "../engine/model/step.ts";
import { lengthOf } from "../engine/steps/pattern.ts";
import { yamlDocuments } from "../target/yaml.ts";
import type { ScenarioFile } from "./files.ts";
import { patternOf, typePattern } from "./snapshot.ts";
import { type Edit, edited, endOf, indented, lineStart, yamlOf } from "./text_edits.ts";

/** A step whose answer differs from its pattern. */
export interface Change {
  scenario: string;
  /** Counts through the steps and on through the clean-up. */
  index: number;
  differences: Difference[];
}

/** A node, with what is needed to write another in its place. */
interface Spot {
  node: Node;
  pair?: Pair<Node, Node>;
  inFlow: boolean;
}

/** The new text of a file, and the changes that it holds. A step is rewritten whole or not at all. */
export function withChanges<C extends Change>(
  { path, text, scenarios }: ScenarioFile,
  changes: C[],
  secrets: Secrets,
): { text: string; made: C[] } {
  const documents = yamlDocuments(text, path).filter(({ root }) => root.present);
  const byName = new Map(scenarios.map((scenario, at) => [scenario.name, { scenario, at }]));
  const edits: Edit[] = [];
  const made = changes.filter(({ scenario: name, index, differences }) => {
    const { scenario, at } = byName.get(name) ?? {};
    const step = scenario &&
      (scenario.steps[index] ?? scenario.cleanup[index - scenario.steps.length]);
    const pattern = step?.fields.error ?? step?.fields.expect;
    if (!pattern) return false;
    const root = documents[at!]!.document.contents as Node;
    const found = [...replacements(differences, secrets)].map(([place, value]) => {
      const spot = place && spotAt(root, [...pattern.at, ...place]);
      return spot && editsAt(text, spot, value);
    });
    if (found.includes(undefined)) return false;
    edits.push(...found.flatMap((it) => it!));
    return true;
  });
  const result = edited(text, edits);
  // Throws rather than let a file be written that cannot be read.
  yamlDocuments(result, path);
  return { text: result, made };
}

/** Each place in a pattern and what is to stand there. No place means that it is the user's rule. */
function replacements(differences: Difference[], secrets: Secrets): [Path | undefined, Json][] {
  const all = differences.map(({ at, expected, actual, written }): [Path | undefined, Json] => {
    const fresh = patternOf(actual, secrets, at.findLast((step) => typeof step === "string"));
    const whole = at.length === 0 && fresh === null ? { $type: "null" } : fresh;
    const matcher = written && written.length > at.length ? String(written.at(-1)) : undefined;
    if (matcher === undefined) return [written, whole];
    if (matcher === "$type" && actual !== undefined) return [written, typePattern(actual).$type];
    if (matcher === "$length" && lengthOf(actual) !== undefined) {
      return [written, lengthOf(actual)!];
    }
    return [matcher in asObject(expected) ? written!.slice(0, -1) : undefined, whole];
  });
  // Two matchers of one value may both ask for it to be replaced, or one of them may.
  const outermost = new Map<string, [Path | undefined, Json]>();
  for (const entry of all.sort(([a], [b]) => (a?.length ?? 0) - (b?.length ?? 0))) {
    const [place] = entry;
    if (!place || place.length === 0 || !outermost.has(JSON.stringify(place.slice(0, -1)))) {
      outermost.set(JSON.stringify(place), entry);
    }
  }
  return [...outermost.values()];
}

/** Undefined for a part that is shared through an anchor, which other steps rely on as it is. */
function spotAt(root: Node, path: Path): Spot | undefined {
  let spot: Spot = { node: root, inFlow: false };
  for (const step of path) {
    const { node } = spot;
    const pair = isMap<Node, Node>(node)
      ? node.items.find(({ key }) => String(key) === step)
      : undefined;
    const next = isSeq(node) ? node.items[step as number] : pair?.value;
    if (!isNode(next) || "anchor" in next && next.anchor) return undefined;
    spot = { node: next, pair, inFlow: spot.inFlow || isCollection(node) && node.flow === true };
  }
  return spot;
}

function editsAt(text: string, { node, pair, inFlow }: Spot, value: Json): Edit[] | undefined {
  const end = endOf(text, node);
  const first = (pair?.key ?? node).range![0];
  const start = pair ? pair.key.range![1] : first;
  const tokens = [...new Lexer().lex(text.slice(lineStart(text, first), end))];
  // The lexer marks the start of each scalar, whose text may begin with anything.
  const kinds = tokens.map((it, at) => tokens[at - 1] === CST.SCALAR ? "" : CST.tokenType(it));
  if (text.slice(start, end).includes("&") && kinds.includes("anchor")) return undefined;

  const line = lineStart(text, first);
  const indent = /^[ \t]*/.exec(text.slice(line, first))![0];
  const comments = tokens.filter((_, at) => kinds[at] === "comment");
  const oneLine = yamlOf(value, true);
  const isBlock = pair && !inFlow && /^[[{].{72}/.test(oneLine);
  const written = isBlock
    ? `:${indented(`\n${yamlOf(value)}`, first - line + 2)}`
    : (pair ? ": " : "") + oneLine;
  return [
    // The comments within what is replaced move up before it.
    { start: line, end: line, text: comments.map((it) => `${indent}${it.trim()}\n`).join("") },
    { start, end, text: written },
  ];
}
