/** Writes values into a YAML file's own text, so that all else stays as it is. */
import { Document, isCollection, type Node, visit } from "yaml";
import { exactText, isLargeInteger } from "../common/exact_json.ts";
import type { Json } from "../common/json.ts";

const LONGEST_FLOW = 72;

/** Text that takes the place of a stretch of a file. Its line breaks are `\n`. */
export interface Edit {
  start: number;
  end: number;
  text: string;
}

/** A value as YAML: on one line if it is short or `inline` says so, else as a block. */
export function yamlOf(value: Json, inline = false): string {
  const exact = (_key: unknown, it: unknown): unknown =>
    isLargeInteger(it) ? BigInt(exactText(it as Json)) : it;
  const document = new Document(value, exact, { aliasDuplicateObjects: false });
  visit(document, {
    Collection(key, node): void {
      // A step is a block however short it is, since that is what people go on to edit.
      const isStep = node.has("call") && typeof key === "number" && !inline;
      const isShort = key !== null && JSON.stringify(node.toJSON(), plain).length <= LONGEST_FLOW;
      node.flow = inline || isShort && !isStep && !(key === "value" && holdsSteps(node));
    },
    Scalar(_key, node): void {
      // It may land in a flow collection, and a parser must see each control character escaped.
      const text = String(node.value);
      if (typeof node.value !== "string") return;
      if (/[\p{C}\p{Zl}\p{Zp}]/u.test(text)) node.type = "QUOTE_DOUBLE";
      else if (/[{}[\],]/.test(text)) {
        node.type = /["\\]/.test(text) ? "QUOTE_SINGLE" : "QUOTE_DOUBLE";
      }
    },
  });
  return document.toString({ lineWidth: 0, doubleQuotedAsJSON: true }).trimEnd();
}

/** Text with each line after its first indented. */
export function indented(text: string, by: number): string {
  return text.replaceAll("\n", `\n${" ".repeat(by)}`);
}

/** Where the line of an offset starts. */
export function lineStart(text: string, offset: number): number {
  let start = offset;
  while (start > 0 && !"\r\n".includes(text[start - 1]!)) start--;
  return start;
}

/** Where a node's own text ends, without the comment or the line break after it. */
export function endOf(text: string, node: Node): number {
  if (isCollection(node) && !node.flow) {
    const last = node.items.at(-1) as Node & { key?: Node; value?: Node };
    return endOf(text, last.key ? last.value ?? last.key : last);
  }
  const [start, end] = node.range!;
  return start + text.slice(start, end).trimEnd().length;
}

/** A text with edits that do not overlap, in its own line endings. */
export function edited(text: string, edits: Edit[]): string {
  const lineEnd = /\r\n?|\n/.exec(text)?.[0] ?? "\n";
  let done = 0;
  const pieces = edits.toSorted((a, b) => a.start - b.start).map((edit) => {
    const piece = text.slice(done, edit.start) + edit.text.replaceAll("\n", lineEnd);
    done = edit.end;
    return piece;
  });
  return pieces.join("") + text.slice(done);
}

function holdsSteps(node: { items: unknown[] }): boolean {
  return node.items.some((item) => isCollection(item) && item.has("call"));
}

function plain(_key: string, value: unknown): unknown {
  return typeof value === "bigint" ? String(value) : value;
}
