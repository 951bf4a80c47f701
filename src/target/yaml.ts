import process from "node:process";
import {
  type Document,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  type Node,
  parseAllDocuments,
  type Scalar,
  visit,
} from "yaml";
import { exactNumber } from "../common/exact_json.ts";
import { Failure } from "../common/failure.ts";
import { LIMITS } from "../common/limits.ts";
import { type JsonPath, placeAt } from "../system/jsonc.ts";
import { Field } from "./field.ts";

const MOST_ALIASES = 10_000;

/** What pasting and typing leave in a line, for which the parser's own words give no clue. */
const SLIPS: [RegExp, string][] = [
  [/^```/, "Take away the ``` lines of Markdown."],
  [/^\s*\u00a0|[:-]\u00a0/, "The line has a no-break space. Put a plain space in its place."],
  [/"[^"]*\\[^"\\nrtu]/, "Put text that holds a backslash in single quotes."],
];

/** One document of a YAML file. */
export interface YamlDocument {
  root: Field;
  document: Document;
}

/** The root of a YAML file. An error quotes nothing from it, since it may hold secrets. */
export function yamlField(text: string, path: string): Field {
  // An id such as 007 or 1e5 must reach the server as it was typed.
  const [first, ...more] = read(text, path, (node) => {
    if (String(node.value) !== node.source) node.value = node.source;
  }, (document, at) => {
    const nodes = at.map((_, depth) => document.getIn(at.slice(0, depth + 1), true));
    return nodes.findLast(isNode)?.range?.[0] ?? 0;
  });
  const second = more.find(({ root }) => root.present);
  if (second) refuse(text, path, second.document.range![0], "multiple docs");
  return first?.root ?? new Field(null, () => placeAt(text, path, 0));
}

/** The documents of a file of data, in which 1.50 is a number and a large integer stays exact. */
export function yamlDocuments(text: string, path: string): YamlDocument[] {
  return read(text, path, (node) => {
    const source = node.source!;
    if (/^0\d+$/.test(source) || !Number.isFinite(node.value)) node.value = source;
    else if (/^-?\d+$/.test(source)) node.value = exactNumber(source);
  }, startOf);
}

/** Where a member's key or a list's item starts, or else the nearest one around it. */
function startOf(document: Document, at: JsonPath): number {
  let node: unknown = document.contents;
  let start = document.contents?.range?.[0] ?? 0;
  for (const step of at) {
    const pair = isMap(node) ? node.items.find(({ key }) => String(key) === step) : undefined;
    node = isSeq(node) ? node.items[step as number] : pair?.value;
    start = ((pair?.key ?? node) as Node | undefined)?.range?.[0] ?? start;
  }
  return start;
}

function read(
  text: string,
  path: string,
  mendNumber: (node: Scalar) => void,
  offsetOf: (document: Document, at: JsonPath) => number,
): YamlDocument[] {
  const fail = (offset: number, problem: string): never => refuse(text, path, offset, problem);
  const lines = new LineCounter();
  return parseWithoutEnvironment(text.replace(/\r(?!\n)/g, "\n"), lines).map((document) => {
    const error = document.errors[0];
    if (error) fail(error.pos[0], error.code.toLowerCase().replaceAll("_", " "));
    // The parser's own way to find an anchor reads the whole document for each alias.
    const anchors = new Map<string | undefined, Node>();
    visit(document, {
      Scalar(key, node): void {
        anchors.set(node.anchor, node);
        if (typeof node.value !== "number") return;
        if (key === "key") node.value = node.source;
        else mendNumber(node);
      },
      Collection(key, node, parents): void {
        anchors.set(node.anchor, node);
        if (parents.length > LIMITS.jsonNesting) fail(node.range![0], "nested too deeply");
        if (!isMap(node)) return;
        if (key === "key") fail(node.range![0] - 1, "a {{variable}} without quotes");
        // The parser's own check compares every key with every other.
        const names = new Set<unknown>();
        for (const name of node.items.map((pair) => pair.key).filter(isScalar)) {
          if (names.has(name.value)) fail(name.range![0], "duplicate key");
          names.add(name.value);
        }
      },
      Alias(_key, node, parents): void {
        const anchored = anchors.get(node.source);
        if (!anchored || parents.includes(anchored)) fail(node.range![0], "bad alias");
      },
    });

    const locate = (at: JsonPath): string => {
      const { line, col } = lines.linePos(offsetOf(document, at));
      return `${path}, line ${line}, column ${col}`;
    };
    try {
      return { document, root: new Field(document.toJS({ maxAliasCount: MOST_ALIASES }), locate) };
    } catch {
      return fail(document.range![0], "too many aliases, or a << whose value is no map");
    }
  });
}

function refuse(text: string, path: string, offset: number, problem: string): never {
  const line = /^.*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))![0];
  const slip = SLIPS.find(([sign]) => sign.test(line))?.[1];
  throw new Failure(
    "usage",
    `${placeAt(text, path, offset)}: this is not valid YAML (${problem}).`,
    slip ??
      'Indent with spaces, and put quotes around text that holds ": " or starts with {{ or *. ' +
        "Inside { } and [ ], text that holds a bracket, a brace or a comma needs them too.",
  );
}

/** The parser looks for its debugging switches in the environment, which would need a permission. */
function parseWithoutEnvironment(text: string, lineCounter: LineCounter): Document[] {
  const { env } = process;
  process.env = {};
  try {
    return [...parseAllDocuments(text, {
      merge: true,
      prettyErrors: false,
      logLevel: "error",
      uniqueKeys: false,
      resolveKnownTags: false,
      lineCounter,
    })];
  } finally {
    process.env = env;
  }
}
