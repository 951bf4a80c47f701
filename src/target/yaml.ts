import process from "node:process";
import { type Document, isNode, isScalar, parseDocument, visit } from "yaml";
import { Failure } from "../common/failure.ts";
import { type JsonPath, placeAt } from "../system/jsonc.ts";
import { Field } from "./field.ts";

/** The root of a YAML file. An error quotes nothing from it, since it may hold secrets. */
export function yamlField(text: string, path: string): Field {
  function fail(offset: number, problem: string): never {
    throw new Failure(
      "usage",
      `${placeAt(text, path, offset)}: this is not valid YAML (${problem}).`,
      'Indent with spaces, and put quotes around text that holds ": " or starts with {{ or *.',
    );
  }
  const document = parseWithoutEnvironment(text.replace(/\r(?!\n)/g, "\n"));
  const error = document.errors[0];
  if (error) fail(error.pos[0], error.code.toLowerCase().replaceAll("_", " "));
  visit(document, {
    Scalar(_key, node): void {
      // An id such as 007 or 1e5 must reach the server as it was typed.
      const changed = typeof node.value === "number" && String(node.value) !== node.source;
      if (changed) node.value = node.source;
    },
    Map(key, node): void {
      if (key === "key") fail(node.range![0] - 1, "a {{variable}} without quotes");
      // The parser's own check compares every key with every other.
      const names = new Set<unknown>();
      for (const name of node.items.map((pair) => pair.key).filter(isScalar)) {
        if (names.has(name.value)) fail(name.range![0], "duplicate key");
        names.add(name.value);
      }
    },
    Alias(_key, node, parents): void {
      const anchored = node.resolve(document);
      if (!anchored || parents.includes(anchored)) fail(node.range![0], "bad alias");
    },
  });

  function locate(at: JsonPath): string {
    const nodes = at.map((_, depth) => document.getIn(at.slice(0, depth + 1), true));
    return placeAt(text, path, nodes.findLast(isNode)?.range?.[0] ?? 0);
  }
  try {
    return new Field(document.toJS(), locate);
  } catch {
    return fail(0, "too many aliases, or a << whose value is no map");
  }
}

/** The parser looks for its debugging switches in the environment, which would need a permission. */
function parseWithoutEnvironment(text: string): Document {
  const { env } = process;
  process.env = {};
  try {
    return parseDocument(text, {
      merge: true,
      prettyErrors: false,
      logLevel: "error",
      uniqueKeys: false,
    });
  } finally {
    process.env = env;
  }
}
