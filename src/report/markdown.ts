import { clip, counted, oneLine } from "../common/text.ts";

const LONGEST_CODE = 320;
/** GitHub refuses a comment of more than 65,536 characters, and a table has text around it. */
const LONGEST_TABLE = 50_000;

/** Any text as a code span, in which Markdown reads nothing. */
export function code(text: string | undefined): string {
  if (text === undefined) return "";
  // A backslash before a bar would undo the escape that keeps the bar inside its table cell.
  const content = clip(oneLine(text), LONGEST_CODE).replace(/\\(?=\|)/g, "\\ ");
  const fence = "`".repeat(
    Math.max(0, ...content.match(/`+/g)?.map((run) => run.length) ?? []) + 1,
  );
  const padding = /^[` ]|[` ]$|^$/.test(content) ? " " : "";
  return `${fence}${padding}${content}${padding}${fence}`;
}

/** A table that fits in a comment. `noun` names a row, to count those that are left out. */
export function table(head: string[], rows: string[][], noun: string): string {
  const line = (cells: string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |\n`;
  let text = line(head) + line(head.map(() => "---"));
  for (const [index, cells] of rows.entries()) {
    if (text.length > LONGEST_TABLE) {
      return `${text}\nAnd ${counted(rows.length - index, `more ${noun}`)}.\n`;
    }
    text += line(cells);
  }
  return text;
}
