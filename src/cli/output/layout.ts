// One long cell must not push every other row across the screen.
const WIDEST_PADDING = 48;

/** Rows of cells as aligned lines. `decorate` colours a cell once it has been measured. */
export function columns(
  rows: string[][],
  decorate: (cell: string, column: number) => string = (cell) => cell,
): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    row.slice(0, -1).forEach((cell, column) => {
      const width = widthOf(cell);
      if (width <= WIDEST_PADDING) widths[column] = Math.max(widths[column] ?? 0, width);
    });
  }
  return rows.map((cells) =>
    cells.map((cell, column) => {
      const padding = " ".repeat(Math.max(0, (widths[column] ?? 0) - widthOf(cell)));
      return cell === "" ? padding : decorate(cell, column) + padding;
    }).join("  ").trimEnd()
  );
}

/** Text as lines of at most `width` characters, broken at spaces. */
export function wrap(text: string, width: number): string[] {
  return text.match(new RegExp(`\\S.{0,${width - 1}}(?= |$)|\\S+`, "g")) ?? [];
}

/** About how many cells of a terminal the text takes. */
function widthOf(text: string): number {
  if (/^[ -~]*$/.test(text)) return text.length;
  // Made here, as even an unused Unicode class costs every command its start.
  const wide = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}]/u;
  const unseen = /[\p{Mark}\p{Format}]/u;
  let width = 0;
  for (const character of text) {
    if (!unseen.test(character)) width += wide.test(character) ? 2 : 1;
  }
  return width;
}
