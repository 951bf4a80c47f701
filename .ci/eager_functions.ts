// deno-lint-ignore-file no-import-prefix
import { RolldownMagicString } from "npm:rolldown@1.6.0";
import { type ESTree, parseSync, Visitor } from "npm:rolldown@1.6.0/utils";

/**
 * Puts a module's functions in parentheses, which V8 takes as a request to compile them at once.
 * Deno caches only what is compiled before a module runs; the rest is compiled again in every run.
 */
export function withEagerFunctions(code: string): string {
  const { program } = parseSync("chunk.js", code);
  const text = new RolldownMagicString(code);
  const methods = new Set<ESTree.Node>();
  const enclose = (node: ESTree.Node): void => {
    if (!methods.has(node)) text.prependRight(node.start, "(").appendLeft(node.end, ")");
  };
  new Visitor({
    MethodDefinition: ({ value }) => void methods.add(value),
    Property({ method, kind, value }): void {
      if (method || kind !== "init") methods.add(value);
    },
    FunctionExpression: enclose,
    ArrowFunctionExpression: enclose,
  }).visit(program);

  // A declaration becomes an expression, and moves to the top as it is no longer hoisted.
  for (const node of program.body) {
    if (node.type !== "FunctionDeclaration") continue;
    text.prependRight(node.start, `const ${node.id!.name}=(`).appendLeft(node.end, ");");
    if (node.start > 0) text.move(node.start, node.end, 0);
  }
  return text.toString();
}
