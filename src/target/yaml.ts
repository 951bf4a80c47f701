import process from "node:process";
import { type Document, isNode, parseDocument, visit } from "yaml";
import { Failure, messageOf } from "../common/failure.ts";
import { placeAt } from "../common/jsonc.ts";
import { Field } from "./field.ts";

/** The root of a YAML file. An error quotes nothing from it, since it may hold secrets. */
export function yamlField(text: string, path: string): Field {
  const document = parseWithoutEnvironment(text);
  const error = document.errors[0];
  if (error) {
    const problem = error.code.toLowerCase().replaceAll("_", " ");
    throw new Failure(
      "usage",
      `${placeAt(text, path, error.pos[0])}: this is not valid YAML (${problem}).`,
      'Indent with spaces, and put quotes around text that holds ": " or starts with {{.',
    );
  }

  function locate(at: (string | number)[]): string {
    const nodes = at.map((_, depth) => document.getIn(at.slice(0, depth + 1), true));
    return placeAt(text, path, nodes.findLast(isNode)?.range?.[0] ?? 0);
  }
  try {
    visit(document, {
      Scalar(_key, node): void {
        // An id such as 007 or 1e5 must reach the server as it was typed.
        const changed = typeof node.value === "number" && String(node.value) !== node.source;
        if (changed) node.value = node.source;
      },
    });
    return new Field(document.toJS(), locate);
  } catch (error) {
    const reason = messageOf(error).replace(/:.*/s, "");
    throw new Failure("usage", `${path} is not valid YAML: ${reason}.`);
  }
}

/** The parser looks for its debugging switches in the environment, which would need a permission. */
function parseWithoutEnvironment(text: string): Document {
  const { env } = process;
  process.env = {};
  try {
    return parseDocument(text, { prettyErrors: false, logLevel: "error" });
  } finally {
    process.env = env;
  }
}
